import numpy as np
import pandas as pd

from ancut_tcga.describe.names import name_clusters
from ancut_tcga.describe.relations import score_correlations
from ancut_tcga.describe.tables import is_core
from ancut_tcga.gene_sets.annotations import Annotations

GENOME = pd.Index([f"G{number}" for number in range(10_000)])
LABELS = np.repeat([0, 1], 100)  # of the first 200 genes


def names(hubs=None, arm_fdr=1.0, **terms):
    """Each term is its genes in the first cluster, in the second, and elsewhere."""
    members = [np.r_[:a, 100 : 100 + b, 200 : 200 + other] for a, b, other in terms.values()]
    table = pd.DataFrame({"go_id": list(terms), "term": list(terms), "genes": members})
    go = Annotations(table, GENOME.tolist(), "made up", "")
    arms = pd.DataFrame({"arm": ["8q", "3p"], "arm_fdr": arm_fdr})
    hubs = {1: ["G7", "G1", "G0"], 2: ["G100"]} if hubs is None else hubs
    return name_clusters(go, GENOME, GENOME[:200], LABELS, hubs, arms).name.tolist()


def test_a_specific_process_beats_a_vaguer_one_with_a_smaller_p():
    assert names(vague=(90, 0, 700), specific=(25, 0, 100))[0] == "specific"
    assert names(vague=(90, 0, 700))[0] == "vague"


def test_a_process_that_covers_too_little_or_too_much_gives_way_to_arm_and_hubs():
    terms = {"tiny": (7, 0, 0), "huge": (100, 0, 1500), "near_chance": (0, 17, 900)}
    assert names(**terms) == ["G1 and G7 group", "G100 group"]
    assert names(arm_fdr=[1e-9, 0.5], **terms) == ["G1 and G7 group, rich in 8q", "G100 group"]


def test_a_process_common_to_all_clusters_names_one_of_them():
    assert names(immune=(60, 70, 100), second=(30, 30, 100)) == ["second", "immune"]
    assert len(set(names(hubs={}, tiny=(7, 0, 0)))) == 2


def test_core_genes_need_both_membership_and_stability():
    membership, stability = np.array([0.9, 0.07, 0.9]), np.array([1, 1, 0.5])
    assert is_core(membership, stability).tolist() == [True, False, False]
    assert is_core(membership, None).tolist() == [True, False, True]


def test_mirror_images_and_shades():
    a, b, noise = np.random.default_rng(0).standard_normal((3, 200))
    scores = np.column_stack([a, 0.3 * noise - a, b, b + 0.5 * noise])
    table = score_correlations(scores)
    np.testing.assert_allclose(table.r, np.corrcoef(scores.T)[np.triu_indices(4, 1)])
    assert table.relation.tolist() == ["mirror", "", "", "", "", "shades"]
