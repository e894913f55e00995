import numpy as np
import pandas as pd

from ancut_tcga.cohort.transform import prepare_expression
from ancut_tcga.screen.validation import martingale_residuals, validate
from support import FROZEN, merged


def test_martingale_residuals_match_r():
    data = pd.read_csv(FROZEN / "r" / "cox_input.tsv", sep="\t")
    found = martingale_residuals(*data[["time", "event", "entry"]].to_numpy().T)
    np.testing.assert_allclose(
        found, pd.read_csv(FROZEN / "r" / "martingale.tsv").residual, atol=1e-9
    )


def test_real_survival_is_predicted_and_shuffled_survival_only_by_chance(mirror):
    cohort = merged(cohort="UVM")
    expression = prepare_expression(cohort.expression, "ranks").values.iloc[:, ::8]
    assert validate(expression, cohort.survival, 125, 99, 0).p == 0.01
    shuffles = [cohort.survival.sample(frac=1, random_state=seed) for seed in range(100)]
    p = np.array([validate(expression, x, 125, 39, seed).p for seed, x in enumerate(shuffles)])
    assert (p <= 0.05).sum() <= 11  # a fair test exceeds this once in 230
    assert 0.4 < p.mean() < 0.6
