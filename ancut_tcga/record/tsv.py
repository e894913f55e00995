"""Result tables as TSV that a spreadsheet can open safely."""

import csv
from pathlib import Path

import pandas as pd

from .tables import TEXT_COLUMNS

# A spreadsheet would run a cell that starts like a formula. An apostrophe makes it text.
_NEEDS_APOSTROPHE = r"^([=+\-@\t\r'])"


def as_text(cells: pd.Series) -> pd.Series:
    return cells.astype(str).str.replace(_NEEDS_APOSTROPHE, r"'\1", regex=True)


def write_tsv(table: pd.DataFrame, path: Path, separator: str = "\t") -> None:
    text = {name: as_text(table[name]) for name in table.select_dtypes(["str", object])}
    # The csv module does not quote a lone carriage return, though readers end the row there.
    has_return = any(cells.str.contains("\r").any() for cells in text.values())
    quoting = csv.QUOTE_ALL if has_return else csv.QUOTE_MINIMAL
    table.assign(**text).to_csv(
        path, sep=separator, index=False, float_format="%.6g", lineterminator="\n", quoting=quoting
    )


def read_tsv(path: Path) -> pd.DataFrame:
    # The gene NA is not missing, and the sample 007 is not seven.
    table = pd.read_csv(
        path,
        sep="\t",
        dtype=dict.fromkeys(TEXT_COLUMNS, str),
        keep_default_na=False,
        na_values=[""],
    )
    text = table.columns.intersection(TEXT_COLUMNS)
    return table.assign(**{name: table[name].fillna("").str.removeprefix("'") for name in text})
