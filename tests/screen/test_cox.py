import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control
from statsmodels.duration.hazard_regression import PHReg

from ancut_tcga import InputError, cox_screen
from support import FROZEN

DATA = pd.read_csv(FROZEN / "r" / "cox_input.tsv", sep="\t")
GENES = DATA.filter(regex=r"g\d")


@pytest.mark.parametrize("model", ["ties", "entry", "adjusted"])
def test_matches_r(model):
    expected = pd.read_csv(FROZEN / "r" / "cox_answers.tsv", sep="\t").query("model == @model")
    entry = None if model == "ties" else DATA.entry
    covariates = DATA[["age", "sex"]] if model == "adjusted" else None
    found = cox_screen(GENES, DATA.time, DATA.event, entry, covariates)
    assert found.index.tolist() == expected.gene.tolist()
    np.testing.assert_allclose(found[["coef", "se"]], expected[["coef", "se"]], rtol=1e-6)
    np.testing.assert_allclose(found.p, expected.p, rtol=1e-4)
    np.testing.assert_allclose(found.fdr, false_discovery_control(found.p))


@pytest.mark.parametrize("seed", range(8))
def test_matches_statsmodels_on_skewed_genes_with_late_entry(seed):
    rng = np.random.default_rng(seed)
    x = np.exp(rng.normal(size=(70, 5)) * rng.uniform(0.2, 2.5, 5))
    time = np.ceil(rng.exponential(20, 70) / np.sqrt(x[:, 0]))
    event, entry = rng.random(70) < 0.7, time * rng.uniform(0.01, 0.95, 70)
    found = cox_screen(x, time, event, entry)
    for gene, (coef, se) in enumerate(found[["coef", "se"]].to_numpy()):
        model = PHReg(time, x[:, [gene]], event, entry, ties="efron")
        assert model.score([coef])[0] * se == pytest.approx(0, abs=1e-6)
        assert (-model.hessian([coef])[0, 0]) ** -0.5 == pytest.approx(se, rel=1e-5)


def test_gene_without_an_estimate_is_nan_and_spares_the_others():
    genes = GENES.assign(flat=0.1)
    untied = DATA.time + np.linspace(0, 0.5, len(DATA))
    genes["perfect"] = -untied
    found = cox_screen(genes, untied, DATA.event)
    assert found.loc[["flat", "perfect"]].isna().all(axis=None)
    pd.testing.assert_frame_equal(found[:6], cox_screen(GENES, untied, DATA.event), rtol=1e-6)


def test_covariate_level_without_events_acts_like_leaving_those_patients_out():
    level = (DATA.event == 0) & (DATA.index % 2 == 0)
    found = cox_screen(GENES, DATA.time, DATA.event, covariates=level)
    rest = DATA[~level]
    pd.testing.assert_frame_equal(
        found, cox_screen(GENES[~level], rest.time, rest.event), rtol=1e-4
    )


def test_pandas_inputs_are_paired_by_sample():
    shuffled = DATA.sample(frac=1, random_state=0)
    found = cox_screen(GENES, shuffled.time, shuffled.event)
    pd.testing.assert_frame_equal(found, cox_screen(GENES, DATA.time, DATA.event))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"event": DATA.event * 0}, "no events"),
        ({"event": DATA.event + 1}, "1 for an event"),
        ({"time": DATA.time.to_numpy()[1:]}, "89 samples"),
        ({"time": DATA.time.mask(DATA.index == 3)}, "missing"),
        ({"entry": DATA.time}, "later than its entry"),
    ],
)
def test_refuses(change, message):
    with pytest.raises(InputError, match=message):
        cox_screen(GENES, **{"time": DATA.time, "event": DATA.event} | change)
