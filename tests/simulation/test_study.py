import itertools
import logging

import numpy as np
import pytest

from ancut_tcga.simulation.model import Scenario, error, instability, simulate
from ancut_tcga.simulation.scenarios import Case, cases
from ancut_tcga.simulation.study import run_study
from ancut_tcga.store.cache import Cache


@pytest.mark.parametrize("seed", range(5))
def test_measures_match_the_adjacency_formulas(seed):
    truth, *found = np.random.default_rng(seed).integers(3, size=(4, 30))
    together = [np.equal.outer(labels, labels) for labels in found]
    assert error(truth, found[0]) == pytest.approx(
        together[0][np.not_equal.outer(truth, truth)].mean()
    )
    differing = [(a != b).sum() / (30 * 29) for a, b in itertools.combinations(together, 2)]
    assert instability(found) == pytest.approx(np.mean(differing))


def test_data_follow_the_model():
    data = simulate(Scenario(5000, 40, 20, 3, 0.4, 0.1, 0.2, (3, 1)), 0)
    r = np.corrcoef(data.regulators.T)
    assert (r[0, 1:10].mean(), r[0, 10:].mean()) == pytest.approx((0.4, 0), abs=0.04)
    assert (data.expression - data.regulators @ data.coefficients).std() == pytest.approx(
        2, abs=0.02
    )
    assert ((data.coefficients != 0).sum(axis=0) == 3).all()
    assert not data.coefficients[data.blocks[:, None] != data.labels].any()
    assert np.bincount(data.labels).tolist() == [30, 10]
    assert (np.diff(data.labels) < 0).any()


def test_settings_are_the_papers():
    tables = cases(["tables"])
    assert len(tables) == 80
    assert np.mean([case.printed_value("error", "published") for case in tables]) == pytest.approx(
        26.6, abs=0.05
    )
    assert len(cases(["tables"], "both")) == 80 + 64
    assert len(cases(["all"])) == 1 + 18 + 80 + 9 + 3
    assert {case.part for case in cases(["quick"])} == {case.part for case in cases(["all"])}


@pytest.mark.slow
def test_default_nears_the_oracle_where_kmeans_fails_and_a_rerun_resumes(tmp_path, caplog):
    weak = [Case("table3", Scenario(200, 300, 150, 3, 0.4, 0, 0.2), {})]
    run_study(weak, 3, 0, Cache(tmp_path))
    with caplog.at_level(logging.INFO, "ancut_tcga"):
        errors = run_study(weak, 8, 0, Cache(tmp_path)).set_index("method").error
    assert "8 of 8 replicates done (3 reused)" in caplog.text
    assert errors.ancut < errors.oracle + 2
    assert errors.kmeans > errors.ancut + 5
    assert errors.true_coefficients < 1
