"""A table as text cells, whatever file it came from."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from .. import limits
from ..errors import InputError
from ..study.cells import Cells


@dataclass(frozen=True)
class Grid:
    label: str  # the file, for messages
    header: list[str]
    columns: list[Cells]  # text; null where the cell is empty
    rows: np.ndarray  # each row's number in the file
    semicolons: bool = False

    def text(self, column: int) -> list[str]:
        return pc.utf8_trim_whitespace(self.columns[column]).fill_null("").to_pylist()


def not_utf8(label: str) -> InputError:
    return InputError(f"{label} is not UTF-8 text. Save it as CSV UTF-8, or as .xlsx.")


def check_shape(rows: int, columns: int, label: str) -> None:
    if rows * columns > limits.TABLE_CELLS or columns > limits.TABLE_COLUMNS:
        raise InputError(
            f"{label} has {rows:,} rows and {columns:,} columns, over the limit of "
            f"{limits.TABLE_CELLS:,} cells or {limits.TABLE_COLUMNS:,} columns. Pass a subset."
        )
