import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.stats import false_discovery_control

from ancut_tcga.describe.copy_number import band_correlations, genome_of
from ancut_tcga.describe.drivers import BEST_SHOWN, find_drivers
from ancut_tcga.describe.mediation import Chain, measure_chains
from ancut_tcga.numeric.columns import standardize

SAMPLES = 250
ARMS = [f"{chromosome}{arm}" for chromosome in range(1, 13) for arm in "pq"]
BANDS = [f"{arm}{band}" for arm in ARMS for band in (11, 12, 21)]
LOCATIONS = pd.Series({f"{band}-{gene}": band for band in BANDS for gene in range(5)})
MEMBERS = LOCATIONS.index[::7]
DRIVER = "3q12-0"
NOTHING = [np.empty((SAMPLES, 0))]


def cohort(rng, purity=1.0):
    """Simulated: whole arms are gained or lost, and each gene follows its own copy number."""
    arms = 0.5 * (rng.random((SAMPLES, len(ARMS))) < 0.4) * rng.choice([-1, 1], len(ARMS))
    copies = pd.DataFrame(arms * purity, columns=ARMS)[LOCATIONS.str[:-2]]
    copies = copies.set_axis(LOCATIONS.index, axis=1) + 0.02 * rng.standard_normal(copies.shape)
    return 3 * copies + rng.standard_normal(copies.shape), copies


def drivers(expression, copies, activity, members=MEMBERS):
    expression = expression.copy()
    expression[members] += np.asarray(activity)[:, None]
    clustered = pd.DataFrame(standardize(expression[members].to_numpy()), columns=members)
    table = pd.DataFrame({"cluster": 1, "membership": 1.0, "location": LOCATIONS[members].array})
    return find_drivers(expression, genome_of(copies, LOCATIONS), clustered, table, NOTHING)


@pytest.mark.parametrize("seed", range(6))
def test_a_planted_driver_beats_its_neighbours_and_the_clusters_own_genes(seed):
    rng, sign = np.random.default_rng(seed), (-1) ** seed
    expression, copies = cohort(rng)
    activity = sign * expression[DRIVER] + 0.7 * rng.standard_normal(SAMPLES)
    best = drivers(expression, copies, activity).iloc[0]
    assert (best.gene, best.location, best.clustered) == (DRIVER, "3q12", False)
    assert best.region.startswith("3q") and best.fdr < 0.01
    assert np.sign(best.r_expression) == np.sign(best.r_copy_number) == sign


def test_dilution_makes_no_drivers():
    found = []
    for rng in map(np.random.default_rng, range(8)):
        activity = rng.standard_normal(SAMPLES)
        expression, copies = cohort(rng, purity=1 / (1 + np.exp(1.5 * activity[:, None])))
        assert (copies.corrwith(pd.Series(activity)).abs() > 0.25).mean() > 0.5
        table = drivers(expression, copies, activity)
        found.append((table.fdr < 0.05).any())
        assert (table.fdr >= 0.05).sum() <= BEST_SHOWN
    assert sum(found) <= 1


def test_a_cluster_of_neighbours_is_not_its_own_driver():
    expression, copies = cohort(np.random.default_rng(0))
    one_arm = LOCATIONS.index[LOCATIONS.str.startswith("5p")]
    found = drivers(expression, copies, expression[one_arm].mean(axis=1), one_arm)
    assert not found.location.str.startswith("5").any()


def test_the_p_value_is_the_weakest_of_the_linear_models():
    rng = np.random.default_rng(1)
    held, amplitude = rng.standard_normal((2, 60, 1))
    copies = rng.standard_normal((60, 1)) + 0.5 * rng.standard_normal((60, 40)) + 0.3 * amplitude
    scaled = copies + 0.3 * rng.standard_normal(copies.shape)
    expression = copies + rng.standard_normal(copies.shape) + 0.3 * held
    score = expression[:, :4].sum(axis=1) + held[:, 0]

    def upper_p(y, x, *others):
        fit = sm.OLS(y, np.column_stack([x, *others, np.ones(60)])).fit()
        return fit.pvalues[0] / 2 if fit.params[0] > 0 else 1 - fit.pvalues[0] / 2

    expected = np.array(
        [
            max(
                max(upper_p(e, c, *x), 2 * upper_p(score, s, *x), upper_p(score, e, c, *x))
                for x in ([], [held], [amplitude], [held, amplitude])
            )
            for c, s, e in zip(copies.T, scaled.T, expression.T, strict=True)
        ]
    )
    chain = Chain(*map(standardize, (copies, scaled, expression, score[:, None])))
    found = measure_chains(chain, [np.empty((60, 0)), held], amplitude, best=0)
    assert 4 <= len(found) < 40
    assert found.gene.tolist() == np.flatnonzero(expected < 0.05).tolist()
    np.testing.assert_allclose(found.p, expected[found.gene], rtol=1e-3)


def test_the_fdr_counts_every_gene_that_was_tested():
    expression, copies = cohort(np.random.default_rng(2))
    found = drivers(expression, copies, expression[DRIVER])
    every_p = np.append(found.p, np.ones(len(LOCATIONS) - len(found)))
    passing = (found.fdr < 0.05).to_numpy()
    assert passing.sum() > 1
    expected = false_discovery_control(every_p)[: len(found)]
    np.testing.assert_allclose(found.fdr[passing], expected[passing])


def test_bands_run_along_the_genome():
    _, copies = cohort(np.random.default_rng(3))
    scores = standardize(copies[["10p21-0"]].to_numpy())
    bands = band_correlations(genome_of(copies, LOCATIONS), scores, None)
    names = (bands.chromosome + bands.band).tolist()
    assert names[:7] == ["1p21", "1p12", "1p11", "1q11", "1q12", "1q21", "2p21"]
    assert {name for name, r in zip(names, bands.r, strict=True) if r > 0.8} == {
        *("10p21", "10p12", "10p11")
    }
