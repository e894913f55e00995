import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sklearn.base import clone
from sklearn.cluster import FeatureAgglomeration
from sklearn.linear_model import Ridge
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import ANCut, InputError, cut_score
from ancut_tcga.cluster import baselines
from ancut_tcga.cluster.gap import log_dispersions
from ancut_tcga.cluster.similarity import similarity_matrix
from ancut_tcga.numeric.resampling import fold_masks
from ancut_tcga.simulation.model import Scenario, simulate
from support import planted

DATA = planted()
Y, X = DATA.expression, DATA.regulators


@pytest.mark.parametrize("shares", [(90, 10), (50, 30, 15, 5)])
@pytest.mark.parametrize("seed", range(5))
def test_recovers_unequal_clusters(shares, seed):
    data = planted(shares, seed, n=200, p=300)
    labels = ANCut(len(shares), random_state=seed).fit_predict(data.expression, data.regulators)
    assert adjusted_rand_score(data.labels, labels) >= 0.95


@pytest.mark.parametrize("k", range(1, 8))
def test_gap_finds_k(k):
    data = planted((1,) * k, seed=k, p=210)
    model = ANCut(random_state=0).fit(data.expression, data.regulators)
    assert model.n_clusters_ == k
    assert model.gap_.k.tolist() == list(range(1, 11))


def test_gap_finds_one_cluster_in_noise():
    y, x = np.random.default_rng(0).normal(size=(2, 80, 150))
    assert ANCut(random_state=0).fit(y, x).n_clusters_ == 1


def test_dispersion_matches_the_plain_formula():
    expected = sum(
        Y[:, DATA.labels == c].var(axis=1).sum() * (DATA.labels == c).sum() for c in range(3)
    )
    assert log_dispersions(Y, [DATA.labels])[0] == pytest.approx(np.log(expected))


@pytest.mark.parametrize("objective", ["normalized", "published"])
@pytest.mark.parametrize("similarity", ["correlation", "euclidean", "absolute", "gaussian"])
def test_objective_is_that_of_its_own_weights(objective, similarity):
    model = ANCut(3, objective=objective, similarity=similarity, random_state=0).fit(Y, X)
    w, v = (similarity_matrix(values, similarity) for values in (Y, model.regulated_))
    assert (
        model.objective_
        == model.trace_[-1]
        == pytest.approx(cut_score(w, v, model.labels_, objective), rel=1e-5)
    )
    assert adjusted_rand_score(DATA.labels, model.labels_) > 0.95


def test_frames_stacking_and_cloning_give_the_same_fit():
    model = ANCut(3, alpha=0.5, random_state=np.random.RandomState(0))
    twin = clone(model)
    assert twin.get_params()["alpha"] == 0.5
    names = [f"s{i}" for i in range(len(Y))]
    parts = {"a": pd.DataFrame(X[:, :25], names)[::-1], "b": X[:, 25:]}
    model.fit(Y, X)
    twin.fit(pd.DataFrame(Y, names), parts)
    np.testing.assert_array_equal(model.labels_, twin.labels_)
    np.testing.assert_array_equal(model.coef_, twin.coef_)
    assert (model.coef_.shape, model.r2_.shape) == ((60, 150), (150,))


@pytest.mark.parametrize("alpha", [0, 1, "cv"])
def test_constant_regulators_fall_back_to_expression_alone(alpha):
    model = ANCut(3, alpha=alpha, random_state=0).fit(Y, np.full_like(X, 0.1))
    assert not model.assisted_
    assert adjusted_rand_score(DATA.labels, model.labels_) > 0.95
    assert np.isfinite(model.r2_).all()


@pytest.mark.parametrize(
    ("settings", "y", "x", "message"),
    [
        ({}, np.where(Y > 9, np.nan, Y), X, "NaN"),
        ({}, np.ma.masked_greater(Y, 9), X, "masked"),
        ({}, Y, X[1:], "119 samples"),
        ({}, pd.DataFrame(Y), pd.DataFrame(X, range(1, 121)), "different samples"),
        ({}, np.column_stack([Y, np.ones(120)]), X, "column 150 is constant"),
        ({}, Y[:5], X[:5], "5 samples"),
        ({"n_clusters": 151}, Y, X, "from 1 to 150"),
        ({"n_clusters": 0}, Y, X, "from 1 to 150"),
        ({"alpha": 2}, Y, X, "alpha"),
        ({"similarity": "cosine"}, Y, X, "similarity must be"),
    ],
)
def test_refuses(settings, y, x, message):
    with pytest.raises(InputError, match=message):
        ANCut(**settings).fit(y, x)


def test_default_objective_matches_its_formula_on_scikit_learns_fit():
    data = simulate(Scenario(100, 90, 40, 6, 0.4, 0.1, 0.3), 0)
    model = ANCut(2, alpha=0, random_state=0).fit(data.expression, data.regulators)
    y, x = zscore(data.expression, ddof=1), zscore(data.regulators, ddof=1)

    def ridge(rows):
        return Ridge(model.lambda_ * rows.sum()).fit(x[rows], y[rows])

    def weights(values):
        positive = np.corrcoef(values.T).clip(min=0) * (1 - np.eye(90))
        return positive / positive.mean()

    unexplained = y.copy()
    for test in fold_masks(100, 0):
        unexplained[test] -= ridge(~test).predict(x[test])
    share, fitted = model.regulated_weight_, ridge(np.ones(100, bool)).predict(x)
    w, v = (
        (weights(y) + weights(unexplained)) / 2,
        (1 - share) * weights(y) + share * weights(fitted),
    )

    def objective(labels):
        total = 0
        for inside in (labels == 0, labels == 1):
            cut = w[inside][:, ~inside].sum() + 2 * 90 * inside.sum()
            total += cut / (cut + v[inside][:, inside].sum())
        return total

    assert 0 < share < 1
    assert model.objective_ == pytest.approx(objective(model.labels_), rel=1e-5)
    one_gene_moved = (model.labels_ ^ (np.arange(90) == gene) for gene in range(90))
    assert min(map(objective, one_gene_moved)) > objective(model.labels_)


def test_transform_pools_as_feature_agglomeration_does():
    frame = pd.DataFrame(Y).add_prefix("gene")
    model, theirs = ANCut(3, alpha=0, random_state=0).fit(frame, X), FeatureAgglomeration(3).fit(Y)
    theirs.labels_ = model.labels_
    np.testing.assert_allclose(model.transform(Y), theirs.transform(Y))
    reordered = frame.iloc[:5, ::-1].assign(other=1.0)
    np.testing.assert_allclose(model.transform(reordered), theirs.transform(Y[:5]))
    pooled = clone(model).set_output(transform="pandas").fit_transform(frame, X)
    assert pooled.columns.tolist() == ["ancut0", "ancut1", "ancut2"]
    for wrong, message in ((frame.iloc[:, 1:], "'gene0'"), (Y[:, 1:], "149 genes")):
        with pytest.raises(InputError, match=message):
            model.transform(wrong)
    assert not hasattr(model.fit(Y, X), "feature_names_in_")


def test_expression_alone():
    model = ANCut(random_state=0).fit(Y)
    assert (model.n_clusters_, model.assisted_, model.coef_) == (3, False, None)
    assert adjusted_rand_score(DATA.labels, model.labels_) > 0.95


@pytest.mark.parametrize("method", [baselines.kmeans, baselines.ncut, baselines.spectral])
def test_baselines_take_frames(method):
    np.testing.assert_array_equal(method(pd.DataFrame(Y), 3, 0), method(Y, 3, 0))
