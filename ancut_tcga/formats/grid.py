"""A table as cells, whatever file or frame it came from."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .. import limits
from ..errors import InputError
from ..study.cells import Cells


@dataclass(frozen=True)
class Grid:
    label: str  # the file, for messages
    header: list[str]
    columns: list[Cells]  # text, or numbers that were stored as such; null where a cell is empty
    rows: np.ndarray  # each row's number in the file
    semicolons: bool = False
    more_headers: list[list[str]] = field(default_factory=list)  # rows that describe the columns
    first_value_column: int = 0  # where the format states it, as GCT does

    def strings(self, column: int) -> Cells:
        return pc.utf8_trim_whitespace(pc.cast(self.columns[column], pa.string())).fill_null("")

    def text(self, column: int) -> list[str]:
        return self.strings(column).to_pylist()

    def cell(self, row: int, column: int) -> str:
        value = self.columns[column][row].as_py()
        return "" if value is None else str(value).strip()

    def row(self, row: int) -> list[str]:
        return [self.cell(row, column) for column in range(len(self.header))]

    def with_header_rows(self, count: int) -> "Grid":
        """The first `count` rows describe the columns, and are not data."""
        if count >= len(self.rows):
            raise no_rows(self.label)
        if not count:
            return self
        return replace(
            self,
            columns=[cells[count:] for cells in self.columns],
            rows=self.rows[count:],
            more_headers=[*self.more_headers, *map(self.row, range(count))],
        )

    def without_comments(self) -> "Grid":
        """A spreadsheet gives a comment among the rows as many cells as they have."""
        is_data = pc.invert(pc.starts_with(self.strings(0), "#"))
        if pc.all(is_data).as_py():
            return self
        columns = [cells.filter(is_data) for cells in self.columns]
        return replace(self, columns=columns, rows=self.rows[np.asarray(is_data)])

    def transposed(self) -> "Grid":
        """The first column becomes the header."""
        check_shape(len(self.header), len(self.rows), self.label)
        cells = np.array([self.text(i) for i in range(1, len(self.header))], object)
        columns = [pa.array(column, pa.string()) for column in (self.header[1:], *cells.T)]
        header = [self.header[0], *self.text(0)]
        return Grid(self.label, header, columns, np.arange(len(cells)) + 2, self.semicolons)


def grid_cells(cells: Cells) -> Cells:
    """A typed column as a grid holds it: numbers stay numbers, and the rest becomes text."""
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return cells
    return pc.cast(cells, pa.string())


def no_rows(label: str) -> InputError:
    return InputError(f"{label} has a header, but no rows below it.")


def not_utf8(label: str) -> InputError:
    return InputError(f"{label} is not UTF-8 text. Save it as CSV UTF-8, or as .xlsx.")


def check_shape(rows: int, columns: int, label: str) -> None:
    if rows * columns > limits.TABLE_CELLS or columns > limits.TABLE_COLUMNS:
        raise InputError(
            f"{label} has {rows:,} rows and {columns:,} columns, over the limit of "
            f"{limits.TABLE_CELLS:,} cells or {limits.TABLE_COLUMNS:,} columns. Pass a subset."
        )
