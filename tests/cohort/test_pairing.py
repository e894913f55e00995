"""All cohorts here are simulated, except where a test takes `real_data`."""

import numpy as np
import pandas as pd
import pytest

from ancut_tcga.cohort.pairing import PairingAccount, check_pairing
from ancut_tcga.cohort.transform import prepare_expression
from ancut_tcga.numeric import threads
from support import LOCAL_GO, merged


def tumours(samples=80, genes=1200, seed=0):
    """Copy number in 60 segments, and expression that follows it and three programmes."""
    rng = np.random.default_rng(seed)
    copies = rng.normal(size=(samples, 60))[:, np.arange(genes) % 60]
    programmes = rng.normal(size=(samples, 3)) @ rng.normal(0, 0.5, (3, genes))
    expression = 0.4 * copies + programmes + rng.normal(size=copies.shape)
    return [pd.DataFrame(x).add_prefix("G").add_prefix("S", axis=0) for x in (expression, copies)]


def swapped(table, first, second):
    return table.rename({first: second, second: first}).loc[table.index]


def pairs(account):
    return {(each.copy_number_of, each.expression_of) for each in account.mismatches}


@pytest.mark.parametrize("seed", range(3))
def test_a_sound_cohort_follows_its_copy_number_and_nobody_is_named(seed):
    expression, copies = tumours(seed=seed)
    account = check_pairing(expression, copies)
    assert account.median_r == pytest.approx(expression.corrwith(copies).median(), abs=0.005)
    assert (account.follows, account.genes, account.mismatches) == (True, 1200, [])


@pytest.mark.parametrize("samples", [40, 700])
@pytest.mark.parametrize("discrete", [False, True])
def test_two_swapped_labels_are_named(samples, discrete):
    expression, copies = tumours(samples)
    copies = copies.round().clip(-2, 2) if discrete else copies
    copies.iloc[::5, ::7], copies["other"] = np.nan, 1.0
    account = check_pairing(expression, swapped(copies, "S3", "S31"))
    assert account.follows
    assert pairs(account) == {("S3", "S31"), ("S31", "S3")}
    assert PairingAccount.model_validate_json(account.model_dump_json()) == account


def test_labels_that_are_off_by_one_are_traced():
    expression, copies = tumours()
    account = check_pairing(expression, pd.DataFrame(np.roll(copies, 1, axis=0), *copies.axes))
    assert not account.follows
    assert len(account.mismatches) > 60
    assert pairs(account) <= {(f"S{(i + 1) % 80}", f"S{i}") for i in range(80)}


def test_copy_number_of_other_patients_names_nobody():
    account = check_pairing(tumours()[0], tumours(seed=1)[1])
    assert (account.follows, account.mismatches) == (False, [])


def test_flat_genomes_are_not_named():
    expression, copies = tumours()
    expression.iloc[::3] -= 0.4 * copies.iloc[::3]
    copies.iloc[::3] = 0
    account = check_pairing(expression, copies)
    assert (account.follows, account.mismatches) == (True, [])


def test_a_panel_is_judged_only_as_a_whole():
    expression, copies = tumours(genes=130)
    account = check_pairing(expression, copies)
    assert (account.follows, account.mismatches) == (True, None)
    assert not check_pairing(expression, copies[::-1].set_axis(copies.index)).follows


def test_too_few_varying_genes_say_nothing():
    expression, copies = tumours()
    for useless in (copies.iloc[:, :19], copies.add_prefix("x"), copies * 0 + 0.1, copies * np.nan):
        assert check_pairing(expression, useless) is None


def test_neither_order_nor_cores_matter(monkeypatch):
    expression, copies = tumours(320, 2600)
    copies = swapped(copies, "S3", "S31")
    expected = check_pairing(expression, copies)
    monkeypatch.setattr(threads, "_cores", lambda: 1)
    assert check_pairing(expression.iloc[::-1, ::-1], copies.iloc[::-1]) == expected


@pytest.mark.slow
def test_swaps_in_real_melanoma_are_named(real_data):
    cohort = merged(
        cohort=str(real_data / "cohorts/skcm_genome.tar.gz"),
        hgnc_file=str(real_data / "mirror/hgnc/hgnc_complete_set.txt"),
        go_folder=LOCAL_GO["go_folder"],
    )
    expression = prepare_expression(cohort.expression, "ranks").values
    copies = cohort.regulators["cna"]
    assert len(check_pairing(expression, copies).named) <= 5
    for pair in np.random.default_rng(0).choice(copies.index, (5, 2), replace=False):
        assert set(pair) <= set(check_pairing(expression, swapped(copies, *pair)).named)
