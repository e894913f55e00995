"""The whole analysis on real TCGA measurements."""

import itertools
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import InputError, analyze
from ancut_tcga.report.methods import methods_paragraphs

pytestmark = [pytest.mark.usefixtures("mirror"), pytest.mark.slow]
BRIEF = {"subsamples": 0, "permutations": 0}


@pytest.fixture
def skcm(real_data):
    with tarfile.open(real_data / "mirror/datahub/skcm_tcga.tar.gz") as archive:
        archive.extractall(filter="data")
    return Path("skcm_tcga")


def test_skcm(real_data):
    result = analyze("SKCM")
    counts = result.manifest["counts"]
    assert (counts["samples_used"], counts["events"], counts["samples_named"]) == (262, 149, 480)
    assert 850 <= counts["genes_clustered"] <= 950
    assert result.enrichment.query("go_id == 'GO:0002376'").fdr.min() < 1e-6
    assert result.summary().count("Note:") == 1
    assert "218 of 480 tumours are left out" in result.summary()
    assert "All of the samples were metastases" in " ".join(methods_paragraphs(result.record))

    names = pd.read_csv(real_data / "mirror/hgnc/hgnc_complete_set.txt", sep="\t")
    published = pd.read_csv(real_data / "reference/oncolnc_skcm_cox.tsv", sep="\t").merge(names)
    ours = analyze("SKCM", entry_column="none", k=2, **BRIEF).tables["prescreen"]
    both = ours.merge(published, left_on="gene", right_on="symbol")
    assert both.coef_x.corr(both.coef_y) > 0.95


def test_skcm_seeds_agree():
    results = [analyze("SKCM", seed=seed, **BRIEF) for seed in range(5)]
    k = pd.Series([result.k for result in results]).mode()[0]
    labels = [r.clusters.sort_values("gene").cluster for r in results if r.k == k]
    assert len(labels) >= 4
    assert min(itertools.starmap(adjusted_rand_score, itertools.combinations(labels, 2))) >= 0.9


def test_shuffled_survival(skcm):
    file = skcm / "data_clinical_patient.txt"
    table = pd.read_csv(file, sep="\t", skiprows=4)
    table["PATIENT_ID"] = np.random.default_rng(0).permutation(table.PATIENT_ID)
    table.to_csv(file, sep="\t", index=False)
    assert "No gene passes the screen's FDR" in analyze(skcm, k=4, **BRIEF).summary()


def test_shuffled_copy_number(skcm):
    file = skcm / "data_linear_cna.txt"
    header, body = file.read_text().split("\n", 1)
    names = header.split("\t")
    file.write_text(
        "\t".join([*names[:2], *np.random.default_rng(0).permutation(names[2:])]) + "\n" + body
    )
    assert analyze(skcm, k=4, **BRIEF).summary().startswith("Note: The regulators did not help")


def test_skcm_with_mirna():
    counts = analyze("SKCM", regulators=["cna", "mirna"], k=4, **BRIEF).manifest["counts"]
    assert counts["samples_used"] + counts["patients_lost_to_regulator"]["mirna"] == 262
    assert counts["regulator_features"]["mirna"] > 500


def test_skcm_as_published():
    result = analyze("SKCM", preset="paper", **BRIEF)
    assert result.manifest["counts"]["samples_used"] == 256
    assert result.manifest["study"]["profiles"]["expression"].endswith("zscores")


def test_uvm_shows_chromosome_3_and_8q_and_its_mirror_images():
    result = analyze("UVM", **BRIEF)
    regions = result.tables["regulators"].region
    assert regions.str.match("3[pq]").any() and regions.str.startswith("8q").any()
    assert set(result.tables["cluster_summary"].verdict) == {"stable"}
    assert "mirror images" in result.summary()
    with_a_stray = analyze("UVM", gene_list=[*result.genes(), "RPS4Y1"], k=2, **BRIEF)
    assert not with_a_stray.clusters.set_index("gene").core["RPS4Y1"]


def test_full_skcm(real_data):
    cohort = real_data / "cohorts" / "skcm_genome.tar.gz"
    result = analyze(cohort, **BRIEF)
    clusters = result.tables["cluster_summary"]
    assert 3 <= result.k <= 6
    assert set(clusters.verdict) == {"stable"}
    assert clusters.name.is_unique and clusters.name.str.contains("T cell|lymphocyte").any()
    assert result.tables["regulators"].cluster.value_counts().max() <= 2


def test_variance_screen_refuses_a_study_of_z_scores(skcm):
    with pytest.raises(InputError, match="z-scores"):
        analyze("SKCM", screen="variance")
    with pytest.raises(InputError, match="z-scores"):
        analyze("SKCM", screen="variance", expression=next(skcm.glob("data_*zscores*")))


def test_chol_leaves_out_its_normals_and_has_no_reproducible_grouping():
    result = analyze("CHOL", **BRIEF)
    assert result.summary().startswith("Note: No grouping of these genes is reproducible")
    counts = result.manifest["counts"]
    assert counts["samples_left_out"] == {"normal tissue or control": 9}
    assert counts["samples_used"] == 36
