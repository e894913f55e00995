from dataclasses import replace

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import InputError, Result
from support import FROZEN


def test_renumbered_clusters_match_and_only_what_moved_is_listed(result):
    genes = result.clusters.assign(cluster=result.clusters.cluster % 3 + 1)
    genes.loc[0, "cluster"] = 3
    other = Result(replace(result.record, tables=result.tables | {"clusters": genes[:-1]}))
    found = result.compare(other)
    assert found.matches[["cluster_a", "cluster_b", "shared"]].to_numpy().tolist() == [
        [1, 2, 29],
        [2, 3, 30],
        [3, 1, 29],
    ]
    assert found.matches.jaccard.tolist() == pytest.approx([29 / 30, 30 / 31, 29 / 30])
    changed = found.genes.query("status != 'same'").set_index("gene").status.to_dict()
    assert changed == {genes.gene[0]: "moved", genes.gene.iloc[-1]: "only_a"}
    expected = adjusted_rand_score(result.clusters.cluster[:-1], genes.cluster[:-1])
    assert found.agreement == pytest.approx(expected)


def test_results_without_a_gene_or_patient_in_common(result):
    old = Result.load(FROZEN / "format-1" / "result")
    old.clusters["gene"] += "x"
    found = result.compare(old)
    assert (found.matches.basis == "").all()
    assert len(found.matches) == result.k + old.k
    assert "0 clustered genes in common" in found.summary()
    assert "nan" not in found.summary()
    assert len(pd.read_csv(found.save("out") / "genes.tsv", sep="\t")) == 90 + 12


def test_takes_a_folder_and_tells_of_the_method_only_if_it_differs(result):
    folder = FROZEN / "format-1" / "result"
    assert "method has changed" not in Result.load(folder).compare(folder).summary()
    assert "method has changed" in Result.load(folder).compare(result).summary()
    with pytest.raises(InputError, match="not a DataFrame"):
        result.compare(result.clusters)
