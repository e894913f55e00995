"""Tables as one Excel workbook, in which text stays text."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

MOST_ROWS, MOST_CHARACTERS = 1_048_576 - 1, 32_767  # Excel's; a row goes to the headings
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_NARROWEST, _WIDEST = 9, 60


def write_workbook(tables: dict[str, pd.DataFrame], path: Path) -> None:
    """A sheet for each table. What is too long goes on in a further sheet or column."""
    book = Workbook(write_only=True)
    for name, table in tables.items():
        columns = dict(_storable_columns(table))
        for number, start in enumerate(range(0, max(len(table), 1), MOST_ROWS), 1):
            part = {heading: x[start : start + MOST_ROWS] for heading, x in columns.items()}
            _fill(book.create_sheet(_continued(name, number)), part)
    book.save(path)


def _continued(name: str, number: int) -> str:
    return name if number == 1 else f"{name} ({number})"


def _storable_columns(table: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    headings = table.columns.astype(str).str.replace(_NOT_IN_XML, "\ufffd", regex=True)
    for heading, (_, column) in zip(headings, table.items(), strict=True):
        if pd.api.types.is_numeric_dtype(column):
            yield heading, column
            continue
        text = column.astype(str).fillna("").str.replace(_NOT_IN_XML, "\ufffd", regex=True)
        # Excel counts a character beyond the first 65,536 as two.
        room = MOST_CHARACTERS // (2 if text.str.contains("[\U00010000-\U0010ffff]").any() else 1)
        longest = max(text.str.len().tolist(), default=0)
        for number, start in enumerate(range(0, max(longest, 1), room), 1):
            yield _continued(heading, number), text.str[start : start + room]


def _fill(sheet: Any, columns: dict[str, pd.Series]) -> None:
    sheet.freeze_panes = "A2"
    for number, (heading, column) in enumerate(columns.items(), 1):
        lengths = column.str.len().tolist() if column.dtype == "str" else []
        width = min(max(_NARROWEST, len(heading), *lengths) + 2, _WIDEST)
        sheet.column_dimensions[get_column_letter(number)].width = width
    headings = [_text(sheet, heading) for heading in columns]
    for cell in headings:
        cell.font = Font(bold=True)
    sheet.append(headings)
    for row in zip(*(_cells(sheet, column) for column in columns.values()), strict=True):
        sheet.append(row)


def _cells(sheet: Any, column: pd.Series) -> Iterator[Any]:
    values = column.astype(object).where(column.notna(), None).tolist()
    if column.dtype == "str":
        return (_text(sheet, value) if value else None for value in values)
    return (str(x) if x in (math.inf, -math.inf) else x for x in values)


def _text(sheet: Any, value: str) -> Any:
    cell = WriteOnlyCell(sheet, value)
    cell.data_type = "s"  # or =x would be a formula, and #N/A an error
    if len(value) < 256:  # Excel shows longer text of this format as ####
        cell.number_format = "@"  # so SEPT2 survives an edit too
    return cell
