"""Real clinical files parse to the counts that a plain reading of them gives."""

import re

import pandas as pd
import pytest

from ancut_tcga import InputError
from ancut_tcga.cohort.attributes import read_attributes
from ancut_tcga.cohort.survival import read_survival
from ancut_tcga.cohort.survival_columns import SurvivalChoice
from ancut_tcga.formats.clinical import ClinicalFile, read_clinical
from ancut_tcga.formats.streams import read_bytes
from ancut_tcga.formats.tables import read_table
from ancut_tcga.study.clinical import Clinical
from ancut_tcga.study.sample_ids import identify


def load(path):
    content = read_bytes(path, path.name)
    barcodes = re.findall(r"TCGA-\w\w-\w{4}(?:-\d\d)?", content.decode())
    (table,) = read_clinical([ClinicalFile(path.name, read_table(content, path.name))], barcodes)
    patients = [identify(label).patient for label in table.ids]
    samples = pd.DataFrame(
        {"patient_key": patients, "type": ""}, [identify(x).key for x in table.ids]
    )
    return Clinical([table], []), samples


def survival(path, endpoint="OS"):
    clinical, samples = load(path)
    found, columns = read_survival(clinical, samples, SurvivalChoice(endpoint))
    return found.groupby(samples.patient_key).first(), columns


@pytest.mark.parametrize(
    ("file", "rows", "by_patient"),
    [
        ("clinical/kirc_tcga.data_clinical_patient.old.txt", 537, True),
        ("clinical/skcm_pancan.data_clinical_patient.2023.txt", 442, True),
        ("clinical/skcm_pancan.data_clinical_sample.2023.txt", 448, False),
        ("clinical/skcm_tcga.data_clinical_sample.2020.txt", 480, False),
        ("clinical/skcm_tcga.portal_export.2023.tsv", 480, False),
        ("xena/LUAD_clinicalMatrix.gz", 706, False),
    ],
)
def test_rows(real_data, file, rows, by_patient):
    (table,) = load(real_data / "contracts" / file)[0].tables
    assert (len(set(table.ids)), table.by_patient) == (rows, by_patient)


@pytest.mark.parametrize(
    ("file", "endpoint", "patient", "time", "status", "event"),
    [
        (
            "clinical/kirc_tcga.data_clinical_patient.old.txt",
            "OS",
            "PATIENT_ID",
            "OS_MONTHS",
            "OS_STATUS",
            "DECEASED",
        ),
        (
            "clinical/kirc_tcga.data_clinical_patient.old.txt",
            "DFS",
            "PATIENT_ID",
            "DFS_MONTHS",
            "DFS_STATUS",
            "Recurred",
        ),
        (
            "clinical/skcm_pancan.data_clinical_patient.2023.txt",
            "DSS",
            "PATIENT_ID",
            "DSS_MONTHS",
            "DSS_STATUS",
            "1:",
        ),
        (
            "clinical/skcm_pancan.data_clinical_patient.2023.txt",
            "PFS",
            "PATIENT_ID",
            "PFS_MONTHS",
            "PFS_STATUS",
            "1:",
        ),
        (
            "clinical/skcm_tcga.portal_export.2023.tsv",
            "DFS",
            "Patient ID",
            "Disease Free (Months)",
            "Disease Free Status",
            "1:",
        ),
        ("xena/LUAD_clinicalMatrix.gz", "OS", "_PATIENT", "OS.time", "OS", "1"),
    ],
)
def test_survival(real_data, file, endpoint, patient, time, status, event):
    path = real_data / "contracts" / file
    titles = 4 if "data_clinical" in file else 0
    plain = pd.read_csv(path, sep="\t", skiprows=titles, dtype=str).groupby(patient).first()
    found, _ = survival(path, endpoint)
    assert found.event.sum() == plain[status].str.startswith(event).sum() > 0
    assert found.time.sum() == pytest.approx(pd.to_numeric(plain[time], errors="coerce").sum())


def test_web_export_has_the_known_counts(real_data):
    path = real_data / "contracts/clinical/skcm_tcga.portal_export.2023.tsv"
    found, columns = survival(path)
    assert found.event.fillna(-1).value_counts().to_dict() == {0: 247, 1: 223, -1: 1}
    assert found.time.isna().sum() == 10
    assert found.time["TCGA-EB-A430"] == -0.07
    assert columns.entry == "Submitted tumor dx days to"
    attributes = read_attributes(*load(path), ["age", "sex", "stage"])
    assert set(attributes.stage.dropna()) == {"0", "I", "II", "III", "IV", "I/II NOS"}
    assert attributes.age.dtype == float


def test_lfs_pointer_in_a_real_study(real_data):
    with pytest.raises(InputError, match="Git LFS pointer"):
        load(real_data / "contracts/datahub/skcm_tcga/data_clinical_patient.txt")
