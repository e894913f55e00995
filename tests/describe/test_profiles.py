import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from ancut_tcga.describe.arms import arm_concentration
from ancut_tcga.describe.preservation import preservation
from ancut_tcga.describe.profiles import eigengene, one_predictor_r2
from ancut_tcga.numeric.columns import standardize
from ancut_tcga.numeric.resampling import fold_masks
from ancut_tcga.study.genome import parse_locations
from support import planted


@pytest.mark.parametrize("genes", [20, 200])
def test_score_is_the_first_principal_component(genes):
    y = standardize(planted((1,), p=genes).expression)
    score = eigengene(y)
    assert abs(np.corrcoef(score, PCA(1).fit_transform(y)[:, 0])[0, 1]) == pytest.approx(1)
    assert np.corrcoef(score, y.mean(axis=1))[0, 1] > 0.9


def test_one_predictor_r2_matches_scikit_learn():
    data = planted((1,), p=4)
    y, x = data.expression, data.regulators[:, :1]
    errors = baseline = 0
    for test in fold_masks(len(y), 0):
        errors += (
            (y[test] - LinearRegression().fit(x[~test], y[~test]).predict(x[test])) ** 2
        ).sum(0)
        baseline += ((y[test] - y[~test].mean(axis=0)) ** 2).sum(0)
    np.testing.assert_allclose(one_predictor_r2(y, x, 0), 1 - errors / baseline)


def test_cluster_on_one_arm_is_flagged():
    locations = pd.Series(
        ["8q24.21"] * 15 + [f"{1 + i % 7}p12" for i in range(83)] + ["", "mitochondria"]
    )
    table = arm_concentration(locations, np.repeat([0, 1], [20, 80]))
    assert table.concentrated.tolist() == [True, False]
    assert (table.arm[0], table.arm_share[0]) == ("8q", 0.75)
    assert table.arm_fdr[0] == pytest.approx(hypergeom.sf(14, 100, 15, 20) * 16, rel=1e-6, abs=0)


def test_bands_run_from_the_tip_of_p_to_the_tip_of_q():
    bands = pd.Series(["1p36.33", "1p36.1", "1p12", "1q21.1-q21.2", "1q44"])
    assert parse_locations(bands).position.is_monotonic_increasing


def test_preservation_is_the_mean_correlation():
    data = planted()
    expression = pd.DataFrame(data.expression)
    clusters = pd.DataFrame({"cohort": "A", "cluster": data.labels, "gene": range(150)})
    row = preservation(expression, clusters, 0).query("cluster == 0").iloc[0]
    r = expression.loc[:, data.labels == 0].corr().to_numpy()
    assert row.mean_r == pytest.approx(r[np.triu_indices(len(r), 1)].mean(), abs=1e-5)
    assert row.z > 10
