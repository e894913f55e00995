import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import ANCut, InputError, cut_score
from ancut_tcga.cluster.gap import log_dispersions
from ancut_tcga.cluster.similarity import similarity_matrix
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
