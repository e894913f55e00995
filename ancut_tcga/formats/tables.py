"""Any table that people save (delimited text, gzip, Parquet, xlsx) as a grid of cells."""

import csv
import io
import re
import zipfile
from dataclasses import replace
from itertools import islice
from json import JSONDecodeError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from .. import limits
from ..errors import InputError
from .delimited import read_delimited
from .grid import Grid, check_shape, grid_cells, no_rows, not_utf8
from .other_kinds import check_is_table
from .streams import check_is_data

PARQUET, WORKBOOK = b"PAR1", b"PK\x03\x04"  # how such files start


def read_table(content: bytes, label: str, min_columns: int = 2) -> Grid:
    check_is_data(content, label)
    check_is_table(content, label)
    try:
        if content.startswith(PARQUET):
            grid = _from_parquet(content, label)
        elif content.startswith(WORKBOOK):
            grid = read_delimited(workbook_as_text(content, label), label)
        else:
            grid = read_delimited(content, label)
    except (UnicodeError, pa.ArrowException, csv.Error, JSONDecodeError, OSError) as error:
        if isinstance(error, UnicodeError) or "UTF8" in str(error):
            raise not_utf8(label) from None
        raise InputError(f"Cannot read {label} as a table: {str(error)[:200]}") from None
    return without_blanks(grid, min_columns)


def _from_parquet(content: bytes, label: str) -> Grid:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
    check_shape(file.metadata.num_rows, file.metadata.num_columns, label)
    table = file.read()
    table.validate(full=True)
    # pandas stores its index last.
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    names = table.column_names
    order = sorted(range(len(names)), key=lambda column: names[column] not in index)
    header = [re.sub(r"^__index_level_\d+__$", "", names[column]) for column in order]
    columns = [grid_cells(table.column(column)) for column in order]
    return Grid(label, header, columns, np.arange(table.num_rows) + 1)


def workbook_as_text(
    content: bytes, label: str, min_columns: int = 2, max_rows: int | None = None
) -> bytes:
    try:
        sheets = _read_sheets(content, label, max_rows)
    except (InputError, MemoryError):
        raise
    except Exception:  # openpyxl passes on whatever zipfile, zlib or the XML parser raises
        raise InputError(
            f"{label} is a zip file, but not an .xlsx workbook, or a damaged one. "
            "Unzip it, or save it again."
        ) from None
    sheets = {
        title: rows
        for title, rows in sheets.items()
        if sum(sum(cell is not None for cell in row) >= min_columns for row in rows) > 1
    }
    if len(sheets) != 1:
        raise InputError(f"{label} must have one sheet with a table, and has {list(sheets)}.")
    (rows,) = sheets.values()
    width, text = max(map(len, rows)), io.StringIO()
    check_shape(len(rows), width, label)
    csv.writer(text, delimiter="\t").writerows([*r, *[None] * (width - len(r))] for r in rows)
    return text.getvalue().encode()


def _read_sheets(
    content: bytes, label: str, max_rows: int | None
) -> dict[str, list[tuple[object, ...]]]:
    import openpyxl

    members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    if sum(member.file_size for member in members) > limits.WORKBOOK_BYTES:
        limit = f"{limits.WORKBOOK_BYTES / 1e9:g} GB"
        raise InputError(f"{label} unpacks to over the limit of {limit}. Save it as TSV.")
    workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some writers state a wrong size, which would cut the table
    return {sheet.title: list(islice(sheet.values, max_rows)) for sheet in workbook.worksheets}


def without_blanks(grid: Grid, min_columns: int = 2) -> Grid:
    """Drop unnamed empty columns, rows without data, and a header repeated further down."""
    kept = [
        index
        for index, cells in enumerate(grid.columns)
        if grid.header[index] or cells.null_count < len(cells)
    ]
    header, columns = [grid.header[i].strip() for i in kept], [grid.columns[i] for i in kept]
    if len(columns) < min_columns:
        raise InputError(f"{grid.label} needs a column of IDs and at least one of values.")
    first, last = grid.strings(kept[0]), grid.strings(kept[-1])
    repeated = pc.and_(pc.equal(first, header[0]), pc.equal(last, header[-1]))
    filled = np.zeros(len(first), bool)
    for cells in columns:
        filled |= np.asarray(cells.is_valid())
        if filled.all():
            break
    keep = filled & ~np.asarray(repeated)
    if not keep.any():
        raise no_rows(grid.label)
    if not keep.all():
        mask = pa.array(keep)
        columns = [cells.filter(mask) for cells in columns]
    return replace(
        grid,
        header=header,
        columns=columns,
        rows=grid.rows[keep],
        more_headers=[[row[i] for i in kept] for row in grid.more_headers],
        first_value_column=sum(i < grid.first_value_column for i in kept),
    )
