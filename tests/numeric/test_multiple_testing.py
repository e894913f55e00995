from fractions import Fraction
from math import comb

import numpy as np
import pytest
from scipy.stats import hypergeom
from statsmodels.stats.multitest import fdrcorrection

from ancut_tcga.numeric.multiple_testing import benjamini_hochberg, overlap_p


def test_every_overlap_in_a_small_population_has_its_exact_chance():
    for population in range(9):
        overlap, marked = np.indices((population + 2, population + 1)).reshape(2, -1)
        for drawn in range(population + 1):
            ways = [
                sum(comb(m, k) * comb(population - m, drawn - k) for k in range(least, drawn + 1))
                for least, m in zip(overlap, marked, strict=True)
            ]
            exact = [float(Fraction(x, comb(population, drawn))) for x in ways]
            assert overlap_p(overlap, population, marked, drawn) == pytest.approx(exact, 1e-12, 0)


@pytest.mark.parametrize(("population", "drawn"), [(400, 250), (20_000, 15), (60_000, 9000)])
def test_overlap_p_is_scipys_far_into_the_tail(population, drawn):
    rng = np.random.default_rng(population)
    marked = np.geomspace(1, population, 300).astype(int)
    overlap = (np.minimum(marked, drawn) * rng.random(300) ** 0.5).round()
    expected = hypergeom.sf(overlap - 1, population, marked, drawn)
    assert expected.min() < 1e-20
    assert overlap_p(overlap, population, marked, drawn) == pytest.approx(expected, 1e-8, 1e-290)


@pytest.mark.parametrize("seed", range(5))
def test_fdr_is_statsmodels_with_ties_and_untested_genes(seed):
    rng = np.random.default_rng(seed)
    p = (rng.random(500) ** 4).round(3)
    p[rng.random(500) < 0.2] = np.nan
    fdr, tested = benjamini_hochberg(p), ~np.isnan(p)
    assert fdr[tested] == pytest.approx(fdrcorrection(p[tested])[1], 1e-12, 0)
    assert np.isnan(fdr[~tested]).all()


def test_nothing_to_test():
    nothing = np.empty(0, int)
    assert overlap_p(nothing, 10, nothing, 3).shape == benjamini_hochberg(np.empty(0)).shape == (0,)
    assert np.isnan(benjamini_hochberg(np.full(3, np.nan))).all()
