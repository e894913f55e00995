import numpy as np
import pandas as pd
import pytest

from ancut_tcga import InputError
from support import LOCAL_GO, merged, own_files, small_archive, small_cohort

BASE = small_cohort()
PATIENT = "TCGA-ZZ-1010"
SAMPLE = f"{PATIENT}-01"


def reasons(cohort):
    return cohort.samples.set_index("sample").reason


def with_column(table, label, values):
    return pd.concat([table, values.rename(label)], axis=1)


def with_value(column, value):
    table = BASE.patients.astype({column: object})
    table.loc[table.PATIENT_ID == PATIENT, column] = value
    return table


def test_every_sample_is_accounted_for(tmp_path):
    cohort = merged(**own_files(tmp_path))
    assert cohort.counts["samples_left_out"] == {"no cna data": 5, "no survival time": 3}
    assert cohort.counts["patients_lost_to_regulator"] == {"cna": 5}
    assert cohort.samples.used.sum() == len(cohort.expression) == 112
    assert cohort.survival.time[SAMPLE] == BASE.patients.OS_MONTHS[10]
    days = BASE.patients.SUBMITTED_TUMOR_DX_DAYS_TO[10]
    assert cohort.survival.entry[SAMPLE] == pytest.approx(days / 30.4375)
    expected = BASE.cna[SAMPLE].droplevel(1)
    np.testing.assert_array_equal(cohort.regulators["cna"].loc[SAMPLE, expected.index], expected)


def test_different_samples_of_one_patient_are_never_paired(tmp_path):
    cohort = merged(**own_files(tmp_path, cna=BASE.cna.rename(columns={SAMPLE: f"{PATIENT}-06"})))
    assert reasons(cohort)[[SAMPLE, f"{PATIENT}-06"]].tolist() == [
        "no cna data",
        "no expression data",
    ]


def test_one_tumour_per_patient_and_no_normal_tissue(tmp_path):
    tables = {"expression": BASE.expression, "cna": BASE.cna}
    for code in ("06", "11"):
        tables = {k: with_column(t, f"{PATIENT}-{code}", t[SAMPLE] + 1) for k, t in tables.items()}
    cohort = merged(**own_files(tmp_path, **tables))
    assert reasons(cohort).filter(like=PATIENT).tolist() == [
        "",
        "another tumour of this patient is used",
        "normal tissue or control",
    ]
    assert cohort.counts["samples_left_out"]["normal tissue or control"] == 1


def test_patient_barcode_stands_for_a_sample_only_when_there_is_one(tmp_path):
    expression = with_column(BASE.expression, f"{PATIENT}-06", BASE.expression[SAMPLE] + 1)
    cna = BASE.cna.rename(columns=lambda barcode: barcode[:12])
    cohort = merged(**own_files(tmp_path, expression=expression, cna=cna))
    assert len(cohort.expression) == 111
    assert PATIENT not in set(cohort.samples.patient[cohort.samples.used])


@pytest.mark.parametrize(
    ("label", "shift", "used"), [(SAMPLE, 0, True), (SAMPLE, 1, False), (f"{SAMPLE}B-11R", 1, True)]
)
def test_same_sample_twice(tmp_path, label, shift, used):
    expression = with_column(BASE.expression, label, BASE.expression[SAMPLE] + shift)
    cohort = merged(**own_files(tmp_path, expression=expression.iloc[:, ::-1]))
    assert cohort.counts["repeated_samples"]["expression"] == 1
    if used:
        assert cohort.expression.loc[SAMPLE].sum() == pytest.approx(BASE.expression[SAMPLE].sum())
    else:
        assert cohort.samples.set_index("sample").code[SAMPLE] == "conflicting"
        assert reasons(cohort)[SAMPLE] == "twice in the expression data, with different values"


def test_vial_that_both_assays_have_is_preferred(tmp_path):
    expression = BASE.expression.rename(columns={SAMPLE: f"{SAMPLE}B"})
    expression[f"{SAMPLE}A"] = 1.5
    cna = BASE.cna.rename(columns={SAMPLE: f"{SAMPLE}B"})
    cohort = merged(**own_files(tmp_path, expression=expression, cna=cna))
    assert cohort.expression.loc[SAMPLE].sum() == pytest.approx(BASE.expression[SAMPLE].sum())


@pytest.mark.parametrize(
    ("column", "value", "reason"),
    [
        ("OS_MONTHS", -0.07, "survival time is zero or negative"),
        ("OS_MONTHS", 0, "survival time is zero or negative"),
        ("OS_MONTHS", "[Not Available]", "no survival time"),
        ("OS_STATUS", "[Discrepancy]", "no survival status"),
        ("SUBMITTED_TUMOR_DX_DAYS_TO", 99999, "sampled at or after the end of follow-up"),
        ("SUBMITTED_TUMOR_DX_DAYS_TO", "", ""),
    ],
)
def test_odd_survival_values(tmp_path, column, value, reason):
    cohort = merged(**own_files(tmp_path, clinical=with_value(column, value)))
    assert reasons(cohort)[SAMPLE] == reason
    assert not reason or cohort.counts["samples_left_out"][reason] >= 1


def test_metastasis_without_a_day_of_sampling_is_left_out(tmp_path):
    tables = {
        k: getattr(BASE, k).rename(columns={SAMPLE: f"{PATIENT}-06"}) for k in ("expression", "cna")
    }
    files = own_files(tmp_path, clinical=with_value("SUBMITTED_TUMOR_DX_DAYS_TO", ""), **tables)
    assert reasons(merged(**files))[f"{PATIENT}-06"] == "no day of sampling"
    assert reasons(merged(**files, entry_column="none"))[f"{PATIENT}-06"] == ""


def test_sparse_features_go_before_sparse_samples(tmp_path):
    cna = BASE.cna.copy()
    cna.iloc[:150] = np.nan
    cna.loc[cna.index[150:250], SAMPLE] = np.nan
    cohort = merged(**own_files(tmp_path, cna=cna))
    assert cohort.counts["sparse_features_dropped"]["cna"] == 150
    assert reasons(cohort)[SAMPLE].startswith("over 20%")
    assert len(cohort.expression) == 111


def test_filters_and_covariates(tmp_path):
    stages = np.resize(["Stage IA", "STAGE IB", "Stage II", "Stage IIIC", "Stage X"], 120)
    clinical = BASE.patients.assign(AJCC_PATHOLOGIC_TUMOR_STAGE=stages)
    files = own_files(tmp_path, clinical=clinical)
    cohort = merged(**files, where=["race=white", "Age>=50"], covariates=["age", "sex", "stage"])
    expected = clinical[3:115].query("RACE == 'WHITE' and AGE >= 50")
    expected = expected[expected.AJCC_PATHOLOGIC_TUMOR_STAGE != "Stage X"]
    assert cohort.expression.index.str[:12].tolist() == expected.PATIENT_ID.tolist()
    np.testing.assert_array_equal(cohort.covariates[:, 0], expected.AGE)
    assert cohort.covariates.shape[1] == 1 + 1 + 2


def test_own_clinical_table_overrides_the_study(tmp_path):
    (tmp_path / "study.tar.gz").write_bytes(small_archive())
    own = pd.DataFrame({"bcr_patient_barcode": BASE.patients.PATIENT_ID, "OS": 1, "OS.time": 777})
    own.to_csv("cdr.csv", index=False)
    cohort = merged(cohort="study.tar.gz", clinical=["cdr.csv"], **LOCAL_GO)
    assert (cohort.survival.time == 777).all()
    assert cohort.survival.entry[SAMPLE] == BASE.patients.SUBMITTED_TUMOR_DX_DAYS_TO[10]


@pytest.mark.parametrize(
    ("column", "colon", "rectum"),
    [
        ("CANCER_TYPE_ACRONYM", "COAD", "READ"),
        ("HISTOLOGICAL_DIAGNOSIS", "Colon Mucinous Adenocarcinoma", "Rectal Adenocarcinoma"),
    ],
)
def test_colon_and_rectum_are_split(site, column, colon, rectum):
    patients = BASE.patients.assign(**{column: [colon] * 70 + [rectum] * 50})
    site.files["/datahub/coadread_tcga.tar.gz"] = small_archive("coadread_tcga", patients=patients)
    sizes = [len(merged(cohort=name).expression) for name in ("COAD", "read", "coadread_tcga")]
    assert sizes == [67, 45, 112]


def test_colorectal_study_that_cannot_be_split_is_refused(site):
    site.files["/datahub/coadread_tcga.tar.gz"] = small_archive("coadread_tcga")
    with pytest.raises(InputError, match="tells colon from rectum"):
        merged(cohort="READ")


@pytest.mark.parametrize(
    ("files", "settings", "message"),
    [
        (
            {"cna": BASE.cna.add_prefix("x")},
            {},
            "share no samples.*'TCGA-ZZ-1000-01'.*'xTCGA-ZZ-1000-01'",
        ),
        ({"clinical": BASE.patients.assign(PATIENT_ID=range(120))}, {}, "clinical data share no"),
        ({"cna": BASE.cna * np.nan}, {}, "cna data are missing in every sample"),
        ({"clinical": BASE.patients.assign(OS_STATUS="LIVING")}, {}, r"No events(?s:.*)--endpoint"),
        (
            {"clinical": BASE.patients.assign(OS_STATUS=[0, 0, 0] + [1] * 9 + [0] * 108)},
            {},
            "Only 9 events",
        ),
        (
            {"clinical": BASE.patients.assign(DFS_STATUS="", DFS_MONTHS="")},
            {"endpoint": "dfs"},
            "empty for",
        ),
        ({"clinical": with_value("OS_STATUS", 2)}, {}, "row 12, column OS_STATUS: '2'"),
        ({"clinical": with_value("OS_MONTHS", ">60")}, {}, "row 12, column OS_MONTHS: '>60'"),
        (
            {"clinical": pd.concat([BASE.patients, with_value("OS_MONTHS", 1)[10:11]])},
            {},
            f"Conflicting clinical rows for {PATIENT}.*row 12.*row 122",
        ),
        ({"clinical": BASE.patients.rename(columns={"OS_MONTHS": "time"})}, {}, "--time-unit"),
        (
            {"clinical": 'id,time,event,note\na,1,1,x\nb,2,1,"big\nc,3,1,x\nd,3,0,x\n'},
            {},
            "quote before 'big",
        ),
        ({}, {"endpoint": "PFS"}, "no PFS time"),
        ({}, {"where": ["RACE=WHYTE"]}, "ASIAN, WHITE"),
        ({}, {"covariates": ["RACES"]}, "Did you mean RACE"),
        ({}, {"sample_types": ["metastatic"]}, "Only 0 of 120 samples"),
    ],
)
def test_refuses(tmp_path, files, settings, message):
    with pytest.raises(InputError, match=message):
        merged(**own_files(tmp_path, **files), **settings)
