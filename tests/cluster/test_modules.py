import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import ANCut, InputError
from ancut_tcga.cluster import landmarks
from ancut_tcga.cluster.held_out import choose_by_coherence
from ancut_tcga.cluster.modules import Transcriptome, correlation_with_the_rest
from ancut_tcga.cluster.own_copy_number import NO_COLUMN, own_slopes
from ancut_tcga.describe.profiles import one_predictor_r2
from ancut_tcga.numeric import threads
from ancut_tcga.numeric.columns import residuals, standardize
from ancut_tcga.simulation.modules import UNRELATED, simulate_modules

DATA = simulate_modules(150, 4000, 20, 0)
MEMBERS = DATA.labels != UNRELATED


def recovery(model):
    return adjusted_rand_score(DATA.labels[MEMBERS], model.labels_[MEMBERS])


@pytest.mark.slow
def test_planted_modules_come_back_and_unrelated_genes_are_not_core():
    model = ANCut(random_state=0).fit(DATA.expression, DATA.copy_number)
    assert model.n_clusters_ == 20
    assert recovery(model) >= 0.9
    assert model.core_[~MEMBERS].mean() < 0.1 < 0.9 < model.core_[MEMBERS].mean()
    assert list(model.levels_) == model.coherence_.k.tolist()
    assert model.gap_ is None


def test_own_copy_number_is_found_by_name_and_keeps_the_blocks_out():
    names = [f"G{number}" for number in range(4000)]
    y, x = (pd.DataFrame(m, columns=names) for m in (DATA.expression, DATA.copy_number))
    regulators = {"methylation": -x.iloc[:, :3000], "cna": x.iloc[:, :99:-1]}
    model = ANCut(20, random_state=0).fit(y, regulators)
    assert model.assisted_ and recovery(model) >= 0.9
    rows, genes = model.coef_.nonzero()
    assert (rows == 3000 + 3999 - genes).all() and genes.min() == 100

    shuffled = ANCut(20, random_state=0).fit(y, x.to_numpy()[::-1])
    assert not shuffled.assisted_
    np.testing.assert_array_equal(shuffled.labels_, ANCut(20, random_state=0).fit_predict(y))
    ours, theirs = (adjusted_rand_score(DATA.blocks, m.labels_) for m in (model, shuffled))
    assert ours < 0.02 < theirs


@pytest.mark.parametrize("programme", [0, 1])
def test_noise_or_one_programme_gives_one_cluster(programme):
    rng = np.random.default_rng(programme + 1)
    y = rng.standard_normal((60, 2600)) + programme * rng.standard_normal((60, 1))
    model = ANCut(max_clusters=10, random_state=0).fit(y)
    assert model.n_clusters_ == 1
    assert model.core_.mean() == pytest.approx(programme, abs=0.05)


def test_modules_do_not_depend_on_the_cores(monkeypatch):
    many = ANCut(8, random_state=0).fit_predict(DATA.expression, DATA.copy_number)
    monkeypatch.setattr(threads, "_cores", lambda: 1)
    np.testing.assert_array_equal(
        ANCut(8, random_state=0).fit_predict(DATA.expression, DATA.copy_number), many
    )


@pytest.mark.parametrize("exact_up_to", [1000, 10])
def test_points_are_the_evened_principal_components(monkeypatch, exact_up_to):
    monkeypatch.setattr(landmarks, "_EXACT_UP_TO", exact_up_to)
    y = standardize(DATA.expression[:40, :300].astype(float))
    pca = PCA(39, svd_solver="full").fit(y)
    expected = pca.components_.T * np.sqrt(pca.singular_values_)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    evened, plain = (landmarks.gene_points(y, even, 0) for even in (True, False))
    np.testing.assert_allclose(evened @ evened.T, expected @ expected.T, atol=1e-6)
    np.testing.assert_allclose(plain @ plain.T, np.corrcoef(y.T), atol=1e-6)


def test_correlation_with_the_rest_matches_the_plain_formula():
    y, labels = standardize(DATA.expression[:, :21].astype(float)), np.append(np.arange(20) % 3, 3)
    others = [(labels == labels[gene]) & (np.arange(21) != gene) for gene in range(20)]
    expected = [
        np.corrcoef(y[:, gene], y[:, rest].mean(axis=1))[0, 1] for gene, rest in enumerate(others)
    ]
    np.testing.assert_allclose(correlation_with_the_rest(y, labels), [*expected, 0])


def test_shrunk_slopes_come_close_to_the_posterior_mean():
    rng = np.random.default_rng(0)
    truth, x = rng.normal(0.5, 0.15, 3000), standardize(rng.standard_normal((30, 3000)))
    y = truth * x + rng.standard_normal(x.shape)
    y -= y.mean(axis=0)
    raw = (x * y).sum(axis=0) / 29
    posterior = 0.5 + (raw - 0.5) * 0.15**2 / (0.15**2 + 1 / 29)
    assert np.abs(own_slopes(y, x) - posterior).mean() < 0.015 < np.abs(raw - posterior).mean() / 5
    assert not own_slopes(-y, x).clip(max=0).any()
    assert not own_slopes(y, 0 * x).any()


def test_a_few_genes_are_never_predicted_worse_than_by_their_own_copy_number():
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.standard_normal((36, 200))).add_prefix("G")
    y = 0.6 * x + rng.standard_normal(x.shape)
    alone = one_predictor_r2(y.to_numpy(), x.to_numpy(), 0).mean()
    named, unnamed = (ANCut(2, random_state=0).fit(y, given) for given in (x, x.to_numpy()))
    assert unnamed.r2_.mean() < alone <= named.r2_.mean()
    assert np.diag(named.coef_).mean() == pytest.approx(0.6 / np.sqrt(1.36), abs=0.05)


@pytest.mark.parametrize(
    ("genes", "objective", "limit"),
    [(60_001, "regularized", "60,000"), (12_001, "published", "12,000")],
)
def test_limits(genes, objective, limit):
    with pytest.raises(InputError, match=limit):
        ANCut(2, objective=objective).fit(np.random.default_rng(0).random((10, genes)))


def test_columns_that_were_regressed_out_do_not_tie_the_halves_together():
    rng = np.random.default_rng(1)
    removed, own = rng.standard_normal((40, 6)), np.full(600, NO_COLUMN)
    y = residuals(rng.standard_normal((40, 600)), removed)
    told, untold = (Transcriptome.of(y, y[:, :0], own, 0, columns) for columns in (removed, None))
    assert choose_by_coherence(told, 10, 0).k == 1 < choose_by_coherence(untold, 10, 0).k
