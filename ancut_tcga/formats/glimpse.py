"""A table's header and first cells, to tell what it holds without reading all of it."""

import csv
import io
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet

from ..errors import InputError
from .grid import Grid
from .head import Head, filled, is_comment, read_head, split
from .source import InputFile
from .streams import GZIP_ERRORS, open_unpacked, read_bytes
from .tables import PARQUET, WORKBOOK, workbook_as_text

HEAD_BYTES = 1 << 21
_ROWS, _COLUMNS = 60, 6


@dataclass(frozen=True)
class Glimpse:
    header: list[str]  # empty if it is no table; the reader will say why
    rows: list[list[str]]

    @classmethod
    def of_grid(cls, grid: Grid) -> "Glimpse":
        rows, columns = range(min(len(grid.rows), _ROWS)), range(min(len(grid.header), _COLUMNS))
        return cls(grid.header, [[grid.cell(row, column) for column in columns] for row in rows])


def glimpse(source: InputFile) -> Glimpse:
    if source.in_memory:
        return Glimpse.of_grid(source.in_memory)
    start = first_bytes(source)
    try:
        if start.startswith(PARQUET):
            return _of_parquet(source)
        if start.startswith(WORKBOOK):
            content = read_bytes(source.path, source.label)
            start = workbook_as_text(content, source.label, max_rows=_ROWS)
    except (InputError, OSError, pa.ArrowException):
        return Glimpse([], [])
    if not (head := head_of(start)):
        return Glimpse([], [])
    lines = start[head.size :].decode(errors="replace").splitlines()[:_ROWS]
    rows = [split(line[:1000], head.delimiter) for line in lines if not is_comment(line)]
    return Glimpse(head.header, [row[:_COLUMNS] for row in rows if filled(row) > 1])


def first_bytes(source: InputFile) -> bytes:
    """Empty for a damaged file, which its reader will report."""
    try:
        with open_unpacked(source.path) as file:
            return file.read(HEAD_BYTES)
    except GZIP_ERRORS:
        return b""


def head_of(start: bytes) -> Head | None:
    """The head of a file that starts like this, if it is delimited text."""
    if len(start) >= HEAD_BYTES:
        start = start[: max(start.rfind(b"\n"), start.rfind(b"\r")) + 1]
    # The notes in old MAFs are not UTF-8. Each such byte becomes one "?", which keeps the sizes.
    start = start.decode(errors="surrogateescape").encode(errors="replace")
    try:
        return read_head(start, "") if start else None
    except (InputError, csv.Error):
        return None


def _of_parquet(source: InputFile) -> Glimpse:
    names = pyarrow.parquet.read_schema(io.BytesIO(read_bytes(source.path, source.label))).names
    # Only a narrow table needs its cells to be recognized.
    return Glimpse.of_grid(source.grid()) if len(names) < _ROWS else Glimpse(names, [])
