import numpy as np
import pandas as pd
import pytest
from tiny import CLINICAL, SYMBOLS, saved

from ancut_tcga import InputError, Settings, analyze, limits
from ancut_tcga.cohort.merge import Criteria, merge
from ancut_tcga.cohort.traits import Trait, Traits, read_traits
from ancut_tcga.describe.traits import trait_effects
from ancut_tcga.numeric.columns import standardize
from ancut_tcga.screen.direction import martingale_residuals
from support import FROZEN, QUICK, own_files, small_cohort, study_of


def read(clinical, **settings):
    values = saved(clinical, **{"screen": "variance"} | settings)
    study, chosen = study_of(**values), Settings().changed(**values).resolved()
    return read_traits(study.clinical, merge(study, Criteria.of(chosen)), chosen)


def trait(name, values):
    (found,) = read(CLINICAL.assign(**{name: np.resize(values, 40)}), traits=[name]).columns
    return found


def test_effects_and_hazard_ratios_match_r():
    data, columns, expected = (
        pd.read_csv(FROZEN / "r" / f"{name}.tsv", sep="\t")
        for name in ("cox_input", "traits_input", "traits_answers")
    )
    ids = [f"P{row:02}" for row in range(len(data))]
    clinical = columns.join(data[["time", "event", "entry"]]).assign(patient=ids)
    values = np.random.default_rng(0).normal(8, 1, (len(SYMBOLS), len(ids)))
    expression = pd.DataFrame(values, pd.Index(SYMBOLS, name="gene"), ids)
    settings = {"regulators": "none", "traits": list(columns), "entry_column": "entry"}
    traits = read(clinical, expression=expression, **settings)
    scores = pd.DataFrame(standardize(data[["g1"]].to_numpy()), ids)
    found = trait_effects(traits, scores, [np.empty((len(ids), 0))])
    assert found.kind.tolist() == ["ordered", "category", "category", "number", "survival"]
    assert found.level[1:3].tolist() == ["ARM", "LEG"]
    assert found.samples[3] == columns.depth.count()
    np.testing.assert_allclose(found[expected.columns], expected, rtol=1e-5)
    ratios = found[["hazard_ratio", "hazard_low", "hazard_high"]].iloc[-1]
    np.testing.assert_allclose(ratios, np.exp(expected.iloc[-1, :3]), rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "values", "steps"),
    [
        ("stage", ["Stage IA", "stage iib", "Stage IV", "Stage X"], [1, 2, 4, np.nan]),
        ("AJCC_TUMOR_STAGE", ["Stage 0", "Stage IIIC", "Stage I", "I/II NOS"], [0, 3, 1, np.nan]),
        ("pT", ["T1a", "pT2", "T4b", "TX"], [1, 2, 4, np.nan]),
        ("nodes", ["N0 (i-)", "N1mi", "N2", "N3"], [0, 1, 2, 3]),
        ("histology", ["G1", "G2", "G3", "GX"], [1, 2, 3, np.nan]),
        ("CLARK_LEVEL", ["II", "III", "IV", "V"], [2, 3, 4, 5]),
        ("grade", [1, 2, 3, 3], [1, 2, 3, 3]),
    ],
)
def test_stages_are_ordered(name, values, steps):
    found = trait(name, values)
    assert found.kind == "ordered"
    np.testing.assert_array_equal(found.numbers[:4], steps)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("subtype", ["I", "II", "III"], "category"),
        ("smoker", [0, 1], "category"),
        ("batch", [1, 2, 3], "category"),
        ("dose", [1, 2, 3], "number"),
    ],
)
def test_other_columns_are_not_ordered(name, values, kind):
    assert trait(name, values).kind == kind


def test_a_rare_category_is_left_out():
    found = trait("site", ["arm"] * 18 + ["leg"] * 18 + ["ear"] * 4)
    assert found.values.value_counts().to_dict() == {"ARM": 18, "LEG": 18}


def test_the_usual_traits_are_taken_where_they_can_be():
    clinical = CLINICAL.assign(
        Gender="female", age_at_index=range(30, 70), sample_type=["Primary", "Metastasis"] * 20
    )
    traits = read(clinical)
    found = [(x.name, x.column) for x in traits.columns]
    assert found == [("age", "age_at_index"), ("sample type", "")]
    assert traits.outcome.survival.event.sum() == 20
    assert read(clinical, screen="cox").outcome is None
    assert read(clinical, traits="None") == Traits([], None)


@pytest.mark.parametrize(
    "clinical",
    [
        CLINICAL.drop(columns="event"),
        CLINICAL.assign(event=[1] * 9 + [0] * 31),
        CLINICAL.assign(days=CLINICAL.days.where(CLINICAL.event == 1)),
    ],
    ids=["no status", "few events", "only the dead have a time"],
)
def test_unusable_survival_gives_no_hazard_ratio_and_no_error(clinical):
    assert read(clinical).outcome is None


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["a"] * 40, "needs two values"),
        ([1.5, 2.5, 3.5] + [None] * 37, "Only 3 patients"),
        (["T1a", "T1b"] * 20, "the same x"),
    ],
)
def test_a_named_trait_must_be_usable(values, message):
    with pytest.raises(InputError, match=message):
        trait("x", np.array(values, object))


def test_unknown_and_too_many_traits_are_refused():
    with pytest.raises(InputError, match="Did you mean days"):
        read(CLINICAL, traits="dayz")
    with pytest.raises(InputError, match="over the limit"):
        read(CLINICAL, traits=["days"] * (limits.TRAITS + 1))


def null_p(rng, real_programme):
    """A prognostic trait and a score that is independent of it: p plain, adjusted, and both."""
    age, activity = rng.standard_normal((2, 400))
    time = rng.exponential(np.exp(-age - real_programme * activity))
    direction = martingale_residuals(time, np.ones(400), np.zeros(400))
    genes = rng.standard_normal((400, 300))
    score = activity if real_programme else genes[:, np.argsort(direction @ genes)[:30]].sum(axis=1)
    traits = Traits([Trait("age", "age", "number", pd.Series(age), pd.Series(age))], None)
    models = [np.empty((400, 0)), direction[:, None]]
    choices = models[:1], models[1:], models
    return [trait_effects(traits, pd.DataFrame(score), held).p[0] for held in choices]


@pytest.mark.parametrize(("real_programme", "fooled"), [(False, 0), (True, 1)])
def test_a_trait_is_not_found_merely_because_it_predicts_survival(real_programme, fooled):
    rng = np.random.default_rng(0)
    rates = (np.array([null_p(rng, real_programme) for _ in range(30)]) < 0.05).mean(axis=0)
    assert rates[fooled] > 0.8
    assert rates[2] <= 0.1


@pytest.mark.slow
def test_a_run_finds_a_planted_trait_and_skips_a_removed_one(tmp_path):
    scores = analyze(**own_files(tmp_path), **QUICK).tables["scores"]
    by_patient = scores.set_index(scores["sample"].str[:12]).cluster_2
    patients = small_cohort().patients
    noise = np.random.default_rng(0).standard_normal(len(patients))
    clinical = patients.assign(DEPTH=patients.PATIENT_ID.map(by_patient) + noise)
    files = own_files(tmp_path, clinical=clinical)
    found = analyze(**files, **QUICK, traits=["DEPTH", "AGE"]).tables["traits"]
    assert found.loc[found.p.idxmin(), ["cluster", "trait"]].tolist() == [2, "DEPTH"]
    assert found.trait.tolist() == ["DEPTH", "AGE"] * 4
    removed = analyze(**files, **QUICK, regress_out="SEX")
    assert set(removed.tables["traits"].trait) == {"age"}
