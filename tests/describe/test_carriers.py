import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from ancut_tcga.cohort.regulators import build_matrices
from ancut_tcga.describe.carriers import Calls, _upper_tail
from ancut_tcga.describe.regions import associated_regions

SAMPLES = 120
HYPERMUTATED = np.arange(SAMPLES) < 15


def passengers(rng, burden=1.0, genes=300):
    """Simulated hits, in proportion to each gene's length and each sample's burden."""
    rates = np.outer(burden * rng.lognormal(0, 0.5, SAMPLES), rng.lognormal(-4, 1, genes))
    return pd.DataFrame(rng.poisson(rates) > 0, dtype=float).add_prefix("gene")


def found(calls, score, kind="0/1"):
    return associated_regions({"m": calls}, {"m": kind}, np.asarray(score)[:, None], None)


NULLS = {
    "skewed score": lambda rng: (passengers(rng), rng.lognormal(0, 2, SAMPLES)),
    "hypermutated": lambda rng: (
        passengers(rng, 1 + 20 * HYPERMUTATED),
        rng.normal(2 * HYPERMUTATED, 1 + 2 * HYPERMUTATED),
    ),
}


@pytest.mark.parametrize("null", NULLS)
def test_passengers_are_not_found_where_a_t_test_finds_them(null):
    cohorts = [NULLS[null](np.random.default_rng(seed)) for seed in range(40)]
    assert sum(len(found(*cohort, kind="other")) > 0 for cohort in cohorts[:10]) >= 6
    assert sum(len(found(*cohort)) > 0 for cohort in cohorts) <= 4


def test_driver_is_found_by_name_beside_hypermutated_samples_and_not_once_shuffled():
    rng = np.random.default_rng(0)
    calls = passengers(rng, 1 + 20 * HYPERMUTATED).assign(BAP1=np.arange(SAMPLES) % 6 == 0)
    calls = calls.astype(float).assign(single=np.eye(SAMPLES)[50])
    score = rng.normal(2 * HYPERMUTATED + 2 * calls.BAP1 + 6 * calls.single)
    (row,) = found(calls, score).itertuples()
    assert (row.region, row.features) == ("BAP1", "BAP1")
    design = np.column_stack([calls.BAP1, np.log(Calls.of(calls).burden), np.ones(SAMPLES)])
    fit = sm.OLS(score, design).fit()
    assert row.r == pytest.approx(fit.tvalues[0] / np.hypot(fit.tvalues[0], 117**0.5), abs=1e-4)
    assert row.p >= fit.pvalues[0] * 0.99
    assert found(calls.assign(BAP1=rng.permutation(calls.BAP1)), score).empty


def test_unknown_calls_are_neither_carriers_nor_wild_type():
    calls = pd.DataFrame({"a": np.arange(SAMPLES) < 30, "b": np.arange(SAMPLES) < 100}, dtype=float)
    calls.loc[104:, "b"] = calls.loc[25:35, "a"] = np.nan
    assert Calls.of(calls).genes.tolist() == ["a"]
    score = np.random.default_rng(0).normal(2.0 * (np.arange(SAMPLES) < 30))
    assert found(calls, score).region.tolist() == ["a"]


@pytest.mark.parametrize("seed", range(4))
def test_tail_is_close_to_that_of_every_possible_draw(seed):
    rng = np.random.default_rng(seed)
    values, chances = rng.standard_normal(15), rng.uniform(0.1, 0.5, 15)
    draws = np.array(list(itertools.product([0, 1], repeat=15)))
    weights, excess = np.where(draws, chances, 1 - chances).prod(axis=1), (draws - chances) @ values
    for share in (0.4, 0.6, 0.8, 1):
        exact = weights[excess >= share * excess.max()].sum()
        assert 0.6 < _upper_tail(values, chances, share * excess.max()) / exact < 1.6


def test_regulators_are_the_genes_with_enough_carriers_whether_clustered_or_not():
    expression = pd.DataFrame(np.random.default_rng(0).random((SAMPLES, 3)), columns=[*"abc"])
    carriers = {"a": 1, "b": 4, "c": 5, "SF3B1": 20, "all": SAMPLES - 4}
    calls = pd.DataFrame({x: np.arange(SAMPLES) < n for x, n in carriers.items()}, dtype=float)
    stacked = build_matrices(expression, {"m": calls}, {"m": "0/1"}, None)
    assert stacked.features.feature.tolist() == ["c", "SF3B1"]
