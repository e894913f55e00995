"""Delimited text: its separator, its header among titles and notes, and its rows."""

import csv
import itertools
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from ..errors import InputError
from ..study.cells import Cells
from .grid import Grid, check_shape, not_utf8

_DELIMITERS = "\t;,| "
_HEAD_LINES = 60
_HEAD_BYTES = 1 << 23
_NUMBER = re.compile(r"[-+]?[\d.,]+")


def read_delimited(content: bytes, label: str) -> Grid:
    head = _first_lines(content)
    lines = [line.decode("utf-8-sig") for line in head]
    if "\0" in lines[0]:
        raise not_utf8(label)
    delimiter = _delimiter(lines, label)
    parsed = [_split(line, delimiter) for line in lines]
    at = _header_line(parsed)
    header, below = parsed[at], [row for row in parsed[at + 1 :] if _filled(row) > 1]
    if not below:
        raise InputError(f"{label} has a header, but no rows below it.")
    if all(len(row) == len(header) + 1 for row in below):
        # R leaves the row names without a heading; other tools end each row with a delimiter.
        header = ["", *header] if any(row[-1] for row in below) else [*header, ""]
    elif not header[-1] and all(len(row) == len(header) - 1 for row in below):
        header = header[:-1]
    line_count = max(content.count(b"\n"), content.count(b"\r") if b"\n" not in head[0] else 0)
    check_shape(line_count, len(header), label)
    body = pa.py_buffer(content)[sum(map(len, head[: at + 1])) :]
    columns, rows = _parse_body(body, delimiter, len(header), at + 1, line_count, label)
    return Grid(label, header, columns, rows, delimiter == ";")


def _parse_body(
    body: pa.Buffer, delimiter: str, width: int, lines_above: int, line_count: int, label: str
) -> tuple[list[Cells], np.ndarray]:
    skipped: list[int] = []
    ragged: list[pyarrow.csv.InvalidRow] = []

    def on_other_width(row: pyarrow.csv.InvalidRow) -> str:
        if row.number is None:  # only a serial read counts rows
            return "error"
        # A comment or a footnote holds no data; any other such row has lost or gained some.
        if "\n" not in row.text and _filled(_split(row.text, delimiter)) <= 1:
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


def _first_lines(content: bytes) -> list[bytes]:
    lines: Iterator[re.Match[bytes]] = re.finditer(rb"[^\r\n]*(?:\r+\n|\r|\n)|[^\r\n]+", content)
    head = []
    for line in itertools.islice(lines, _HEAD_LINES):
        head.append(line.group())
        if line.end() > _HEAD_BYTES and len(head) > 1:
            break
    return head


def _split(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line.rstrip("\r\n")], delimiter=delimiter)
    cells = [cell.strip() for cell in next(reader, [])]
    return [] if cells and cells[0].startswith("#") else cells


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _delimiter(lines: list[str], label: str) -> str:
    """The first separator that is on most lines. Commas come late, as they can be decimal."""
    content = [line for line in lines if line.strip() and not line.startswith("#")][-20:]
    for delimiter in _DELIMITERS:
        if 2 * sum(delimiter in line for line in content) > len(content):
            return delimiter
    raise InputError(f"{label} has no columns separated by tabs, commas or semicolons.")


def _header_line(rows: list[list[str]]) -> int:
    """The first row that is about as full as any; titles and notes above it are sparser."""
    fullest = max(map(_filled, rows))
    enough = max(2, min(fullest - 1, int(0.8 * fullest)))
    candidates = [at for at, row in enumerate(rows) if _filled(row) >= enough]
    for at, following in itertools.pairwise(candidates):
        fuller = _filled(rows[following]) > _filled(rows[at])
        wordy = not any(_NUMBER.fullmatch(cell) for cell in rows[following])
        if not (fuller and wordy and rows[at][0] and _filled(rows[at]) < 4):
            return at
    return candidates[-1] if candidates else 0
