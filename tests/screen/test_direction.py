from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.hazard_regression import PHReg

from ancut_tcga import analyze
from ancut_tcga.screen.direction import martingale_residuals, screen_direction
from ancut_tcga.sources import demo
from support import FROZEN, LOCAL_GO

DATA = pd.read_csv(FROZEN / "r" / "cox_input.tsv", sep="\t")
BRIEF = {"top_genes": 150, "alpha": 0, "max_k": 3, "gap_references": 10, "permutations": 0}


@pytest.mark.parametrize(
    ("file", "covariates"),
    [("martingale", None), ("martingale_adjusted", DATA[["age", "sex"]].to_numpy(float))],
)
def test_residuals_match_r(file, covariates):
    expected = pd.read_csv(FROZEN / "r" / f"{file}.tsv").residual
    np.testing.assert_allclose(screen_direction(DATA, covariates), expected, atol=1e-6)


def test_each_subset_gets_the_residuals_that_it_would_get_alone():
    outcome = DATA[["time", "event", "entry"]].to_numpy(float)
    included = np.random.default_rng(0).random((20, len(DATA))) < 0.7
    together = martingale_residuals(*outcome.T, included=included)
    for subset, found in zip(included, together, strict=True):
        alone = martingale_residuals(*outcome[subset].T)
        np.testing.assert_allclose(found[subset], alone, atol=1e-12)
        assert not found[~subset].any()


def test_a_genes_cox_score_is_its_product_with_the_direction():
    survival, genes = DATA.assign(entry=0.0), DATA.filter(like="g").drop(columns="age")
    scores = PHReg(DATA.time, genes, DATA.event).score(np.zeros(genes.shape[1]))
    np.testing.assert_allclose(screen_direction(survival, None) @ genes, scores, atol=1e-9)


def noise_files(seed):
    """Simulated: no two genes move together, and copy number and age predict survival."""
    cohort, rng = demo.simulate_cohort(70, seed), np.random.default_rng([seed, 1])
    noise = rng.standard_normal(cohort.expression.shape)
    pd.DataFrame(noise, *cohort.expression.axes).to_csv("expression.csv")
    cohort.cna.to_csv("cna.csv")
    patients = cohort.samples.merge(cohort.patients).assign(SAMPLE_TYPE="Metastasis", RACE="WHITE")
    patients["AGE"] = (90 - 0.3 * patients.OS_MONTHS.fillna(0) - 30 * rng.random(70)).round()
    patients.to_csv("clinical.csv", index=False)
    files = {
        "expression": "expression.csv",
        "regulators": "cna=cna.csv",
        "clinical": "clinical.csv",
    }
    return LOCAL_GO | files


@pytest.mark.parametrize("covariates", [[], ["age"]])
@pytest.mark.parametrize("seed", range(2))
def test_screened_noise_has_no_clusters_and_no_regulators(seed, covariates):
    result = analyze(**noise_files(seed), **BRIEF, covariates=covariates, subsamples=0)
    assert result.k == 1
    assert not result.manifest["model"]["assisted"]
    assert result.tables["regulators"].empty
    assert not result.clusters.core.any()
    assert result.summary().startswith("Note: No grouping of these genes is reproducible")


def test_the_paper_preset_splits_screened_noise_but_its_checks_see_through_it():
    result = analyze(**noise_files(0), **BRIEF, preset="paper", k=2)
    assert set(result.tables["cluster_summary"].hazard) == {"higher", "lower"}
    assert set(result.tables["cluster_summary"].verdict) == {"unstable"}
    assert not result.manifest["model"]["assisted"]
    assert result.tables["regulators"].empty


def test_scores_and_matrices_keep_the_direction():
    result = analyze(**noise_files(0), **BRIEF, k=1, subsamples=0)
    clinical = pd.read_csv(Path("clinical.csv"), index_col="SAMPLE_ID").loc[result.expression.index]
    score = result.tables["scores"].cluster_1.to_numpy()
    assert abs(np.corrcoef(score, np.log(clinical.OS_MONTHS))[0, 1]) > 0.5
