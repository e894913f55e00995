"""The rows of delimited text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..errors import InputError
from ..study.cells import Cells
from .grid import Grid, check_shape
from .head import filled, is_comment, read_head, split


def read_delimited(content: bytes, label: str) -> Grid:
    head = read_head(content, label)
    header, lines_above = head.header, head.lines
    line_count = content.count(b"\n") if head.has_newlines else content.count(b"\r")
    check_shape(line_count, len(header), label)
    body = pa.py_buffer(content)[head.size :]
    columns, rows = _parse_body(body, head.delimiter, len(header), lines_above, line_count, label)
    grid = Grid(
        label,
        header,
        columns,
        rows,
        semicolons=head.delimiter == ";",
        more_headers=head.sample_lines,
        first_value_column=head.first_value_column,
    )
    return grid.with_header_rows(head.sample_rows)


def _parse_body(
    body: pa.Buffer, delimiter: str, width: int, lines_above: int, line_count: int, label: str
) -> tuple[list[Cells], np.ndarray]:
    skipped: list[int] = []
    ragged: list[pyarrow.csv.InvalidRow] = []

    def on_other_width(row: pyarrow.csv.InvalidRow) -> str:
        if row.number is None:  # only a serial read counts rows
            return "error"
        # A comment or a footnote holds no data; any other such row has lost or gained some.
        one_line = "\n" not in row.text and "\r" not in row.text
        if one_line and (is_comment(row.text) or filled(split(row.text, delimiter)) <= 1):
            skipped.append(row.number - 1)
            return "skip"
        ragged.append(row)
        return "error"

    names = [str(column) for column in range(width)]

    def read(threads: bool) -> pa.Table:
        block = min(max(1 << 22, width << 12), 1 << 27)
        return pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(use_threads=threads, block_size=block, column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_other_width,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )

    try:
        try:
            table = read(threads=True)
        except pa.ArrowInvalid:
            table = read(threads=False)
    except pa.ArrowInvalid:
        if not ragged:
            raise
        raise InputError(
            f"{label}, row {ragged[0].number + lines_above}: {ragged[0].actual_columns} cells "
            f"under a header of {width}. It may be cut short, or have a stray quote or separator."
        ) from None
    if table.num_rows + len(skipped) < line_count - lines_above:
        _check_quotes(table.columns, delimiter, label)
    rows = np.delete(np.arange(table.num_rows + len(skipped)), skipped) + lines_above + 1
    return table.columns, rows


def _check_quotes(columns: list[Cells], delimiter: str, label: str) -> None:
    """A quote that is never closed turns the rows below it into one cell, without an error."""
    for cells in columns:
        spanning = cells.filter(pc.match_substring(cells, "\n")).to_pylist()
        if text := next((x for x in spanning if x.count(delimiter) >= len(columns) - 1), ""):
            raise InputError(f"{label}: the quote before {text[:30]!r} is not closed. Remove it.")
