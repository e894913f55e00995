import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.linear_model import ElasticNet, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from ancut_tcga.cluster.association import association_p
from ancut_tcga.cluster.regulation import fit_regulation, refit
from ancut_tcga.cluster.tuning import penalty_grid
from ancut_tcga.numeric.columns import residuals
from ancut_tcga.numeric.resampling import fold_masks
from ancut_tcga.simulation.model import Scenario, simulate
from support import planted


def oracle(x, y, alpha, penalty):
    if alpha == 0:
        return Ridge(penalty * len(x)).fit(x, y)
    return ElasticNet(penalty, l1_ratio=alpha, tol=1e-10, max_iter=100_000).fit(x, y)


def held_out(x, y, alpha, penalty):
    predicted, baseline = np.empty_like(y), np.empty_like(y)
    for test in fold_masks(len(y), 0):
        predicted[test] = oracle(x[~test], y[~test], alpha, penalty).predict(x[test])
        baseline[test] = y[~test].mean(axis=0)
    return predicted, baseline


@pytest.mark.parametrize("alpha", [0, 0.1, 0.5, 1])
@pytest.mark.parametrize("samples", [40, 120])
def test_fit_and_cross_validation_match_scikit_learn(alpha, samples):
    data = planted(n=samples, p=20)
    y, x = zscore(data.expression, ddof=1), zscore(data.regulators, ddof=1)
    fit = fit_regulation(data.expression, data.regulators, alpha, 0)
    np.testing.assert_allclose(
        x @ fit.coefficients, oracle(x, y, alpha, fit.penalty).predict(x), atol=1e-3
    )
    predicted, baseline = held_out(x, y, alpha, fit.penalty)
    expected_r2 = 1 - ((y - predicted) ** 2).sum(axis=0) / ((y - baseline) ** 2).sum(axis=0)
    np.testing.assert_allclose(fit.r2, expected_r2, atol=5e-3)
    grid = penalty_grid(y, x, alpha)
    at = int(np.abs(np.log(grid / fit.penalty)).argmin())
    errors = [
        ((y - held_out(x, y, alpha, penalty)[0]) ** 2).sum() for penalty in grid[at - 1 : at + 2]
    ]
    assert errors[1] <= min(errors) * 1.001


def test_matches_scikit_learn_on_real_copy_number_with_its_twins(reference):
    y, x = (zscore(reference[name].to_numpy(), ddof=1) for name in ("expression", "cna"))
    fit = fit_regulation(y, x, 0.5, 0)
    expected = oracle(x, y[:, :20], 0.5, fit.penalty).predict(x)
    np.testing.assert_allclose((x @ fit.coefficients)[:, :20], expected, atol=1e-3)


def test_alpha_follows_the_truth():
    sparse = simulate(Scenario(150, 60, 200, 1, 0.0, 2, 3), 0)
    diffuse = simulate(Scenario(200, 200, 100, 6, 0.4, 0, 0.15), 0)
    assert fit_regulation(sparse.expression, sparse.regulators, None, 0).alpha > 0
    assert fit_regulation(diffuse.expression, diffuse.regulators, None, 0).alpha == 0


def test_shuffled_regulators_are_seldom_taken_for_help():
    data = planted()
    fits = [
        fit_regulation(
            data.expression, np.random.default_rng(seed).permutation(data.regulators), 0, seed
        )
        for seed in range(30)
    ]
    assert sum(fit.assisted for fit in fits) <= 2
    assert 0.35 < np.mean([fit.association_p for fit in fits]) < 0.65


def test_regressing_out_batches_makes_no_association():
    rng = np.random.default_rng(0)
    batches = np.eye(20)[np.arange(80) % 20]
    y, x = (m - batches @ np.linalg.lstsq(batches, m)[0] for m in rng.normal(size=(2, 80, 200)))
    assert association_p(y, x, 0, None) == 0.001
    assert association_p(y, x, 0, batches[:, 1:]) > 0.01


def test_a_large_cohort_is_tested_on_some_of_its_patients(monkeypatch):
    monkeypatch.setattr("ancut_tcga.cluster.association.SAMPLES_TESTED", 60)
    rng, batches = np.random.default_rng(0), np.eye(5)[np.arange(300) % 5][:, 1:]
    null = [
        association_p(*(residuals(m, batches) for m in rng.normal(size=(2, 300, 50))), at, batches)
        for at in range(30)
    ]
    assert 0.35 < np.mean(null) < 0.65
    x, noise = rng.normal(size=(2, 300, 50))
    assert association_p(x + noise, x, 0, None) == 0.001


def test_regulated_similarity_counts_only_where_the_observed_is_noise():
    weak, strong = simulate(Scenario(200, 300, 100, 6, 0.4, 0, 0.15), 0), planted()
    assert fit_regulation(weak.expression, weak.regulators, 0, 0).prediction.weight > 0.7
    assert fit_regulation(strong.expression, strong.regulators, 0, 0).prediction.weight < 0.2


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_a_refit_matches_scikit_learn_on_its_own_samples(alpha):
    data = planted()
    tuned = fit_regulation(data.expression, data.regulators, alpha, 0)
    y, x = zscore(data.expression[:60], ddof=1), zscore(data.regulators[:60], ddof=1)
    penalty = tuned.penalty * np.sqrt(2)
    if alpha:
        expected, _ = held_out(x, y[:, :10], alpha, penalty)
    else:
        expected = cross_val_predict(Ridge(60 * penalty), x, y[:, :10], cv=LeaveOneOut())
    error = refit(y, x, tuned, 0).held_out[:, :10] - expected
    assert error.std() < (0.05 if alpha else 1e-4) * expected.std()  # the descent stops early


def test_columns_that_were_regressed_out_do_not_leak_into_the_held_out_r2():
    rng = np.random.default_rng(0)
    y, x, removed = *rng.normal(size=(2, 36, 300)), rng.normal(size=(36, 4))
    fit = fit_regulation(residuals(y, removed), residuals(x, removed), 0, 0, removed)
    assert abs(fit.r2.mean()) < 0.01
