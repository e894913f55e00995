"""The clinical columns that the clusters are tested against. No sample is left out for them."""

import logging
import re
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from .. import limits
from ..errors import InputError
from ..settings import Settings
from ..study.accounts import SurvivalAccount
from ..study.cells import simplified, words_of
from ..study.clinical import Clinical
from ..study.sample_types import TUMOUR
from .attributes import read_attributes
from .merge import Cohort
from .survival import check_events, read_usable_survival
from .survival_columns import SurvivalChoice

_SAMPLE_TYPE = "sample type"
USUAL_TRAITS = ("age", "sex", "stage", _SAMPLE_TYPE, "purity")
MIN_PATIENTS = 10
MIN_PER_CATEGORY = 5
_MAX_CATEGORIES = 60
_ORDERED_NAMES = {"STAGE", "GRADE", "CLARK"}
_STEP = re.compile(
    r"(?P<scale>STAGE|GRADE|LEVEL|G|(?:Y?[PC])?[TNM])?[\s_]*(?P<step>IV|V|I{1,3}|[0-5])"
    r"\s?(?:[A-E]\d?|MI)?(?:,? NOS|\s?\(.*\))?"
)
_ROMAN = {"I": 1, "II": 2, "III": 3, "IV": 4, "V": 5}
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trait:
    name: str
    column: str  # empty if the samples' types came from elsewhere
    kind: Literal["number", "ordered", "category"]
    values: pd.Series  # as shown, by sample; NaN where unknown
    numbers: pd.Series | None  # None for a category


@dataclass(frozen=True)
class Outcome:
    survival: pd.DataFrame  # time, event and entry, of the samples that have them
    account: SurvivalAccount


@dataclass(frozen=True)
class Traits:
    columns: list[Trait]
    outcome: Outcome | None  # None if survival chose the genes, as its test would be circular


def read_traits(clinical: Clinical, cohort: Cohort, settings: Settings) -> Traits:
    """A named trait must be usable. The usual ones are taken where they are."""
    named, samples = settings.named_traits, cohort.used
    if named == []:
        return Traits([], None)
    if named and len(named) > limits.TRAITS:
        raise InputError(f"{len(named):,} traits are over the limit of {limits.TRAITS}.")
    columns = {}
    for name in named or USUAL_TRAITS:
        try:
            trait = _read_trait(clinical, samples, name.strip())
            columns[trait.column] = trait
        except InputError as error:
            if named:
                raise
            if clinical.find(name):
                log.info("The trait %s is not tested. %s", name, error)
    outcome = None
    if cohort.survival is None and clinical.tables:
        try:
            survival, account = read_usable_survival(clinical, samples, SurvivalChoice.of(settings))
            check_events(survival, account)
            outcome = Outcome(survival, account)
        except InputError as error:
            log.info("The clusters get no hazard ratios. %s", str(error).splitlines()[0])
    return Traits(list(columns.values()), outcome)


def _read_trait(clinical: Clinical, samples: pd.DataFrame, name: str) -> Trait:
    types = samples.type.where(~samples.type.isin(["", TUMOUR]))
    if simplified(name) == simplified(_SAMPLE_TYPE) and types.notna().any():
        column, values = "", types
    else:
        column, values = clinical.require(name), read_attributes(clinical, samples, [name])[name]
    values = values.set_axis(samples["sample"])
    is_number = values.dtype == float
    text = values.map(lambda x: f"{x:g}", na_action="ignore") if is_number else values
    if (steps := _steps(text, words_of(name) + words_of(column))) is not None:
        trait = Trait(name, column, "ordered", text.where(steps.notna()), steps)
    elif is_number and values.nunique() > 2:
        trait = Trait(name, column, "number", text, values)
    else:
        common = text.map(text.value_counts()) >= MIN_PER_CATEGORY
        trait = Trait(name, column, "category", text.where(common), None)
    _check_testable(trait)
    return trait


def _steps(text: pd.Series, name_words: list[str]) -> pd.Series | None:
    """Stage IIB is step 2, and so are T2a and G2. None unless the values are such a scale."""
    matches = text.dropna().map(lambda value: _STEP.fullmatch(value.upper())).dropna()
    if len(matches) <= text.count() / 2:
        return None
    letters = {(match["scale"] or "")[-1:] for match in matches}
    # Bare numerals may as well number subtypes or batches.
    is_scale = len(letters - {""}) == 1 or (letters == {""} and _ORDERED_NAMES & set(name_words))
    if not is_scale:
        return None
    steps = matches.map(lambda match: float(_ROMAN.get(match["step"]) or match["step"]))
    return steps.astype(float).reindex(text.index)


def _check_testable(trait: Trait) -> None:
    known = (trait.values if trait.numbers is None else trait.numbers).dropna()
    if trait.kind == "category" and known.nunique() < 2:
        raise InputError(
            f"{trait.name} needs two values with {MIN_PER_CATEGORY} patients each to be a trait."
        )
    if trait.kind == "category" and known.nunique() > _MAX_CATEGORIES:
        raise InputError(f"{trait.name} has {known.nunique()} categories, too many for a trait.")
    if len(known) < MIN_PATIENTS:
        raise InputError(
            f"Only {len(known)} patients have a value for {trait.name}, and a trait needs "
            f"{MIN_PATIENTS}."
        )
    if known.nunique() < 2:
        raise InputError(f"Every patient has the same {trait.name}, so it cannot be a trait.")
