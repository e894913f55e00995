"""Real values in the shapes that people bring, each beside its clean form."""

import csv
import gzip

import numpy as np
import pytest

from ancut_tcga import InputError, analyze
from support import merged

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("mirror")]
VARIANCE = {"screen": "variance", "top_genes": 60}
CASES = {
    **{
        name: {}
        for name in (
            *("row-numbers", "featurecounts", "firehose-two-headers", "geo-series-matrix"),
            *("hash-header", "paired-normals", "zero-padded-ids", "gdc-clinical", "status-1-2"),
        )
    },
    **dict.fromkeys(("coordinates-as-samples", "depmap", "cptac-normals"), VARIANCE),
    "xena-phenotype": {"covariates": ["age", "sex"]},
    "similar-headings": {"time_column": "overall_survival", "event_column": "status"},
    "censored-is-one": {"event_column": "censorship", "event_value": "0"},
    "metabric-rfs-words": {"endpoint": "DFS"},
    "metabric-age": {"covariates": ["age"]},
    "level-none": {"covariates": ["THERAPY"]},
}
SIGNIFICANT = {"xena-phenotype": 75, "level-none": 63, "featurecounts": 71, "metabric-age": 78}


def files_in(folder):
    clinical = [folder / name for name in ("clin.tsv", "pheno.tsv") if (folder / name).exists()]
    regulators = [f"cna={folder / 'cna.tsv'}"]
    return {"expression": folder / "expr.tsv", "regulators": regulators, "clinical": clinical}


@pytest.mark.parametrize("case", CASES)
def test_export_gives_the_clean_result(real_data, case):
    folder, options = real_data / "inputs" / case, CASES[case]
    brief = {"k": 3, "alpha": 0, "subsamples": 0, "permutations": 0}
    shared = {name: options[name] for name in options.keys() & {*VARIANCE, "covariates"}}
    found = analyze(**files_in(folder), **options, **brief)
    clean = analyze(**files_in(folder / "clean"), **shared, **brief)
    assert found.clusters[["gene", "cluster"]].equals(clean.clusters[["gene", "cluster"]])
    counts = found.manifest["counts"]
    assert counts["samples_used"] == 56
    if options is not VARIANCE:
        assert counts["events"] == 23
        assert counts["genes_passing_fdr"] == clean.manifest["counts"]["genes_passing_fdr"]
        assert counts["genes_passing_fdr"] == SIGNIFICANT.get(case, 77)


def test_censorship_is_not_taken_as_events(real_data):
    with pytest.raises(InputError, match="named for censoring"):
        merged(**files_in(real_data / "inputs/censored-is-one"), event_column="censorship")


def test_gdc_export_agrees_with_a_plain_reading(real_data):
    export = real_data / "cohorts/skcm_gdc_clinical.tsv.gz"
    expected = {}
    with gzip.open(export, "rt") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            died = row["vital_status"] == "Dead"
            days = row["days_to_death" if died else "days_to_last_follow_up"]
            if row["vital_status"] in ("Dead", "Alive") and days != "'--" and float(days) > 0:
                expected[row["case_submitter_id"]] = [float(days), died]
    study = real_data / "cohorts/skcm_genome.tar.gz"
    found = merged(cohort=study, clinical=export, entry_column="none")
    patients = found.survival.index.str[:12]
    np.testing.assert_array_equal(
        found.survival[["time", "event"]], [expected[patient] for patient in patients]
    )
    measured = found.samples[~found.samples.code.isin(["no_expression", "no_regulator"])]
    assert set(patients) == expected.keys() & set(measured.patient)
    assert len(patients) > 440
