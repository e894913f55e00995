"""Numbers from text, in the notations that programs and spreadsheets write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .cells import GROUP_SPACES, MISSING, Cells

_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$"
_COMMA_GROUPS = r"^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$"
_DOT_GROUPS = r"^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$"


@dataclass(frozen=True)
class Block:
    """Some of a table's cells. A large table goes by in blocks, so that copies stay small."""

    cells: Cells
    place: Callable[[int], str]  # describes the cell at a position, for messages

    def tidied(self) -> Cells:
        text = pc.utf8_lower(pc.utf8_trim_whitespace(self.cells))
        text = pc.if_else(pc.is_in(text, pa.array(MISSING)), None, text)
        text = pc.replace_substring_regex(text, f"[{GROUP_SPACES}]", "")
        return pc.replace_substring(text, "\N{MINUS SIGN}", "-")

    def first(self, chosen: Cells) -> str:
        """The place and text of the first chosen cell; empty if there is none."""
        at = pc.index(chosen, True).as_py()
        return f"{self.place(at)}: {self.cells[at].as_py()[:60]!r}" if at >= 0 else ""


def numbers(cells: Cells, semicolons: bool, place: Callable[[int], str]) -> np.ndarray:
    """One column as floats, NaN where missing."""
    block = Block(cells, place)
    return parse_numbers(block, has_decimal_commas([block], semicolons))


def plain_numbers(cells: Cells) -> np.ndarray | None:
    """Floats if every cell is as programs write them (a finite number, NA or empty); else None."""
    try:
        cells = pc.if_else(pc.equal(cells, "NA"), None, cells)
        values = pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return None if np.isinf(values).any() else values


def has_decimal_commas(blocks: Sequence[Block], semicolons: bool) -> bool:
    """Judged on all the cells together. A table that reads both ways is refused."""
    if not semicolons and not any(pc.any(pc.match_substring(b.cells, ",")).as_py() for b in blocks):
        return False
    comma = dot = decimal_comma = decimal_dot = ""  # an example of each
    for block in blocks:
        text = block.tidied()
        commas, dots = pc.match_substring(text, ","), pc.match_substring(text, ".")
        comma, dot = comma or block.first(commas), dot or block.first(dots)
        decimal_comma = decimal_comma or block.first(_not_grouping(text, commas, _COMMA_GROUPS))
        decimal_dot = decimal_dot or block.first(_not_grouping(text, dots, _DOT_GROUPS))
    if decimal_comma and decimal_dot:
        raise InputError(f"{decimal_comma} has a comma, but other cells have a decimal point.")
    if decimal_comma or (comma and semicolons and not decimal_dot):
        return True
    if comma and not dot:
        raise InputError(
            f"{comma} could hold a decimal comma or a thousands separator. Use a point."
        )
    if semicolons and dot and not decimal_dot:
        raise InputError(
            f"{dot} could hold a decimal point or a thousands separator. Remove the separators."
        )
    return False


def _not_grouping(text: Cells, marked: Cells, groups: str) -> Cells:
    return pc.and_not(marked, pc.match_substring_regex(text, groups))


def parse_numbers(block: Block, decimal_commas: bool) -> np.ndarray:
    text = block.tidied()
    if decimal_commas:
        text = pc.replace_substring(pc.replace_substring(text, ".", ""), ",", ".")
    else:
        text = pc.replace_substring(text, ",", "")
    if cell := block.first(pc.invert(pc.match_substring_regex(text, _NUMBER))):
        raise InputError(f"{cell} is not a number. Correct it, or leave the cell empty.")
    values = pc.cast(text, pa.float64())
    if cell := block.first(pc.is_inf(values)):
        raise InputError(f"{cell} is too large to be a measurement.")
    return values.to_numpy(zero_copy_only=False)
