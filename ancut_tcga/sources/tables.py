"""Any table that people save (delimited text, gzip, Parquet, xlsx) as a grid of text cells."""

import csv
import io
import itertools
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from .. import limits
from ..errors import InputError
from .cells import Cells
from .streams import check_is_data

_DELIMITERS = "\t;,| "
_HEAD_LINES = 60
_HEAD_BYTES = 1 << 23
_NUMBER = re.compile(r"[-+]?[\d.,]+")


@dataclass(frozen=True)
class Grid:
    label: str  # the file, for messages
    header: list[str]
    columns: list[Cells]  # text; null where the cell is empty
    rows: np.ndarray  # each row's number in the file
    semicolons: bool = False

    def text(self, column: int) -> list[str]:
        return pc.utf8_trim_whitespace(self.columns[column]).fill_null("").to_pylist()


def read_table(content: bytes, label: str) -> Grid:
    check_is_data(content, label)
    try:
        if content.startswith(b"PAR1"):
            grid = _from_parquet(content, label)
        elif content.startswith(b"PK\x03\x04"):
            grid = _from_text(workbook_as_text(content, label), label)
        else:
            grid = _from_text(content, label)
    except (UnicodeError, pa.ArrowException, csv.Error, OSError) as error:
        if isinstance(error, UnicodeError) or "UTF8" in str(error):
            raise not_utf8(label) from None
        raise InputError(f"Cannot read {label} as a table: {str(error)[:200]}") from None
    return _without_blanks(grid)


def not_utf8(label: str) -> InputError:
    return InputError(f"{label} is not UTF-8 text. Save it as CSV UTF-8, or as .xlsx.")


def _check_shape(rows: int, columns: int, label: str) -> None:
    if rows * columns > limits.TABLE_CELLS or columns > limits.TABLE_COLUMNS:
        raise InputError(
            f"{label} has {rows:,} rows and {columns:,} columns, over the limit of "
            f"{limits.TABLE_CELLS:,} cells or {limits.TABLE_COLUMNS:,} columns. Pass a subset."
        )


def _from_parquet(content: bytes, label: str) -> Grid:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
    _check_shape(file.metadata.num_rows, file.metadata.num_columns, label)
    table = file.read()
    # pandas stores its index last.
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    names = table.column_names
    order = sorted(range(len(names)), key=lambda column: names[column] not in index)
    header = [re.sub(r"^__index_level_\d+__$", "", names[column]) for column in order]
    columns = [pc.cast(table.column(column), pa.string()) for column in order]
    return Grid(label, header, columns, np.arange(table.num_rows) + 1)


def workbook_as_text(content: bytes, label: str, min_columns: int = 2) -> bytes:
    import openpyxl

    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(member.file_size for member in members) > limits.WORKBOOK_BYTES:
            limit = f"{limits.WORKBOOK_BYTES / 1e9:g} GB"
            raise InputError(f"{label} unpacks to over the limit of {limit}. Save it as TSV.")
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise InputError(f"{label} is a zip file, but not an .xlsx workbook. Unzip it.") from None
    sheets = {}
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some writers state a wrong size, which would cut the table
        rows = list(sheet.values)
        if sum(sum(cell is not None for cell in row) >= min_columns for row in rows) > 1:
            sheets[sheet.title] = rows
    if len(sheets) != 1:
        raise InputError(f"{label} must have one sheet with a table, and has {list(sheets)}.")
    (rows,) = sheets.values()
    width, text = max(map(len, rows)), io.StringIO()
    _check_shape(len(rows), width, label)
    csv.writer(text, delimiter="\t").writerows([*r, *[None] * (width - len(r))] for r in rows)
    return text.getvalue().encode()


def _from_text(content: bytes, label: str) -> Grid:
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
    _check_shape(line_count, len(header), label)
    body = pa.py_buffer(content)[sum(map(len, head[: at + 1])) :]
    columns, rows = _parse_body(body, delimiter, len(header), at + 1, label)
    return Grid(label, header, columns, rows, delimiter == ";")


def _parse_body(
    body: pa.Buffer, delimiter: str, width: int, lines_above: int, label: str
) -> tuple[list[Cells], np.ndarray]:
    skipped: list[int] = []
    ragged: list[pyarrow.csv.InvalidRow] = []

    def on_other_width(row: pyarrow.csv.InvalidRow) -> str:
        # A comment, a footnote or a line of spaces holds no data; anything else lost or gained some.
        if "\n" not in row.text and _filled(_split(row.text, delimiter)) <= 1:
            skipped.append(row.number - 1)
            return "skip"
        ragged.append(row)
        return "error"

    names = [str(column) for column in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(use_threads=False, block_size=1 << 25, column_names=names),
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
    except pa.ArrowInvalid:
        if not ragged:
            raise
        raise InputError(
            f"{label}, row {ragged[0].number + lines_above}: {ragged[0].actual_columns} cells under "
            f"a header of {width}. The file may be cut short, or have a stray quote or separator."
        ) from None
    rows = np.delete(np.arange(table.num_rows + len(skipped)), skipped) + lines_above + 1
    return table.columns, rows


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


def _without_blanks(grid: Grid) -> Grid:
    """Drop unnamed empty columns, rows without data, and a header repeated further down."""
    kept = [
        index
        for index, cells in enumerate(grid.columns)
        if grid.header[index] or cells.null_count < len(cells)
    ]
    header, columns = [grid.header[i].strip() for i in kept], [grid.columns[i] for i in kept]
    if len(columns) < 2:
        raise InputError(f"{grid.label} needs a column of IDs and at least one of values.")
    first, last = (pc.utf8_trim_whitespace(columns[i]).fill_null("") for i in (0, -1))
    repeated = pc.and_(pc.equal(first, header[0]), pc.equal(last, header[-1]))
    filled = np.zeros(len(first), bool)
    for cells in columns:
        filled |= np.asarray(cells.is_valid())
        if filled.all():
            break
    keep = filled & ~np.asarray(repeated)
    if not keep.any():
        raise InputError(f"{grid.label} has a header, but no rows below it.")
    if not keep.all():
        mask = pa.array(keep)
        columns = [cells.filter(mask) for cells in columns]
    return Grid(grid.label, header, columns, grid.rows[keep], grid.semicolons)
