"""What a cell of text means: missing, a number, or a column's name."""

import re
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError

Cells: TypeAlias = pa.Array | pa.ChunkedArray

_PLACEHOLDERS = (
    *("not available", "not applicable", "not evaluated", "not reported"),
    *("pending", "discrepancy", "completed", "null", "unknown"),
)
MISSING = (
    *("", "na", "nan", "n/a", "#n/a", "<na>", "null", "none", ".", "-", "--", "'--"),
    *("unknown", "not available", "not reported"),
    *(f"[{text}]" for text in _PLACEHOLDERS),
)
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$"
_COMMA_GROUPS = r"^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$"
_DOT_GROUPS = r"^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$"


def simplified(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name).upper()


def is_remarks(cells: Cells) -> bool:
    """Whether a column holds words and not one number, unlike a column with a mistyped number."""
    if re.fullmatch(_NUMBER, cells[0].as_py() or ""):
        return False
    text = pc.utf8_lower(pc.utf8_trim_whitespace(cells.drop_null()))
    words = text.filter(pc.invert(pc.is_in(text, pa.array(MISSING))))
    return (
        len(words) > 0
        and not pc.any(pc.match_substring_regex(words, r"^\W*\d[\d.,e+-]*\W*$")).as_py()
    )


def plain_numbers(cells: Cells) -> np.ndarray | None:
    """Floats if every cell is as programs write them (a finite number, NA or empty); else None."""
    try:
        cells = pc.if_else(pc.equal(cells, "NA"), None, cells)
        values = pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return None if np.isinf(values).any() else values


def numbers(cells: Cells, semicolons: bool, place: Callable[[int], str]) -> np.ndarray:
    """Floats, NaN where missing, also from padding, grouping, decimal commas and words for missing.

    `place` describes the cell at a position, for messages.
    """

    def refuse(bad: Cells, problem: str) -> None:
        if (at := pc.index(bad, True).as_py()) >= 0:
            raise InputError(f"{place(at)}: {cells[at].as_py()[:60]!r} {problem}")

    text = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
    text = pc.if_else(pc.is_in(text, pa.array(MISSING)), None, text)
    text = pc.replace_substring(text, "\N{MINUS SIGN}", "-")
    comma, dot = pc.match_substring(text, ","), pc.match_substring(text, ".")
    if pc.any(comma).as_py():
        not_grouping = pc.and_not(comma, pc.match_substring_regex(text, _COMMA_GROUPS))
        has_dots = pc.any(dot).as_py()
        if pc.any(not_grouping).as_py() or (semicolons and not has_dots):
            decimal_dot = pc.and_not(dot, pc.match_substring_regex(text, _DOT_GROUPS))
            if pc.any(decimal_dot).as_py():
                refuse(not_grouping, "has a comma, but other cells have a decimal point.")
            text = pc.replace_substring(pc.replace_substring(text, ".", ""), ",", ".")
        else:
            if not has_dots:
                refuse(comma, "could hold a decimal comma or a thousands separator. Use a point.")
            text = pc.replace_substring(text, ",", "")
    elif semicolons and pc.all(pc.match_substring_regex(text.filter(dot), _DOT_GROUPS)).as_py():
        refuse(dot, "could hold a decimal point or a thousands separator. Remove the separators.")
    not_number = pc.invert(pc.match_substring_regex(text, _NUMBER))
    refuse(not_number, "is not a number. Correct it, or leave the cell empty.")
    values = pc.cast(text, pa.float64())
    refuse(pc.is_inf(values), "is too large to be a measurement.")
    return values.to_numpy(zero_copy_only=False)
