"""What a cell of text means: missing, words, or a column's name."""

import re
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

Cells: TypeAlias = pa.Array | pa.ChunkedArray

_PLACEHOLDERS = (
    *("not available", "not applicable", "not evaluated", "not reported"),
    *("pending", "discrepancy", "completed", "null", "unknown"),
)
UNKNOWN = (
    *("", "na", "nan", "n/a", "#n/a", "#nv", "<na>", "null", ".", "--", "'--"),
    *("unknown", "not available", "not reported"),
    *(f"[{text}]" for text in _PLACEHOLDERS),
)
# Among categories, "None" may be a therapy and "-" a test's result. Elsewhere they are missing.
MISSING = (*UNKNOWN, "none", "-")
GROUP_SPACES = "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"  # between thousands, in French
_NUMERAL = f"[-+\N{MINUS SIGN}]?[.,]?[0-9][0-9.,{GROUP_SPACES}]*([eE][-+]?[0-9]+)?"
_IS_NUMERAL = re.compile(_NUMERAL)
# GDC's exports put a field's table before it, and Xena's put it after.
_GDC_TABLE = "(?:cases|demographic|diagnoses|follow_ups|patient|samples)"
_GDC_PREFIX_OR_SUFFIX = re.compile(
    rf"^{_GDC_TABLE}\.(?=\w+_|gender|race)|\.{_GDC_TABLE}$", re.IGNORECASE
)


def simplified(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name).upper()


def field_name(heading: str) -> str:
    """The simplified name, without the GDC table that it came from."""
    return simplified(_GDC_PREFIX_OR_SUFFIX.sub("", heading))


def words_of(name: str) -> list[str]:
    """The words of `tissue_site`, `Tissue site` or `tissueSite`, in capitals."""
    return [word.upper() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def is_numeral(text: str) -> bool:
    """Whether this is a number in some notation."""
    return _IS_NUMERAL.fullmatch(text) is not None


def is_word(text: str) -> bool:
    return not is_numeral(text) and text.lower() not in MISSING


def is_mostly_words(cells: Cells) -> bool:
    """Whether this is a column of names or remarks, unlike one with a mistyped number."""
    if not pa.types.is_string(cells.type):
        return False
    glimpse = [cells[at].as_py() or "" for at in (0, len(cells) // 2, -1)]
    if any(map(is_numeral, glimpse)) and not any(map(is_word, glimpse)):
        return False
    text = pc.utf8_lower(pc.utf8_trim_whitespace(cells.drop_null()))
    filled = text.filter(pc.invert(pc.is_in(text, pa.array(MISSING))))
    numerals = filled.filter(pc.match_substring_regex(filled, f"^{_NUMERAL}$"))
    return 2 * len(numerals) < len(filled)
