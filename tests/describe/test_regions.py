import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from ancut_tcga.describe.copy_number import typical_heights
from ancut_tcga.describe.regions import associated_regions, searchable

SAMPLES = 300
ARMS = [f"{chromosome}{arm}" for chromosome in range(1, 16) for arm in "pq"]
BANDS = [f"{arm}{band}" for arm in ARMS for band in (11, 12, 21, 22)]
LOCATIONS = pd.Series({f"{band}-{gene}": band for band in BANDS for gene in range(4)})
ARM_OF = LOCATIONS.str[:-2]


def alterations(rng):
    """Simulated gains and losses of whole arms, a third of them common."""
    frequency = np.where(np.arange(len(ARMS)) % 3, 0.1, rng.uniform(0.4, 0.9, len(ARMS)))
    altered = rng.random((SAMPLES, len(ARMS))) < frequency
    return pd.DataFrame(0.5 * altered * rng.choice([-1, 1], len(ARMS)), columns=ARMS)


def by_gene(arms, rng, noise=0.03):
    values = arms[ARM_OF].set_axis(LOCATIONS.index, axis=1)
    return values + noise * rng.standard_normal(values.shape)


def regions(values, score, kind="copy number", removed=None, locations=LOCATIONS):
    scores = np.asarray(score)[:, None]
    assays = searchable({"a": values}, {"a": kind}, locations)
    return associated_regions(assays, {"a": kind}, scores, None if removed is None else [removed])


def purity_of(score):
    return 1 / (1 + np.exp(1.3 * score[:, None] - 0.5))


SCALINGS = {
    "diluted": lambda arms, score: arms * purity_of(score),
    "diluted before the log": lambda arms, score: np.log2(1 + purity_of(score) * (2**arms - 1)),
    "doubled": lambda arms, score: arms * (1 + (score[:, None] > 0)),
    "doubled copies": lambda arms, score: 2 * 2**arms * (1 + (score[:, None] > 0)),
}


@pytest.mark.parametrize("scaling", SCALINGS)
def test_amplitude_alone_makes_no_regions(scaling):
    found = []
    for rng in map(np.random.default_rng, range(5)):
        score = rng.standard_normal(SAMPLES)
        values = by_gene(SCALINGS[scaling](alterations(rng), score), rng)
        assert (values.corrwith(pd.Series(score)).abs() > 0.2).groupby(ARM_OF).all().sum() >= 5
        found.append(len(regions(values, score)))
    assert sum(found) <= 1


@pytest.mark.parametrize("seed", range(5))
def test_of_two_correlated_arms_only_the_causal_one_is_found_through_the_dilution(seed):
    rng = np.random.default_rng(seed)
    arms, infiltration = alterations(rng), rng.standard_normal(SAMPLES)
    arms["3p"] = -0.5 * (rng.random(SAMPLES) < 0.5)
    arms["8q"] = np.where(rng.random(SAMPLES) < 0.85, -arms["3p"], 0.5 + arms["3p"])
    score = 0.5 * infiltration + 4 * arms["8q"] + 0.5 * rng.standard_normal(SAMPLES)
    found = regions(by_gene(arms * purity_of(infiltration), rng), score)
    assert found.region.tolist() == ["8q11-q22"]
    assert found.r[0] > 0


def test_two_causes_are_each_found_and_a_focal_one_is_named_by_its_gene():
    rng = np.random.default_rng(0)
    arms, deleted = alterations(rng), rng.random(SAMPLES) < 0.3
    values = by_gene(arms, rng)
    values["9p21-2"] -= deleted
    values.iloc[::17, ::5] = np.nan
    found = regions(values, 3 * arms["4p"] - 1.5 * deleted + rng.standard_normal(SAMPLES))
    assert set(found.region) == {"4p22-p11", "9p21"}
    assert found.set_index("region").features["9p21"] == "9p21-2"


def test_the_only_altered_arm_is_not_taken_for_amplitude():
    rng = np.random.default_rng(0)
    arms = 0 * alterations(rng)
    arms["8q"] = 0.5 * (rng.random(SAMPLES) < 0.4)
    found = regions(by_gene(arms, rng), 3 * arms["8q"] + rng.standard_normal(SAMPLES))
    assert found.region.tolist() == ["8q11-q22"]


def test_sex_chromosomes_are_no_candidates_and_flat_genomes_do_no_harm():
    rng = np.random.default_rng(0)
    arms = alterations(rng)
    arms[:200] = 0
    values, score = by_gene(arms, rng, noise=0), arms["1p"] + 0.05 * rng.standard_normal(SAMPLES)
    assert regions(values, score).region.tolist() == ["1p22-p11"]
    assert (
        not regions(values, score, locations=LOCATIONS.str.replace(r"^1p", "Xp", regex=True))
        .region.str.contains("X")
        .any()
    )
    assert regions(0 * values, score).empty


def test_effects_match_a_linear_model_of_all_the_chosen_features():
    rng = np.random.default_rng(0)
    values, age = (
        pd.DataFrame(rng.standard_normal((120, 50))).add_prefix("miR-"),
        rng.random((120, 1)),
    )
    values["miR-1"] += values["miR-0"]
    score = (
        values["miR-0"]
        + values["miR-1"]
        - values["miR-2"]
        + 3 * age[:, 0]
        + 1.5 * rng.standard_normal(120)
    )
    found = regions(values, score, "miRNA", age).set_index("region")
    assert set(found.index) == {"miR-0", "miR-1", "miR-2"}
    fit = sm.OLS(score, sm.add_constant(values[found.index].assign(age=age))).fit()
    t = fit.tvalues[found.index]
    np.testing.assert_allclose(found.p, fit.pvalues[found.index], rtol=1e-3)
    np.testing.assert_allclose(found.r, t / np.sqrt(t**2 + fit.df_resid), rtol=1e-4)
    np.testing.assert_allclose(found.fdr, 50 * found.p)


def test_unrelated_scores_seldom_have_a_region():
    rng = np.random.default_rng(0)
    values = by_gene(alterations(rng), rng)
    hits = [len(regions(values, rng.standard_normal(SAMPLES))) > 0 for _ in range(40)]
    assert sum(hits) <= 4


def test_typical_height_is_the_weighted_median():
    heights = np.random.default_rng(0).exponential(size=(6, 40))
    selections = [np.ones(40, bool), np.arange(40) % 3 > 0]
    expected = [
        [np.quantile(row[s], 0.5, weights=row[s] ** 2, method="inverted_cdf") for s in selections]
        for row in heights
    ]
    np.testing.assert_allclose(typical_heights(heights, selections), expected)


def test_a_region_and_a_score_that_only_share_an_outcome_are_not_linked():
    rng = np.random.default_rng(0)
    arms, score = alterations(rng), rng.standard_normal(SAMPLES)
    outcome = score + arms["1p"] / arms["1p"].std() + 0.7 * rng.standard_normal(SAMPLES)
    direction, nothing = outcome.to_numpy()[:, None], np.empty((SAMPLES, 0))
    kinds = {"a": "copy number"}
    assays = searchable({"a": by_gene(arms, rng)}, kinds, LOCATIONS)
    assert len(associated_regions(assays, kinds, score[:, None], [direction])) == 1
    assert associated_regions(assays, kinds, score[:, None], [nothing, direction]).empty
