import numpy as np
import pandas as pd
import pytest

from ancut_tcga import cox_screen
from ancut_tcga.screen.hazard import hazard_ratios
from support import FROZEN

DATA = pd.read_csv(FROZEN / "r" / "cox_input.tsv", sep="\t")
SCORES = DATA.filter(regex=r"g\d")


@pytest.mark.parametrize("model", ["ties", "entry"])
def test_matches_r_also_where_patients_enter_at_another_ones_event(model):
    r = pd.read_csv(FROZEN / "r" / "cox_answers.tsv", sep="\t").query("model == @model")
    found = hazard_ratios(SCORES.to_numpy(), DATA if model == "entry" else DATA.assign(entry=0))
    coef, se = (r[name].to_numpy() * SCORES.std().to_numpy() for name in ("coef", "se"))
    expected = np.column_stack([coef, se, coef - 1.959964 * se, coef + 1.959964 * se, r.p])
    np.testing.assert_allclose(found[["coef", "se", "low", "high", "p"]], expected, rtol=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_matches_the_screen_on_scores_with_outliers(seed):
    rng = np.random.default_rng(seed)
    x = np.exp(rng.normal(size=(50, 3)) * 2.5)
    time = np.ceil(rng.exponential(20, 50) / np.sqrt(x[:, 0]))
    survival = pd.DataFrame({"time": time, "event": rng.random(50) < 0.7, "entry": time // 3})
    expected = cox_screen(x / x.std(axis=0, ddof=1), time, survival.event, survival.entry)
    np.testing.assert_allclose(hazard_ratios(x, survival).coef, expected.coef, atol=1e-3)


def test_a_column_without_an_estimate_is_nan_and_spares_the_others():
    survival = DATA.assign(time=DATA.time + np.linspace(0, 0.5, len(DATA)))
    scores = SCORES[["g1"]].assign(flat=0.1, absent=np.nan, perfect=-survival.time.rank())
    found = hazard_ratios(scores.to_numpy(), survival)
    assert found.iloc[0].notna().all()
    assert found.iloc[1:].isna().all(axis=None)
    assert hazard_ratios(scores.to_numpy(), survival.assign(event=0)).isna().all(axis=None)
