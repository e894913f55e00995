import numpy as np
import pandas as pd
import pytest

from ancut_tcga.describe.preservation import preservation

_rng = np.random.default_rng(0)
# Simulated genes that all share one weak factor, as real ones do.
EXPRESSION = pd.DataFrame(_rng.normal(size=(80, 2000)) + 0.4 * _rng.normal(size=(80, 1)))
CLUSTERS = pd.DataFrame({"gene": range(2000), "cluster": _rng.integers(0, 100, 2000), "cohort": ""})


def test_random_sets_lie_at_chance_which_is_not_zero():
    table = preservation(EXPRESSION, CLUSTERS, 0)
    r = np.corrcoef(EXPRESSION.T)
    np.testing.assert_allclose(table.random_r, r[np.triu_indices(2000, 1)].mean(), atol=0.015)
    assert table.z.mean() == pytest.approx(0, abs=0.4)
    assert table.z.std() == pytest.approx(1, abs=0.25)


def test_a_clusters_row_does_not_depend_on_the_other_clusters():
    alone = preservation(EXPRESSION, CLUSTERS.query("cluster == 7"), 0)
    among = preservation(EXPRESSION, CLUSTERS, 0).query("cluster == 7")
    pd.testing.assert_frame_equal(among.reset_index(drop=True), alone)


def test_no_z_without_other_genes_to_draw():
    (row,) = preservation(EXPRESSION, CLUSTERS.assign(cluster=1), 0).itertuples()
    assert row.mean_r > 0.05
    assert np.isnan(row.z)
