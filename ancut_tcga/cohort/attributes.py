"""Clinical attributes put to use: as filters, and as columns of a model."""

import operator
import re
from collections import defaultdict

import numpy as np
import pandas as pd

from ..errors import InputError
from ..study.cells import simplified
from ..study.clinical import Clinical, ClinicalTable, as_text

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_MAX_LEVELS = 60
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
        found = clinical.lookup(column, samples, ClinicalTable.numbers).astype(float)
        return _COMPARISONS[sign](found, bound)
    found = clinical.lookup(column, samples)
    levels = sorted(found.dropna().unique())
    if unknown := [value for value in values if value not in levels]:
        shown = ", ".join(levels[:8]) or "none"
        raise InputError(f"No sample has {column} = {unknown[0]}. Its values include: {shown}.")
    return found.isin(values) if sign == "=" else found.notna() & ~found.isin(values)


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
        present = text.dropna().astype(str)
        numeric = present.str.fullmatch(r"[-+]?[\d.,]+(E[-+]?\d+)?").mean() > 0.5
        if simplified(name) == "STAGE":
            columns[name] = clinical.lookup(column, samples, _stage_groups)
        elif numeric and not re.search("BATCH|PLATE$|PLATEID|SITE", simplified(name)):
            columns[name] = clinical.lookup(column, samples, ClinicalTable.numbers).astype(float)
        else:
            columns[name] = text
    return pd.DataFrame(columns, samples.index)


def _stage_groups(table: ClinicalTable, column: pd.Series) -> pd.Series:
    """Stage IIB counts as II, since sub-stages have too few events each. Stage X is unknown."""
    stage = as_text(table, column).str.replace(r"^STAGE\s*", "", regex=True)
    return stage.str.replace(r"^(IV|I{1,3})[A-C]\d?$", r"\1", regex=True).mask(stage == "X")


def design_matrix(attributes: pd.DataFrame) -> np.ndarray | None:
    """Numbers as they are, and one indicator for each level of a category but the first."""
    if attributes.empty:
        return None
    for name, column in attributes.items():
        if column.nunique() < 2:
            raise InputError(f"Every sample has the same {name}. Leave that column out.")
        if column.dtype == object and column.nunique() > min(_MAX_LEVELS, len(column) // 2):
            raise InputError(f"{name} has {column.nunique()} categories, too many to adjust for.")
    design = pd.get_dummies(attributes, drop_first=True).to_numpy(float)
    if np.linalg.matrix_rank(design - design.mean(axis=0)) < design.shape[1]:
        raise InputError(f"The columns {', '.join(attributes)} repeat each other. Leave one out.")
    return design
