import numpy as np
import pandas as pd
import pytest

from ancut_tcga.describe.matching import Grouping, match_clusters
from ancut_tcga.describe.programmes import find_programmes


def tables(*clusters, scores=None, followers=None):
    """Of a result whose clusters hold these genes, which are numbers."""
    genes = [(f"g{gene}", at) for at, members in enumerate(clusters, 1) for gene in members]
    numbers = range(1, len(clusters) + 1)
    scores = np.zeros((0, len(clusters))) if scores is None else scores
    found = {
        "clusters": pd.DataFrame(genes, columns=["gene", "cluster"]).assign(
            core=True, membership=1
        ),
        "cluster_summary": pd.DataFrame({"cluster": numbers, "name": "x", "name_go_id": ""}),
        "scores": pd.DataFrame(scores, columns=[f"cluster_{x}" for x in numbers]),
    }
    found["scores"]["sample"] = [f"S{at}" for at in range(len(scores))]
    if followers:
        others = tables(*followers)["clusters"]
        found["genes"] = others.assign(code="screened_out", membership=0.7)
    return found


def matches(a, b):
    return [tuple(match) for match in match_clusters(Grouping.of(a), Grouping.of(b))]


def test_numbering_does_not_matter_and_a_split_leaves_the_smaller_part_unmatched():
    a, b = tables(range(60), range(60, 100)), tables(range(60, 100), range(20), range(20, 60))
    assert matches(a, b) == [(0, 2, "genes"), (1, 0, "genes")]


@pytest.mark.parametrize("clusters", [[range(50)], [range(3), range(3, 5)]])
def test_a_result_matches_itself_however_small(clusters):
    assert len(matches(tables(*clusters), tables(*clusters))) == len(clusters)


@pytest.mark.parametrize("seed", range(5))
def test_unrelated_groupings_of_the_same_genes_do_not_match(seed):
    rng = np.random.default_rng(seed)
    a, b = (tables(*np.array_split(rng.permutation(300), 2 + seed)) for _ in "ab")
    assert matches(a, b) == []


def test_a_few_shared_genes_are_no_match():
    assert matches(tables(range(100), range(100, 200)), tables(range(193, 300), [500])) == []


def test_without_shared_genes_followers_or_scores_decide():
    ours, theirs = [range(30), range(30, 60)], [range(100, 130), range(130, 160)]
    assert matches(tables(*ours), tables(*theirs)) == []
    followed = tables(*theirs, followers=ours[::-1])
    assert matches(tables(*ours), followed) == [(0, 1, "followers"), (1, 0, "followers")]
    x = np.random.default_rng(0).normal(size=(40, 3))
    scored = tables(*ours, scores=x[:, :2]), tables(*theirs, scores=x[:, 1:])
    assert matches(*scored) == [(1, 0, "scores")]


def test_programmes_gather_the_recurring_clusters_and_no_chain_joins_two():
    immune, stroma = range(40), range(100, 140)
    results = {
        name: tables(immune, range(at, at + 40)) for name, at in zip("AB", (200, 300), strict=True)
    }
    results |= {"C": tables(range(400, 440), immune), "K1": tables(immune)}
    results |= {
        name: tables(stroma, range(at, at + 40)) for name, at in zip("DE", (500, 600), strict=True)
    }
    results["both"] = tables([*immune[:20], *stroma[:20]], range(700, 740))
    found = [set(programme.clusters) - {("both", 1)} for programme in find_programmes(results)]
    assert found == [{("A", 1), ("B", 1), ("C", 2)}, {("D", 1), ("E", 1)}]
