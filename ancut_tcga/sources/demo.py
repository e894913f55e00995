"""A simulated cohort in cBioPortal's layout: real gene symbols, and four planted programmes."""

import gzip
import io
import tarfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..store.cache import Cache
from ..store.fingerprint import parsing_version
from ..study.genome import parse_locations

DATA = Path(__file__).parent / "data"
GENE_NAMES = DATA / "hgnc.tsv.gz"
STUDY_ID = "demo_simulated"


@dataclass(frozen=True)
class Programme:
    name: str
    go_id: str
    genes: int
    arm: str  # whose copy number drives it
    log_hazard: float


PROGRAMMES = (
    Programme("cell cycle", "GO:0000278", 380, "8q", 0.6),
    Programme("extracellular matrix", "GO:0030198", 290, "7p", 0.6),
    Programme("interferon response", "GO:0034340", 220, "9p", -0.6),
    Programme("pigmentation", "GO:0043473", 150, "3p", 0.6),
)


@dataclass(frozen=True)
class DemoCohort:
    expression: pd.DataFrame  # genes x samples, by Hugo_Symbol and Entrez_Gene_Id
    cna: pd.DataFrame
    patients: pd.DataFrame
    samples: pd.DataFrame


def planted_programmes() -> pd.Series:
    return pd.read_csv(DATA / "programmes.tsv", sep="\t", index_col="gene").programme


def simulate_cohort(patients: int = 300, seed: int = 0) -> DemoCohort:
    rng = np.random.default_rng(seed)
    genes = pd.read_csv(GENE_NAMES, sep="\t", dtype=str).set_index("symbol")
    programme = planted_programmes()[genes.index].to_numpy()
    arm_of, arms = pd.factorize(parse_locations(genes.location).arm)
    band_of, bands = pd.factorize(genes.location)
    arm_level = rng.standard_normal((len(arms), patients))
    cna = 0.3 * arm_level[arm_of] + 0.1 * rng.standard_normal((len(bands), patients))[band_of]

    log_expression = 0.6 * cna + 0.7 * rng.standard_normal(cna.shape)
    log_hazard = np.zeros(patients)
    for planted in PROGRAMMES:
        activity = 0.7 * arm_level[arms.get_loc(planted.arm)] + 0.7 * rng.standard_normal(patients)
        members = programme == planted.name
        log_expression[members] += rng.uniform(0.5, 0.9, (members.sum(), 1)) * activity
        log_hazard += planted.log_hazard * activity
    expression = 2 ** (log_expression + rng.uniform(5, 11, (len(genes), 1)))
    for matrix in (expression, cna):
        matrix[(rng.random(matrix.shape) < 0.02) & (rng.random((len(genes), 1)) < 0.05)] = np.nan

    death, last_seen = rng.exponential(40 / np.exp(log_hazard)), rng.uniform(20, 160, patients)
    ids = [f"SIM-{number + 1:03}" for number in range(patients)]
    patient_table = pd.DataFrame(
        {
            "PATIENT_ID": ids,
            "SEX": rng.choice(["Female", "Male"], patients),
            "AGE": rng.integers(30, 86, patients),
            "RACE": rng.choice(["WHITE", "ASIAN"], patients, p=[0.9, 0.1]),
            "OS_STATUS": np.where(death <= last_seen, "1:DECEASED", "0:LIVING"),
            "OS_MONTHS": np.minimum(death, last_seen).round(1) + 0.5,
        }
    )
    patient_table.loc[:2, "OS_MONTHS"] = np.nan
    kinds = np.where(np.arange(patients) % 5, "Metastasis", "Primary")
    samples = pd.DataFrame(
        {"PATIENT_ID": ids, "SAMPLE_ID": [f"{x}-T" for x in ids], "SAMPLE_TYPE": kinds}
    )
    patient_table["SUBMITTED_TUMOR_DX_DAYS_TO"] = rng.integers(0, 15, patients)
    rows = pd.MultiIndex.from_arrays(
        [genes.index, genes.entrez_id], names=["Hugo_Symbol", "Entrez_Gene_Id"]
    )
    expression_table, cna_table = (
        pd.DataFrame(matrix.round(3), rows, samples.SAMPLE_ID.tolist())
        for matrix in (expression, cna)
    )
    return DemoCohort(expression_table, cna_table.iloc[:, :-5], patient_table, samples)


def study_files(cohort: DemoCohort, identifier: str = STUDY_ID) -> dict[str, bytes]:
    """Each file of the study, by name."""
    about = f"cancer_study_identifier: {identifier}\n"
    files = {"meta_study.txt": f"type_of_cancer: mixed\n{about}name: a simulated cohort\n"}
    tables = {
        "mrna_seq_v2_rsem": (cohort.expression, "MRNA_EXPRESSION", "CONTINUOUS", "rna_seq_v2_mrna"),
        "linear_cna": (cohort.cna, "COPY_NUMBER_ALTERATION", "CONTINUOUS", "linear_CNA"),
        "clinical_patient": (cohort.patients, "CLINICAL", "PATIENT_ATTRIBUTES", ""),
        "clinical_sample": (cohort.samples, "CLINICAL", "SAMPLE_ATTRIBUTES", ""),
    }
    for name, (table, alteration, datatype, stable_id) in tables.items():
        files[f"data_{name}.txt"] = table.to_csv(sep="\t", index=bool(stable_id), na_rep="NA")
        files[f"meta_{name}.txt"] = (
            f"{about}genetic_alteration_type: {alteration}\ndatatype: {datatype}\n"
            f"data_filename: data_{name}.txt\n" + (stable_id and f"stable_id: {stable_id}\n")
        )
    return {name: text.encode() for name, text in files.items()}


def packed(files: dict[str, bytes], folder: str = STUDY_ID) -> bytes:
    """A .tar.gz whose bytes depend on its content alone."""
    buffer = io.BytesIO()
    with tarfile.open(None, "w", buffer) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"{folder}/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), compresslevel=1, mtime=0)


def cached_archive(cache: Cache) -> Path:
    def write(path: Path) -> None:
        path.write_bytes(packed(study_files(simulate_cohort())))

    name = f"simulated-demo-{parsing_version()[:16]}"
    with cache.lock(name):
        return cache.find("tables", name) or cache.store("tables", name, "tgz", write)
