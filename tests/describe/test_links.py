import numpy as np
import pandas as pd
import pytest

from ancut_tcga.describe.links import strongest_links


@pytest.mark.parametrize("seed", range(4))
def test_each_hub_is_linked_to_its_best_positive_partners_in_its_cluster(seed):
    rng = np.random.default_rng(seed)
    expression = pd.DataFrame(rng.normal(size=(30, 25))).add_prefix("g")
    clusters = pd.DataFrame({"gene": expression.columns, "cluster": [1] * 20 + [2] * 3 + [3, 4]})
    expected = {}
    for cluster, members in clusters.groupby("cluster"):
        for gene, r in expression[members.gene[:12]].corr().items():
            for partner, value in r.drop(gene).nlargest(3).items():
                if value > 0:
                    expected[cluster, *sorted([gene, partner])] = value
    links = strongest_links(expression, clusters, genes=12, per_gene=3)
    found = {(x.cluster, *sorted([x.source, x.target])): x.r for x in links.itertuples()}
    assert found == pytest.approx(expected)
    assert len(links) == len(expected)
