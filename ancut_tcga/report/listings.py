"""The record's long tables, which the page's script draws a few rows at a time."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..record.record import Record
from .plain_names import plain
from .trait_words import unit_words
from .words import assay_name

# A column's heading, and which of the kinds of cell in scripts/cells.js draws it.
_COLUMNS = {
    "cluster": ("Cluster", "cluster"),
    "gene": ("Gene", "gene"),
    "core": ("Core", "yesOrNo"),
    "membership": ("Membership", "decimal"),
    "stability": ("Stability", "decimal"),
    "selection_frequency": ("Selected", "decimal"),
    "coef": ("Cox coefficient", "decimal"),
    "fdr": ("FDR", "small"),
    "r2": ("Held-out R²", "decimal"),
    "location": ("Location", "text"),
    "term": ("Term", "term"),
    "collection": ("Collection", "text"),
    "fold_enrichment": ("Fold", "decimal"),
    "overlap": ("Genes", "text"),
    "term_size": ("Of", "text"),
    "genes": ("Which", "list"),
    "trait": ("Trait", "text"),
    "level": ("Level", "text"),
    "effect": ("Effect", "decimal"),
    "low": ("95% from", "decimal"),
    "high": ("95% to", "decimal"),
    "unit": ("Unit", "prose"),
    "samples": ("Patients", "text"),
    "region": ("Region", "text"),
    "assay": ("Assay", "text"),
    "r": ("r", "decimal"),
    "size": ("Features", "text"),
    "features": ("Which", "list"),
    "r_copy_number": ("r, copy number", "decimal"),
    "r_expression": ("r, expression", "decimal"),
    "r_cis": ("r, between them", "decimal"),
}
# These are shown in plain words, and downloaded as the result's files have them.
_WORDS = {"trait": plain, "level": plain, "unit": unit_words, "assay": assay_name}
_SHOWN = {
    "gene": "gene cluster core membership stability selection_frequency coef fdr r2 location",
    "term": "term cluster fdr fold_enrichment overlap term_size collection genes",
    "trait": "trait cluster level effect fdr low high samples unit",
    "regulator": "region cluster r fdr assay size features",
    "driver": "gene cluster fdr region r_copy_number r_expression r_cis",
}


@dataclass(frozen=True)
class Listing:
    rows: pd.DataFrame  # the columns that are shown come first; a download has all
    headings: list[str]
    kinds: list[str]

    def data(self) -> dict[str, Any]:
        words = {
            name: {value: in_words(value) for value in self.rows[name].dropna().unique()}
            for name, in_words in _WORDS.items()
            if name in self.rows
        }
        return {"kinds": self.kinds, "columns": by_column(self.rows), "words": words}


def listings(record: Record, terms: pd.DataFrame, drivers: pd.DataFrame) -> dict[str, Listing]:
    """Those that have rows."""
    tables = {
        "gene": record.clusters,
        "term": terms.drop(columns="repeats"),
        "trait": record.tables.get("traits", pd.DataFrame()),
        "regulator": record.tables["regulators"],
        "driver": drivers,
    }
    return {name: _listing(name, table) for name, table in tables.items() if len(table)}


def _listing(name: str, table: pd.DataFrame) -> Listing:
    shown = [x for x in _SHOWN[name].split() if x in table and table[x].notna().any()]
    columns = _COLUMNS | ({"fdr": ("Cox FDR", "small")} if name == "gene" else {})
    headings, kinds = zip(*(columns[x] for x in shown), strict=True)
    rows = table[[*shown, *(x for x in table if x not in shown)]]
    return Listing(rows, list(headings), list(kinds))


def by_column(table: pd.DataFrame) -> dict[str, list[Any]]:
    """For JSON, with the digits that the result's files have."""
    return {name: _values(column) for name, column in table.items()}


def _values(column: pd.Series) -> list[Any]:
    if column.dtype.kind == "f":
        return [float(f"{x:.6g}") if math.isfinite(x) else None for x in column.tolist()]
    return column.astype(object).where(column.notna(), None).tolist()
