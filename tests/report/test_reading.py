"""The account of the inputs, and the codes of the samples left out."""

import numpy as np
import pytest
from tiny import CLINICAL, CNA, DAYS, DIED, EXPRESSION, account, cohort

from ancut_tcga import Settings
from ancut_tcga.record.migration_samples import add_codes
from ancut_tcga.record.reading import Reading
from ancut_tcga.record.tsv import read_tsv
from ancut_tcga.report.reading import outcome_words
from ancut_tcga.report.reading_variants import variant_methods
from ancut_tcga.study.accounts import AssayAccount, CarrierAccount, SegmentAccount
from support import FROZEN


def test_account_of_each_input(tmp_path):
    table = CLINICAL.assign(run=np.resize([1, 2, 3], 40), sex=np.resize(["F", "F", "M", "M"], 40))
    text = account(table, EXPRESSION, CNA.T[:38], covariates="sex", regress_out="run")
    assert str(tmp_path) not in text
    assert set(text.splitlines()) >= {
        "Expression (rna.tsv): 60 genes in rows, named by gene; 40 samples in columns; "
        "100% of the genes recognized.",
        "Copy number (cna.tsv): 38 samples in rows, named by the column without a heading; "
        "60 genes in columns; 100% of the genes recognized; 38 of the samples have expression.",
        "Clinical data (clinical0.tsv): 40 patients in rows, named by patient; "
        "40 match the matrices.",
        "Survival (clinical0.tsv): time from days (in days); 19 events, where event is 1.",
        "Covariate: sex, as 2 categories.",
        "Regressed out: run, as a number.",
        "Samples: 38 of 40 are used. Left out: no cna data: 2.",
    }
    assert "Note: run holds 3 small whole numbers" in text


@pytest.mark.parametrize(
    ("tables", "caution"),
    [
        ({"cna": CNA.iloc[:, 4:]}, ""),
        ({"cna": CNA.iloc[:, 5:]}, "5 of 40 tumours are left out (no cna data: 5)"),
        ({"cna": CNA.iloc[:, 5:], "where": "patient!=P00|P01|P02|P03|P04|P05"}, ""),
        ({"clinical": CLINICAL[9:], "where": "days>0"}, "9 of 40 tumours are left out (no clin"),
    ],
)
def test_losing_over_a_tenth_is_a_caution(tables, caution):
    notes = [line for line in account(**tables).splitlines() if "tumours are left out" in line]
    assert [caution in note for note in notes] == ([True] if caution else [])


def test_counts_are_those_of_the_samples_table():
    found = cohort(CLINICAL.assign(days=[0, *DAYS[1:]]), cna=CNA.iloc[:, 3:])
    assert found.samples.code.value_counts()["no_regulator"] == 2
    assert found.counts["samples_left_out"]["no cna data"] == 2
    assert found.counts["patients_lost_to_regulator"] == {"cna": 2}


@pytest.mark.parametrize(
    ("time", "event", "words"),
    [
        ("PFS_MONTHS", "PFS_STATUS", "progression-free survival"),
        ("days", "vital_status", "overall survival"),
        ("my_time", "my_event", "survival (my_time and my_event)"),
        ("PFS_MONTHS", "OS_STATUS", "survival (PFS_MONTHS and OS_STATUS)"),
    ],
)
def test_outcome_is_the_one_used(time, event, words):
    table = CLINICAL[["patient"]].assign(**{time: DAYS, event: DIED})
    survival = cohort(table, time_column=time, event_column=event).account.survival
    reading = Reading.model_construct(survival=survival, endpoint=survival.endpoint)
    assert outcome_words(reading, Settings()) == words


def test_format_1_samples_get_their_codes():
    stored = read_tsv(FROZEN / "format-1/result/samples.tsv")
    codes = add_codes(stored).code.value_counts().to_dict()
    assert codes == {"filtered": 216, "": 78, "no_regulator": 5, "no_time": 1}


def test_migration_gives_the_codes_that_the_merge_gives():
    table = CLINICAL.astype(object).assign(
        tissue=["Normal", "Metastasis", *["Primary"] * 38], entry=0, data=range(40)
    )
    for row, column, value in [(2, "days", ""), (3, "event", ""), (4, "days", 0)]:
        table.loc[row, column] = value
    table.loc[5, "entry"], table.loc[6, "data"] = 9999, np.nan
    matrices = EXPRESSION.drop(columns="P07"), CNA.drop(columns="P08").assign(P09=[1] + [None] * 59)
    settings = {"sample_types": ["primary"], "entry_column": "entry", "covariates": "data"}
    samples = cohort(table, *matrices, **settings).samples
    assert samples.code.nunique() == 11
    assert add_codes(samples.drop(columns="code")).equals(samples)


def test_methods_say_how_segments_and_mutations_were_used():
    how = dict.fromkeys(SegmentAccount.model_fields, 0)
    how |= {"value_columns": ["CN"], "absolute": True, "build": "GRCh38", "positions": "p"}
    segments = AssayAccount.of_long_form("copy number", (40, 60), "ID")
    segments.segments = SegmentAccount(**how)
    carriers = CarrierAccount(needed=5, tested={"BAP1": 9}, not_tested=59, with_own_copy_number={})
    reading = Reading.model_construct(
        assays={"cna": segments, "snv": AssayAccount.of_long_form("0/1", (40, 60), "ID")},
        carriers={"snv": carriers},
    )
    about_segments, about_calls = variant_methods(reading)
    assert "log2 ratios to each sample's median" in about_segments and "GRCh38" in about_segments
    assert "at least 5 carriers" in about_calls and "given the burden" in about_calls
    assert not list(variant_methods(None))
