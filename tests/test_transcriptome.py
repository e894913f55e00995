"""Runs without a screen, and with very many screened genes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import Result, analyze
from ancut_tcga.report.methods import methods_paragraphs
from ancut_tcga.sources.demo import PROGRAMMES, planted_programmes
from support import own_files, small_cohort

BASE = small_cohort()


def whole(folder, **changes):
    tables = {name: changes.pop(name) for name in ("expression", "cna") if name in changes}
    settings = {"clinical": [], "screen": "none", "subsamples": 2, "max_k": 7}
    return analyze(**own_files(folder, **tables) | settings | changes)


def test_every_gene_is_clustered_without_survival(tmp_path):
    result = whole(tmp_path)
    assert len(result.clusters) == len(BASE.expression)
    truth = planted_programmes()[result.clusters.gene].to_numpy()
    core = result.clusters.core
    assert adjusted_rand_score(truth[core], result.clusters.cluster[core]) > 0.95
    assert core[truth == "background"].mean() < 0.1
    summary = result.tables["cluster_summary"].nlargest(4, "core_genes")
    assert set(summary.name_go_id) >= {programme.go_id for programme in PROGRAMMES[:2]}
    assert (summary.coherence > 0.5).all() and set(summary.verdict) == {"stable"}
    assert f"k{result.k}" in result.tables["levels"]
    assert "own copy number was regressed out" in " ".join(methods_paragraphs(result.record))
    assert "GAP" not in " ".join(methods_paragraphs(result.record))
    assert len(whole(tmp_path, gene_filter="go", k=4).clusters) < len(result.clusters)


def test_without_usable_copy_number_it_says_so(tmp_path):
    shuffled = whole(tmp_path, cna=BASE.cna.set_axis(BASE.cna.columns[::-1], axis=1), k=4)
    assert "the cut was taken on expression alone" in shuffled.summary()
    unnamed = whole(tmp_path, cna=BASE.cna.iloc[:50], k=4)
    assert "under half of the genes have any" in unnamed.summary()
    pd.testing.assert_series_equal(shuffled.clusters.cluster, unnamed.clusters.cluster)


def test_noise_has_no_grouping(tmp_path):
    noise = np.random.default_rng([0, 1]).standard_normal(BASE.expression.shape)
    result = whole(tmp_path, expression=pd.DataFrame(noise, *BASE.expression.axes))
    assert result.k == 1
    assert result.summary().startswith("Note: No grouping of these genes is reproducible")
    forced = whole(tmp_path, expression=pd.DataFrame(noise, *BASE.expression.axes), k=20)
    assert set(forced.tables["cluster_summary"].verdict) == {"unstable"}


def test_many_screened_genes_take_the_same_path(tmp_path, monkeypatch):
    monkeypatch.setattr("ancut_tcga.analysis.LANDMARKS", 100)
    result = analyze(**own_files(tmp_path), top_genes=200, k=4, subsamples=2, permutations=0)
    assert result.manifest["model"]["screen_direction"] == "removed"
    assert "coherence" in result.tables["cluster_summary"]
    assert result.clusters.selection_frequency.mean() > 0.5


@pytest.mark.slow
def test_forty_modules_stay_readable():
    result = analyze("demo", screen="none", k=40, subsamples=2)
    assert sum(line.startswith("  Cluster") for line in result.summary().splitlines()) == 15
    assert result.tables["cluster_summary"].name.is_unique
    assert (result.enrichment.fdr < 0.05).all()
    folder = result.save("out")
    page = (folder / "report.html").read_text()
    assert page.count("<tr>") < len(result.clusters)
    assert Result.load(folder).summary() == result.summary()


@pytest.mark.slow
def test_uvm_modules_follow_function_and_not_the_arms(mirror):
    result = analyze("UVM", screen="none", k=40, subsamples=0)
    alone = analyze("UVM", screen="none", k=40, subsamples=0, regulators="none")
    arms = result.clusters.location.str.extract(r"^(\w+?[pq])")[0].fillna("")
    assert adjusted_rand_score(arms, result.clusters.cluster) <= 0.02
    assert len(result.enrichment) >= 1.2 * len(alone.enrichment)
