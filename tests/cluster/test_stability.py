import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from ancut_tcga.cluster import stability
from ancut_tcga.cluster.method import Method, cluster_genes
from ancut_tcga.cluster.regulation import fit_regulation
from ancut_tcga.cluster.stability import adjusted_rand
from ancut_tcga.numeric.resampling import draw_halves
from support import planted


def verdicts(y, x, k):
    fit, method = fit_regulation(y, x, 0, 0), Method()
    labels = cluster_genes(method.views(y, fit.prediction), method, k, 0).labels
    resampling = stability.Resampling(y, x, fit, method, 0)
    found = stability.assess_stability(resampling, labels, draw_halves(len(y), 10, 0))
    return set(map(stability.verdict, found.clusters))


def test_planted_clusters_are_stable():
    data = planted()
    assert verdicts(data.expression, data.regulators, 3) == {"stable"}


@pytest.mark.parametrize("k", [2, 4])
def test_clusters_forced_on_noise_are_unstable(k):
    assert verdicts(*np.random.default_rng(0).normal(size=(2, 120, 150)), k) == {"unstable"}


def test_agreement_by_hand():
    labels = np.array([0, 0, 0, 1, 1, 1])
    found = stability.agreement(labels, [1 - labels, np.array([0, 0, 1, 1, 1, 1])])
    assert found.genes.tolist() == [1, 1, 0.5, 1, 1, 1]
    assert found.clusters == pytest.approx([(1 + 2 / 3) / 2, (1 + 3 / 4) / 2])


def test_adjusted_rand_equals_scikit_learns():
    rng = np.random.default_rng(0)
    for _ in range(200):
        genes = rng.integers(1, 40)
        a, b = (rng.integers(rng.integers(1, 7), size=genes) for _ in range(2))
        assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b))
