import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, rankdata
from sklearn.impute import KNNImputer

from ancut_tcga.cohort.depth import level_depth
from ancut_tcga.cohort.impute import impute, impute_all
from ancut_tcga.cohort.transform import normal_scores, prepare_expression


@pytest.mark.parametrize("seed", range(5))
def test_normal_scores_match_scipy_with_ties_and_gaps(seed):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 9, (40, 30)).astype(float)
    values[rng.random(values.shape) < 0.1] = np.nan
    ranks = rankdata(values, axis=0, nan_policy="omit")
    expected = norm.ppf((ranks - 0.5) / (~np.isnan(values)).sum(axis=0))
    np.testing.assert_allclose(normal_scores(values)[0], expected, atol=1e-12)


def test_scale_does_not_matter_and_flat_genes_are_dropped():
    rsem = pd.DataFrame(np.random.default_rng(0).lognormal(5, 1, (30, 20)))
    rsem.iloc[:16, 0], rsem.iloc[:15, 1], rsem.iloc[0, 2], rsem.iloc[3, 4] = 0, 0, -0.4, np.nan
    plain, logged = (prepare_expression(x, "ranks") for x in (rsem, np.log2(rsem + 1)))
    pd.testing.assert_frame_equal(plain.values, logged.values)
    assert plain.values.columns.tolist() == list(range(1, 20))
    assert plain.counts == {
        "flat_genes_dropped": 1,
        "values_imputed": 1,
        "negative_values": 1,
    }


def test_read_counts_lose_their_sequencing_depth():
    rng = np.random.default_rng(0)
    depth = rng.uniform(0.2, 5, (60, 1))
    counts = pd.DataFrame(rng.poisson(depth * rng.lognormal(6, 0.3, (60, 300))), dtype=float)
    levelled = level_depth(counts, "auto")
    prepared = prepare_expression(levelled.values, "ranks")
    assert levelled.account.scaled
    assert counts.corrwith(pd.Series(depth[:, 0])).mean() > 0.7
    assert abs(prepared.values.corrwith(pd.Series(depth[:, 0])).mean()) < 0.05


@pytest.mark.parametrize("seed", range(5))
def test_imputation_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    values = 5 + rng.normal(size=(40, 3)) @ rng.normal(size=(3, 300)) + rng.normal(size=(40, 300))
    values[(rng.random(values.shape) < 0.15) & (rng.random(300) < 0.8)] = np.nan
    expected = KNNImputer(weights="distance").fit_transform(values.T).T
    np.testing.assert_allclose(impute(values), expected, atol=1e-4)
    np.testing.assert_allclose(impute(values, np.array([7, 2])), expected[:, [7, 2]], atol=1e-4)


def test_imputation_halves_the_error_of_the_mean_on_real_copy_number(reference):
    truth = reference["cna"].to_numpy()
    hidden = np.random.default_rng(0).random(truth.shape) < 0.05
    masked = np.where(hidden, np.nan, truth)
    filled = impute(masked)
    ours, mean = (
        np.sqrt(np.mean((x - truth)[hidden] ** 2)) for x in (filled, np.nanmean(masked, 0))
    )
    print(f"RMSE {ours:.3f}, column mean {mean:.3f}")
    assert ours <= mean / 2
    np.testing.assert_array_equal(filled[~hidden], truth[~hidden])


def test_very_many_features_are_imputed_in_groups(monkeypatch):
    monkeypatch.setattr("ancut_tcga.cohort.impute.MOST_CANDIDATES", 100)
    rng = np.random.default_rng(0)
    values = rng.normal(size=(30, 2)) @ rng.normal(size=(2, 200)) + rng.normal(size=(30, 200))
    values[rng.random(values.shape) < 0.05] = np.nan
    expected = KNNImputer(weights="distance").fit_transform(values[:, 1::2].T).T
    np.testing.assert_allclose(impute_all(values)[:, 1::2], expected, atol=1e-4)
