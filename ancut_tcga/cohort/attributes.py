"""Clinical attributes put to use: as filters, and as columns of a model."""

import operator
import re
from collections import defaultdict
from typing import Literal

import numpy as np
import pandas as pd

from ..errors import InputError
from ..study.accounts import AttributeAccount
from ..study.cells import MISSING, field_name, is_numeral, simplified, words_of
from ..study.clinical import Clinical, ClinicalTable, as_text

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_MAX_LEVELS = 60
_MAX_CODE = 20
_OLDEST = 150  # years
_STAGE = re.compile(r"(?:STAGE[\s_]*)?(IV|I{1,3}|[0-4]|[PC]?[TNM][0-4])\s?([A-D]\d?)?(?:,? NOS)?")
_ROMAN = {"1": "I", "2": "II", "3": "III", "4": "IV"}
# The Firehose study's column for this is not documented, so each plausible one is tried in turn.
_COLORECTAL_COLUMNS = (
    *("CANCER_TYPE_ACRONYM", "PROJECT_ID", "DISEASE_CODE", "HISTOLOGICAL_DIAGNOSIS"),
    *("SITE_OF_TUMOR_TISSUE", "TUMOR_TISSUE_SITE", "ONCOTREE_CODE", "CANCER_TYPE_DETAILED"),
)
_COLORECTAL_WORDS = {"COAD": r"\b(?:COAD|COLON)\b", "READ": r"\b(?:READ|RECTUM|RECTAL)\b"}


def failed_filters(
    clinical: Clinical, samples: pd.DataFrame, filters: list[str]
) -> dict[str, pd.Series]:
    """Per filter, the samples that fail it. Missing values fail; a column's equalities add up."""
    wanted: dict[tuple[str, str], list[str]] = defaultdict(list)
    for text in filters:
        if not (parts := re.fullmatch(r"\s*(.+?)\s*(>=|<=|!=|==?|>|<)\s*(.+?)\s*", text)):
            raise InputError(f"Cannot read the filter {text!r}. Write RACE=WHITE or AGE>=50.")
        column, sign = clinical.require(parts[1]), parts[2].replace("==", "=")
        wanted[column, sign] += [value.strip().upper() for value in parts[3].split("|")]
    return {
        f"fails the filter {column}{sign}{'|'.join(values)}": ~_passes(
            clinical, samples, column, sign, values
        )
        for (column, sign), values in wanted.items()
    }


def _passes(
    clinical: Clinical, samples: pd.DataFrame, column: str, sign: str, values: list[str]
) -> pd.Series:
    if sign in _COMPARISONS:
        try:
            (bound,) = map(float, values)
        except ValueError:
            raise InputError(f"The filter {column}{sign} needs one number, not {values}.") from None
        return _COMPARISONS[sign](_numbers(clinical, samples, column), bound)
    found = clinical.lookup(column, samples)
    levels = sorted(found.dropna().unique())
    stages = "STAGE" in simplified(column) or any(
        re.match(r"STAGE|[PC]?T\d[A-D]$", x) for x in levels
    )
    matching = []
    for value in values:
        plain = re.sub(r"^(\d+)\.0$", r"\1", value)
        fitting = [x for x in levels if x == plain or (stages and _is_within_stage(x, plain))]
        if not fitting:
            shown = ", ".join(levels[:8]) or "none"
            raise InputError(f"No sample has {column} = {value}. Its values include: {shown}.")
        matching += fitting
    return found.isin(matching) if sign == "=" else found.notna() & ~found.isin(matching)


def _is_within_stage(level: str, wanted: str) -> bool:
    """Stage IVA is within IV, and IB1 within IB; but II is not within I."""
    own, other = _STAGE.fullmatch(level), _STAGE.fullmatch(wanted)
    if not own or not other:
        return False
    return _main_stage(own) == _main_stage(other) and (own[2] or "").startswith(other[2] or "")


def _main_stage(stage: re.Match[str]) -> str:
    return _ROMAN.get(stage[1], stage[1])


def _numbers(clinical: Clinical, samples: pd.DataFrame, column: str) -> pd.Series:
    values = clinical.lookup(column, samples, ClinicalTable.numbers).astype(float)
    # GDC gives this one in days.
    in_days = field_name(column) == "AGEATDIAGNOSIS" and (values > _OLDEST).any()
    return values / 365.25 if in_days and column == clinical.find("age") else values


def colorectal_codes(clinical: Clinical, samples: pd.DataFrame, study: str) -> pd.Series:
    """COAD or READ for each sample of the study that holds both; NaN where nothing tells."""
    codes = pd.Series(np.nan, samples.index, dtype=object)
    for column in filter(None, map(clinical.find, _COLORECTAL_COLUMNS)):
        text = clinical.lookup(column, samples).fillna("").astype(str)
        colon, rectum = (text.str.contains(words) for words in _COLORECTAL_WORDS.values())
        codes = codes.mask(codes.isna() & (colon != rectum), np.where(colon, "COAD", "READ"))
    if codes.isna().all():
        raise InputError(
            f"No clinical column of {study} tells colon from rectum. "
            f"Run {study} for both together, or use --family gdc."
        )
    return codes


def read_attributes(clinical: Clinical, samples: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Each named column as numbers or as categories; NaN where missing."""
    columns = {}
    for name in names:
        column = clinical.require(name)
        text = clinical.lookup(column, samples)
        present = [value for value in text.dropna() if value.lower() not in MISSING]
        numeric = sum(map(is_numeral, present)) > len(present) / 2
        if simplified(name) == "STAGE":
            columns[name] = clinical.lookup(column, samples, _stage_groups)
        elif not numeric:
            columns[name] = text
        elif _names_batches(name) and all(value.isalnum() for value in present):
            columns[name] = text.where(text.isin(present))
        else:
            columns[name] = _numbers(clinical, samples, column)
    return pd.DataFrame(columns, samples.index)


def _names_batches(name: str) -> bool:
    return "BATCH" in simplified(name) or not {"SITE", "PLATE"}.isdisjoint(words_of(name))


def _stage_groups(table: ClinicalTable, column: pd.Series) -> pd.Series:
    """Stage IIB counts as II, since sub-stages have too few events each. Stage X is unknown."""

    def group(text: str) -> str | None:
        if stage := _STAGE.fullmatch(text):
            return _main_stage(stage)
        text = text.removeprefix("STAGE").strip()
        return None if text == "X" or text.lower() in MISSING else text

    return as_text(table, column).map(group, na_action="ignore")


def describe_attributes(
    clinical: Clinical, attributes: pd.DataFrame, use: Literal["covariate", "regress_out"]
) -> list[AttributeAccount]:
    return [
        AttributeAccount(
            name=name,
            column=clinical.require(name),
            use=use,
            categories=column.dtype != float,
            levels=column.nunique(),
            # With two values, numbers and categories give one model.
            may_be_codes=column.nunique() > 2 and bool(column.isin(range(_MAX_CODE + 1)).all()),
        )
        for name, column in attributes.items()
    ]


def design_matrix(attributes: pd.DataFrame) -> np.ndarray | None:
    """Numbers as they are, and one indicator for each level of a category but the first."""
    if attributes.empty:
        return None
    for name, column in attributes.items():
        if column.nunique() < 2:
            raise InputError(f"Every sample has the same {name}. Leave that column out.")
        if column.dtype != float and column.nunique() > min(_MAX_LEVELS, len(column) // 2):
            raise InputError(f"{name} has {column.nunique()} categories, too many to adjust for.")
    design = pd.get_dummies(attributes, drop_first=True).to_numpy(float)
    if np.linalg.matrix_rank(design - design.mean(axis=0)) < design.shape[1]:
        raise InputError(f"The columns {', '.join(attributes)} repeat each other. Leave one out.")
    return design
