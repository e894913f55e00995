"""HGNC's approved gene symbols, and the IDs and older names that lead to them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..numeric.labels import among

# In English and in German.
_MONTH_STEMS = {
    "FEB": ("FEB",),
    **dict.fromkeys(("MAR", "MRZ", "MÄR", "MÄRZ"), ("MARCH", "MARC")),
    "APR": ("APR",),
    **dict.fromkeys(("SEP", "SEPT"), ("SEPT", "SEP")),
    **dict.fromkeys(("OCT", "OKT"), ("OCT",)),
    "NOV": ("NOV",),
    **dict.fromkeys(("DEC", "DEZ"), ("DEC",)),
}
_DAY_AND_MONTH = re.compile(r"0?(\d\d?)[-. ]+([A-ZÄ]{3,4})\.?|([A-ZÄ]{3,4})[-. ]+0?(\d\d?)")
_FULL_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}( .*)?")
_BLANK = ("", "NA", "NAN", "?", "0", "-")
# An Entrez ID, maybe saved as a float; or an Ensembl ID, maybe with its version.
_ID = re.compile(r"(\d+)(?:\.0+)?|(ENSG\d+)(?:\.\d+)?(?:_PAR_Y)?")
_NAME_WITH_ID = re.compile(
    r"([^ (]+) ?\(([^()]+)\)"  # DepMap's TP53 (7157)
    r"|(.+)\.\.(\d+)\."  # the same, after R's make.names
    r"|(ENSG[\d.]+)[_: ](?!PAR_Y)(.+)|(.+)[_: ](ENSG[\d.]+)"
)

_SYMBOL_AND_NUMBER = re.compile(r"(.{1,30})[._](\d+)")


def label_parts(label: str) -> list[str]:
    """The names and IDs in one label, in capitals."""
    label = label.upper()
    if joined := _NAME_WITH_ID.fullmatch(label):
        return [part.strip() for part in joined.groups() if part]
    return [part.strip() for part in label.split("|")]


def is_gene_id(part: str) -> bool:
    return _ID.fullmatch(part) is not None


def looks_like_date(label: str) -> bool:
    return bool(_FULL_DATE.fullmatch(label) or _date_spellings(label.upper()))


def _date_spellings(label: str) -> list[str]:
    """The symbols that Excel would have turned into this day and month."""
    if not (date := _DAY_AND_MONTH.fullmatch(label)):
        return []
    return [f"{stem}{date[1] or date[4]}" for stem in _MONTH_STEMS.get(date[2] or date[3], ())]


@dataclass(frozen=True)
class GeneNames:
    table: pd.DataFrame

    def resolve(self, labels: Sequence[str]) -> tuple[str | None, int]:
        """The approved symbol for one row's labels, and how sure that is (higher is surer).

        An Entrez or Ensembl ID wins, then the approved symbol, then a previous symbol or an alias
        that only one gene has had.
        """
        return self.resolve_parts([part for label in labels for part in label_parts(label)])

    def resolve_parts(self, parts: Sequence[str]) -> tuple[str | None, int]:
        by_id = by_symbol = None
        for part in parts:
            if gene_id := _ID.fullmatch(part):
                by_id = by_id or self._ids.get(gene_id[1] or gene_id[2])
            else:
                by_symbol = by_symbol or self._approved.get(part)
        if by_id or by_symbol:
            return by_id or by_symbol, 3 if by_id == by_symbol else 2
        for part in parts:
            if part in _BLANK:
                continue
            # R writes TP53|7157 as TP53.7157, but also a repeated TP53 as TP53.1.
            if joined := _SYMBOL_AND_NUMBER.fullmatch(part):
                symbol = self._ids.get(joined[2])
                if symbol and symbol == self.resolve_parts([joined[1]])[0]:
                    return symbol, 2
            # R writes HLA-A as HLA.A.
            spellings = _date_spellings(part) or [part, part.replace(".", "-")]
            for names in (self._approved, self._previous, self._aliases):
                if found := {names[spelling] for spelling in spellings if spelling in names}:
                    return (found.pop() if len(found) == 1 else None), 1
        return None, 0

    def is_approved(self, label: str) -> bool:
        return label.upper() in self._approved

    def locations(self, genes: Sequence[str]) -> pd.Series:
        return self.table[among(self.table.symbol, genes)].set_index("symbol").location

    def by_uniprot(self) -> dict[str, str | None]:
        return self._lookup("uniprot_ids")

    @cached_property
    def _approved(self) -> dict[str, str | None]:
        return self._lookup("symbol")

    @cached_property
    def _ids(self) -> dict[str, str | None]:
        return self._lookup("entrez_id") | self._lookup("ensembl_gene_id")

    @cached_property
    def _previous(self) -> dict[str, str | None]:
        return self._lookup("prev_symbol")

    @cached_property
    def _aliases(self) -> dict[str, str | None]:
        return self._lookup("alias_symbol")

    def _lookup(self, column: str) -> dict[str, str | None]:
        """Upper-case name to symbol, or to None for a name that several genes share."""
        found: dict[str, str | None] = {}
        for symbol, cell in zip(
            self.table.symbol.tolist(), self.table[column].tolist(), strict=True
        ):
            for name in filter(None, cell.upper().split("|")):
                found[name] = symbol if found.get(name, symbol) == symbol else None
        return found
