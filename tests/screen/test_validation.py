import numpy as np
import pytest

from ancut_tcga.cohort.transform import prepare_expression
from ancut_tcga.screen.validation import validate
from support import merged, own_files


@pytest.mark.slow
def test_survival_is_predicted_and_shuffled_survival_only_by_chance(tmp_path):
    cohort = merged(**own_files(tmp_path))
    expression = prepare_expression(cohort.expression, "ranks").values
    assert validate(expression, cohort.survival, 50, 99, 0).p == 0.01
    shuffles = [cohort.survival.sample(frac=1, random_state=seed) for seed in range(100)]
    p = np.array([validate(expression, x, 50, 39, seed).p for seed, x in enumerate(shuffles)])
    assert (p <= 0.05).sum() <= 11  # a fair test exceeds this once in 230
    assert 0.4 < p.mean() < 0.6
