import numpy as np
import pytest
from tiny import CLINICAL, DAYS, IDS, cohort

STAGES = np.resize(["Stage I", "Stage IB1", "Stage II", "Stage IV", "Stage IVA"], 40)


def kept(column, values, where):
    found = cohort(CLINICAL.assign(**{column: values}), where=where, screen="variance")
    return {values[IDS.index(sample)] for sample in found.expression.index}


@pytest.mark.parametrize(
    ("column", "values", "samples", "terms"),
    [
        ("therapy", ["None", "Chemo", "Radio"], 40, 2),
        ("ER", ["+", "-"], 40, 1),
        ("dose", [1.5, "None", 2, 4, "-"], 24, 1),
        ("composite_score", [1, 2, 3, 4], 40, 1),
        ("site_purity", [0.1, 0.2, 0.3, 0.4], 40, 1),
        ("tissueSite", [1, 2, 3, 4], 40, 3),
        ("seqbatch", [1.0, 2.0, 3.0, 4.0], 40, 3),
    ],
)
def test_numbers_or_categories(column, values, samples, terms):
    table = CLINICAL.assign(**{column: np.resize(np.array(values, object), 40)})
    assert cohort(table, covariates=column).covariates.shape == (samples, terms)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("stage!=Stage IV", {"Stage I", "Stage IB1", "Stage II"}),
        ("stage!=4", {"Stage I", "Stage IB1", "Stage II"}),
        ("stage=I", {"Stage I", "Stage IB1"}),
        ("stage=stage ib|IVA", {"Stage IB1", "Stage IVA"}),
    ],
)
def test_stage_includes_its_substages(where, expected):
    assert kept("ajcc_pathologic_stage", STAGES, where) == expected


def test_t_category_includes_its_subcategories():
    assert kept("pT", ["T1a", "T2", "T4", "T4b"] * 10, "pT!=T4") == {"T1a", "T2"}


def test_whole_numbers_saved_as_floats():
    assert kept("grade", np.resize([1.0, 2.0, np.nan], 40), "grade=2") == {2}


@pytest.mark.parametrize(("heading", "unit"), [("Age at Diagnosis", 1), ("age_at_diagnosis", 366)])
def test_age_is_in_years(heading, unit):
    ages = np.arange(30, 70) * unit
    assert kept(heading, ages, "age>=50") == set(ages[20:])


def test_exact_heading_wins():
    table = CLINICAL.assign(**{"CD8-": DAYS[::-1], "CD8+": DAYS})
    assert cohort(table, covariates="CD8+").covariates[:, 0].tolist() == DAYS.tolist()
