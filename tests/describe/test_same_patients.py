import numpy as np
import pandas as pd
import pytest

from ancut_tcga.describe.same_patients import Patients, find_same_patients

LOADINGS = np.random.default_rng(0).normal(size=(3, 400))


def tumours(seed, n=60):
    """Simulated, with programmes so strong that two strangers can correlate at 0.9."""
    rng = np.random.default_rng(seed)
    return 2 * rng.normal(size=(n, 3)) @ LOADINGS + rng.normal(size=(n, 400))


def patients(values, pattern="S{}", ids=None):
    samples = [pattern.format(1000 + at) for at in range(len(values))]
    return Patients(pd.DataFrame(values, samples), pd.Series(ids or samples))


ORIGINAL = tumours(1)


@pytest.mark.parametrize("seed", range(2, 8))
def test_renamed_patients_are_found_on_another_platform_and_strangers_are_not(seed):
    again = ORIGINAL[:15] + np.random.default_rng(seed).normal(0, 0.6, (15, 400))
    found = find_same_patients(
        patients(np.vstack([again, tumours(seed)]), "X-{}"), patients(ORIGINAL)
    )
    assert found.table.same_as.to_dict() == {f"X-{x}": f"S{x}" for x in range(1000, 1015)}
    assert set(found.table.found_by) == {"expression"}
    assert not found.by_id_alone


@pytest.mark.parametrize("pattern", ["S{}", "{}"])
def test_ids_that_merely_collide_are_other_people(pattern):
    found = find_same_patients(patients(tumours(2), pattern), patients(ORIGINAL, pattern))
    assert (len(found.table), found.namesakes) == (0, 60)


def test_a_few_true_repeats_do_not_vouch_for_colliding_ids():
    mixed = np.vstack([ORIGINAL[:5], tumours(2)[5:]])
    found = find_same_patients(patients(mixed), patients(ORIGINAL))
    assert (len(found.table), found.namesakes) == (5, 55)


def test_second_biopsies_go_by_their_patients_id_in_any_spelling():
    second = 0.2 * ORIGINAL + tumours(2)
    new = patients(second, "post{}", [f"pt_{at}" for at in range(60)])
    found = find_same_patients(new, patients(ORIGINAL, ids=[f"PT-{at}" for at in range(60)]))
    assert found.table.found_by.tolist() == ["id"] * 60


def test_barcodes_are_believed_whatever_the_expression():
    new = patients(tumours(2), "tcga.zz.{}.06A")
    assert len(find_same_patients(new, patients(ORIGINAL, "TCGA-ZZ-{}-01")).table) == 60


def test_ids_are_believed_where_the_genes_are_too_few_to_tell():
    found = find_same_patients(patients(tumours(2)[:, :4]), patients(ORIGINAL))
    assert (len(found.table), found.by_id_alone) == (60, True)
