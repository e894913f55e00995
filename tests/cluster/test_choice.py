from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest

from ancut_tcga import ANCut
from ancut_tcga.cluster.choice import MAX_HALVES, MIN_HALVES, choose_by_gap, choose_stable
from ancut_tcga.cluster.gap import Gap
from ancut_tcga.cluster.graph import Partition
from ancut_tcga.simulation.model import Scenario, simulate

GENES = 600


def labels_at(k):
    return np.arange(GENES) % k


def gap_up_to(ceiling):
    ks = np.arange(1, 7)
    curve = pd.DataFrame({"k": ks, "gap": np.minimum(ks, ceiling), "se": 0.1, "threshold": 0.1})
    return Gap(curve, {k: Partition(labels_at(k), 0.0, np.zeros(1)) for k in ks.tolist()})


@dataclass
class Scripted:
    """Halves in which, by K, each of the given shares of the genes in turn goes astray."""

    astray: dict
    expression = np.zeros((40, GENES))
    seed = 0
    calls: dict = field(default_factory=dict)

    def recluster(self, halves, ks):
        return {k: [self.one(k) for _ in halves] for k in ks}

    def one(self, k):
        self.calls[k] = self.calls.get(k, 0) + 1
        share = self.astray[k][self.calls[k] % len(self.astray[k])]
        return (labels_at(k) + (np.arange(GENES) < share * GENES)) % k


def test_takes_the_largest_stable_k_under_the_ceiling_past_an_unstable_one():
    halves = Scripted({2: [0], 3: [0.4], 4: [0.1], 5: [0.2]})
    choice = choose_stable(gap_up_to(5), halves)
    assert (choice.k, choice.ceiling, choice.close) == (4, 5, [])
    jaccard = [(1 - share) / (1 + share) for share in (0, 0.4, 0.1, 0.2)]
    np.testing.assert_allclose(choice.curve.stability, [np.nan, *jaccard, np.nan])
    assert choice.stability.halves == halves.calls[4] == MIN_HALVES > halves.calls[5]
    assert choose_by_gap(gap_up_to(5)).k == 5


def test_no_stable_k_gives_one_cluster():
    choice = choose_stable(gap_up_to(3), Scripted({2: [0.3], 3: [0.3]}))
    assert (choice.k, choice.stability) == (1, None)


@pytest.mark.parametrize(("shares", "k", "close"), [([0, 0.34], 2, [3]), ([0, 0.33], 3, [2])])
def test_a_k_near_the_bound_gets_every_half_and_is_called_close(shares, k, close):
    halves = Scripted({2: [0], 3: shares})
    choice = choose_stable(gap_up_to(3), halves)
    assert (choice.k, choice.close, halves.calls[3]) == (k, close, MAX_HALVES)


def test_the_estimator_refuses_clusters_that_gap_sees_but_that_do_not_come_back():
    data = simulate(Scenario(24, 300, 60, 6, 0.4, 0.15, 0.3, (1, 1, 1)), 0)
    by_gap, model = (
        ANCut(require_stable=stable, random_state=0).fit(data.expression, data.regulators)
        for stable in (False, True)
    )
    assert by_gap.n_clusters_ > 1 == model.n_clusters_
    assert model.gap_.stability.max() < 0.75
    np.testing.assert_array_equal(model.levels_[by_gap.n_clusters_], by_gap.labels_)
