"""All cohorts here are simulated, except where a test takes `real_data`."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import gmean
from sklearn.linear_model import RidgeCV

from ancut_tcga.cohort.depth import DepthAccount, level_depth
from ancut_tcga.cohort.levels import _PENALTIES, _unpredicted, measure_levels
from ancut_tcga.errors import InputError
from support import LOCAL_GO, merged, small_cohort


def abundance(genes, seed=0, samples=60):
    """Normalized expression, with three programmes that raise some genes and lower others."""
    rng = np.random.default_rng(seed)
    programmes = rng.normal(size=(samples, 3)) @ rng.normal(0.1, 0.3, (3, genes))
    logs = rng.normal(8, 2, genes) + programmes + rng.normal(0, 0.6, (samples, genes))
    return pd.DataFrame(2**logs).add_prefix("G").add_prefix("S", axis=0)


def read_counts(genes, seed=0):
    rng, truth = np.random.default_rng(seed + 100), abundance(genes, seed)
    depth = 2 ** rng.normal(0, 0.5, (len(truth), 1))
    return pd.DataFrame(rng.poisson(truth * depth).astype(float), *truth.axes)


def with_fractions(counts, share):
    rng = np.random.default_rng(0)
    return counts + (rng.random(counts.shape) < share) * rng.random(counts.shape)


def median_ratio_scaled(counts):
    full = counts.loc[:, (counts > 0).all()]
    return counts.div((full / gmean(full)).median(axis=1), axis=0)


def assert_untouched(values):
    levelled = level_depth(values, "auto")
    assert levelled.values is values
    assert not levelled.account.scaled


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("genes", "share"), [(101, 0), (101, 0.001), (101, 0.5), (2001, 0), (2001, 0.5), (2001, 1)]
)
def test_whole_and_estimated_counts_are_scaled_by_the_median_ratio(genes, share, seed):
    counts = with_fractions(read_counts(genes, seed) + 1, share)
    levelled = level_depth(counts, "auto")
    pd.testing.assert_frame_equal(levelled.values, median_ratio_scaled(counts))
    assert DepthAccount.model_validate_json(levelled.account.model_dump_json()) == levelled.account


@pytest.mark.parametrize("genes", [130, 2000])
@pytest.mark.parametrize(
    ("base", "offset", "decimals"), [(2, 1, 4), (2, 1, 2), (np.e, 1, 6), (10, 1, 4), (2, 0.5, 9)]
)
def test_logged_counts_come_back_as_the_logs_of_scaled_counts(genes, base, offset, decimals):
    counts = read_counts(genes)
    counts.iloc[::7, ::5], counts.iloc[1::9, 1::4] = 0, np.nan
    levelled = level_depth((np.log(counts + offset) / np.log(base)).round(decimals), "auto")
    expected = np.log(level_depth(counts, "auto").values + offset) / np.log(base)
    assert levelled.account.log_base == base
    np.testing.assert_allclose(levelled.values, expected, atol=3 * 10.0**-decimals)
    assert levelled.values.iloc[::7, 0].nunique() == 1  # zeros stay tied


def test_a_stray_negative_value_does_not_hide_the_depth():
    counts = read_counts(130)
    counts.iloc[0, 0] = -1
    assert level_depth(counts, "auto").account.scaled


def per_million(values):
    return values.div(values.sum(axis=1), axis=0) * 1e6


NORMALIZATIONS = {
    "none needed": lambda counts: abundance(counts.shape[1]),
    "per million": per_million,
    "upper quartile": lambda counts: counts.div(counts.quantile(0.75, axis=1), axis=0) * 1000,
    "median ratio": median_ratio_scaled,
    "quantile": lambda counts: 2 ** (8 + 6 * counts.rank(axis=1, pct=True)),
}


@pytest.mark.parametrize("name", NORMALIZATIONS)
@pytest.mark.parametrize("genes", [130, 2000])
def test_normalized_values_stay_whether_rounded_logged_or_standardized(name, genes):
    values = NORMALIZATIONS[name](read_counts(2000)).iloc[:, :genes]
    logs = np.log2(values + 1)
    for form in (values, values.round(), logs, logs.round(2), (logs - logs.mean()) / logs.std()):
        assert_untouched(form)


def test_a_panel_whose_level_is_biology_stays():
    rng = np.random.default_rng(0)
    infiltration = rng.normal(size=(80, 1)) * rng.uniform(0, 2, 100)
    panel = pd.DataFrame(2 ** (9 + infiltration + rng.normal(0, 0.6, (80, 100))))
    assert level_depth(panel, "auto").account.levels.spread > 0.8
    assert_untouched(panel)


def test_the_demo_noise_and_shuffled_genes_stay():
    rng, demo = np.random.default_rng(0), small_cohort().expression.T
    for values in (demo, rng.permuted(demo, axis=0), rng.normal(8, 1, (20, 40)), np.ones((20, 40))):
        assert_untouched(pd.DataFrame(values))


@pytest.mark.parametrize(("logged", "choice"), [(False, "counts"), (True, "log-counts")])
def test_an_open_panel_is_asked_about_and_each_answer_works(logged, choice):
    counts = with_fractions(read_counts(101) + 1, 1)
    written = (lambda x: np.log2(x + 1)) if logged else (lambda x: x)
    panel = written(counts)
    with pytest.raises(InputError, match=f"--expression-scale {choice} .* normalized"):
        level_depth(panel, "auto")
    expected = written(median_ratio_scaled(counts))
    np.testing.assert_allclose(level_depth(panel, choice).values, expected, atol=1e-4)
    assert level_depth(panel, "normalized").values is panel


@pytest.mark.parametrize(
    ("change", "scale", "cause"),
    [
        (lambda x: x - 5, "counts", "negative"),
        (np.log1p, "counts", "Try --expression-scale log-counts"),
        (lambda x: x, "log-counts", "too large for a log"),
        (lambda x: (x - x.mean()) / x.std(), "log-counts", "negative"),
        (lambda x: x.mul(x.index != "S7", axis=0), "auto", "'S7' has almost no reads"),
        (lambda x: x.where(x > x.median(), 0), "auto", "too few genes are above zero"),
        (lambda x: x.where(x > x.median(), 0), "counts", "no gene has reads in 80%"),
    ],
)
def test_what_cannot_be_done_is_refused(change, scale, cause):
    with pytest.raises(InputError, match=cause):
        level_depth(change(read_counts(130)), scale)


def test_the_order_of_genes_and_samples_does_not_matter():
    counts = pd.concat([read_counts(1600, seed) for seed in range(4)], ignore_index=True)
    shuffled = counts.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=1)
    first, second = level_depth(counts, "counts"), level_depth(shuffled, "counts")
    assert first.account == second.account
    pd.testing.assert_frame_equal(first.values, second.values, check_like=True, rtol=1e-12)


@pytest.mark.parametrize("depth", [0, 0.3, 0.8])
def test_the_planted_depth_is_measured(depth):
    planted = np.random.default_rng(5).normal(0, depth, (60, 1))
    levels = measure_levels(abundance(800).to_numpy() * 2**planted)
    assert levels.depth == pytest.approx(planted.std(), abs=0.07)


def test_the_leave_one_out_error_matches_scikit_learn():
    rng = np.random.default_rng(0)
    ratios = rng.normal(size=(30, 50)) + rng.normal(size=(30, 1))
    level = ratios[:, :9].mean(axis=1) + rng.normal(0, 0.3, 30)
    expected = -RidgeCV(_PENALTIES * 50).fit(ratios, level).best_score_
    assert _unpredicted(level, ratios) == pytest.approx(expected)


def test_real_panels(real_data):
    def read(case):
        return pd.read_csv(real_data / "inputs" / case / "expr.tsv", sep="\t", index_col=0).T

    assert_untouched(read("row-numbers/clean"))
    assert level_depth(read("featurecounts/clean"), "auto").account.scaled
    clean = level_depth(read("one-fractional-count/clean"), "auto").values
    fractional = level_depth(read("one-fractional-count"), "auto").values
    logged = level_depth(read("xena-log2-counts"), "auto").values
    np.testing.assert_allclose(fractional, clean, rtol=1e-3)
    np.testing.assert_allclose(2**logged - 1, clean, rtol=1e-3)


@pytest.mark.slow
def test_real_melanoma_stays_until_it_is_given_a_depth(real_data):
    cohort = str(real_data / "cohorts/skcm_genome.tar.gz")
    hgnc = str(real_data / "mirror/hgnc/hgnc_complete_set.txt")
    values = merged(cohort=cohort, hgnc_file=hgnc, go_folder=LOCAL_GO["go_folder"]).expression
    for form in (values, values.round(), np.log2(values + 1), per_million(values).round()):
        assert_untouched(form)
    counts = values * 2 ** np.random.default_rng(0).normal(0, 0.4, (len(values), 1))
    assert level_depth(counts, "auto").account.scaled
    assert level_depth(np.log2(counts + 1), "auto").account.scaled
