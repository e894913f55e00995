import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore

from ancut_tcga import InputError, cut_score, partition
from ancut_tcga.cluster.graph import Graph
from ancut_tcga.cluster.similarity import similarity_matrix


def slow_score(w, v, labels, objective):
    if objective != "published":
        w, v = w / w.mean(), v / v.mean()
    total = 0
    for cluster in set(labels):
        inside = np.array(labels) == cluster
        cut, volume = w[inside][:, ~inside].sum(), v[inside][:, inside].sum()
        cut += 2 * len(w) * inside.sum() * (objective == "regularized")
        total += cut / volume if objective == "published" else cut / (cut + volume)
    return total


def random_weights(seed, genes):
    halves = np.random.default_rng(seed).random((2, genes, genes)) ** 3
    return halves + halves.transpose(0, 2, 1)


def inverse_distance(values):
    return 1 / (squareform(pdist(np.asarray(values).T)) + np.eye(values.shape[1]))


@pytest.mark.parametrize("objective", ["published", "normalized", "regularized"])
@pytest.mark.parametrize(("genes", "k"), [(10, 2), (7, 3)])
@pytest.mark.parametrize("seed", range(5))
def test_equals_exhaustive_enumeration(objective, genes, k, seed):
    w, v = random_weights(seed, genes)
    every = ((0, *rest) for rest in itertools.product(range(k), repeat=genes - 1))
    best = min(slow_score(w, v, labels, objective) for labels in every if len(set(labels)) == k)
    found = partition(w, v, k, objective, seed)
    assert slow_score(w, v, found, objective) == pytest.approx(best, rel=1e-6)
    assert cut_score(w, v, found, objective) == pytest.approx(best, rel=1e-6)


def test_beats_the_r_package_on_its_own_weights(reference):
    w = inverse_distance(zscore(reference["expression"].to_numpy(), ddof=1))
    v = inverse_distance(reference["ncutyx_predicted"])
    theirs = reference["ncutyx_clusters"].cluster
    assert cut_score(w, v, theirs, "published") == pytest.approx(5.21232, abs=5e-6)
    for seed in range(10):
        assert slow_score(w, v, partition(w, v, 4, "published", seed), "published") <= 5.14784


@pytest.mark.parametrize("seed", range(3))
def test_published_annealing_tracks_its_objective_and_cools_with_l(seed):
    w, v = random_weights(seed, 60)
    rng = np.random.default_rng(seed)
    graph = Graph(w, v, "published", 3, rng)
    hot, cold = (graph.anneal(3, 3000, coefficient, rng) for coefficient in (1e-3, 1e9))
    assert len(cold.trace) == 3000
    assert cold.objective == pytest.approx(slow_score(w, v, cold.labels, "published"), rel=1e-5)
    assert np.diff(cold.trace).max() < 1e-6 < np.diff(hot.trace).max()
    assert cold.objective < hot.objective


def test_minimum_size_holds_even_for_an_isolated_gene():
    w, v = random_weights(0, 80)
    w[0], w[:, 0] = 0, 0
    sizes = np.bincount(partition(w, v, 4, random_state=0))
    assert sizes.min() >= 5
    assert sizes.tolist() == sorted(sizes, reverse=True)
    assert set(partition(w * 0, v * 0, 3, random_state=0)) == {0, 1, 2}


def test_similarities_match_their_formulas():
    values = np.random.default_rng(0).normal(size=(30, 12))
    r, off = np.corrcoef(values.T), 1 - np.eye(12)
    squared = squareform(pdist(zscore(values, ddof=1).T, "sqeuclidean"))
    expected = {
        "correlation": r.clip(0) * off,
        "absolute": abs(r) * off,
        "euclidean": inverse_distance(zscore(values, ddof=1)),
        "gaussian": np.exp(-squared / squared.mean()) * off,
    }
    for kind, weights in expected.items():
        np.testing.assert_allclose(similarity_matrix(values, kind), weights, atol=1e-5)
        twins_and_flat = np.column_stack([values, values[:, 0], np.ones(30)])
        assert 0 <= similarity_matrix(twins_and_flat, kind).max() <= 1 + 1e-6


W = random_weights(0, 6)[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((W, W, 7), "from 1 to 6"),
        ((W, W, 2.5), "whole number"),
        ((W, W[:5, :5], 2), "square"),
        ((np.triu(W), W, 2), "symmetric"),
        ((W, -W, 2), "negative"),
        ((W * np.nan, W, 2), "NaN"),
        ((W, W, 2, "best"), "objective must be"),
    ],
)
def test_refuses(arguments, message):
    with pytest.raises(InputError, match=message):
        partition(*arguments)


def test_pandas_objects_are_paired_by_gene():
    w, v = random_weights(0, 12)
    names, labels = list("abcdefghijkl"), np.arange(12) // 4
    frame, other = pd.DataFrame(w, names, names), pd.DataFrame(v, names, names)
    shuffled = other.sample(frac=1, random_state=0).iloc[:, ::-1]
    expected = partition(w, v, 3, random_state=0)
    np.testing.assert_array_equal(
        partition(frame.iloc[:, ::-1], shuffled, 3, random_state=0), expected
    )
    series = pd.Series(labels, names).sample(frac=1, random_state=1)
    assert cut_score(frame, shuffled, series) == pytest.approx(
        slow_score(w, v, labels, "normalized")
    )
    with pytest.raises(InputError, match="different genes"):
        cut_score(frame, other, series.rename({"a": "z"}))
    with pytest.raises(InputError, match="one value for each"):
        cut_score(w, v, np.ma.masked_equal(labels, 2))
