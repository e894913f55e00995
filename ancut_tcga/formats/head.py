"""The top of delimited text: its separator, and its header among titles, notes and comments."""

import csv
import itertools
import re
from dataclasses import dataclass

from ..errors import InputError
from ..study.cells import is_numeral
from .grid import no_rows, not_utf8
from .headings import names_genes

_DELIMITERS = "\t;,| "
_HEAD_LINES = 60
_HEAD_BYTES = 1 << 23
_LINE = re.compile(rb"[^\r\n]*(?:\r+\n|\r|\n)|[^\r\n]+")
_GCT = re.compile(r"#1\.[23][\s,;]*")


@dataclass(frozen=True)
class Head:
    delimiter: str
    header: list[str]
    lines: int  # up to and with the header
    size: int  # their bytes
    has_newlines: bool  # old Macs end lines with a carriage return alone
    sample_lines: list[list[str]]  # GEO's, above the header
    sample_rows: int  # GCT 1.3's, below it
    first_value_column: int


def read_head(content: bytes, label: str) -> Head:
    head = _first_lines(content)
    lines = [line.decode("utf-8-sig") for line in head]
    if "\0" in lines[0]:
        raise not_utf8(label)
    gene_notes = sample_rows = 0
    if _GCT.fullmatch(lines[0]) and len(lines) > 1:
        # The numbers of genes and of samples, then, in version 1.3, of the notes on each.
        sizes = [int(size) for size in re.findall(r"\d{1,9}", lines[1])]
        gene_notes, sample_rows = sizes[2:] if len(sizes) == 4 else (1, 0)
        lines[1] = ""
    delimiter = _delimiter(lines, label)
    rows = [[] if is_comment(line) else split(line, delimiter) for line in lines]
    at = _header_line(rows)
    if commented := _commented_header(lines[:at], rows[at], delimiter):
        at, cells = commented
        rows[at] = cells
    header = _fitted(rows[at], [row for row in rows[at + 1 :] if filled(row) > 1], label)
    sample_lines = [split(line, delimiter) for line in lines[:at] if line.startswith("!Sample_")]
    return Head(
        delimiter=delimiter,
        header=header,
        lines=at + 1,
        size=sum(map(len, head[: at + 1])),
        has_newlines=b"\n" in head[at],
        sample_lines=[row for row in sample_lines if len(row) == len(header)],
        sample_rows=sample_rows,
        first_value_column=gene_notes + 1 if gene_notes else 0,
    )


def is_comment(line: str) -> bool:
    return line.lstrip(' "').startswith(("#", "!"))


def split(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line.rstrip("\r\n")], delimiter=delimiter)
    return [cell.strip() for cell in next(reader, [])]


def filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _first_lines(content: bytes) -> list[bytes]:
    """Enough to see the table, however many comments come first."""
    head, others = [], 0
    for line in _LINE.finditer(content):
        head.append(line.group())
        others += not head[-1].startswith((b"#", b"!"))
        if others == _HEAD_LINES or (line.end() > _HEAD_BYTES and len(head) > 1):
            break
    return head


def _delimiter(lines: list[str], label: str) -> str:
    """The first separator that is on most lines. Commas come late, as they can be decimal."""
    content = [line for line in lines if line.strip() and not is_comment(line)][-20:]
    for delimiter in _DELIMITERS:
        if 2 * sum(delimiter in line for line in content) > len(content):
            return delimiter
    raise InputError(f"{label} has no columns separated by tabs, commas or semicolons.")


def _header_line(rows: list[list[str]]) -> int:
    """The first row that is about as full as any; titles and notes above it are sparser."""
    fullest = max(map(filled, rows))
    enough = max(2, min(fullest - 1, int(0.8 * fullest)))
    candidates = [at for at, row in enumerate(rows) if filled(row) >= enough]
    for at, following in itertools.pairwise(candidates):
        fuller = filled(rows[following]) > filled(rows[at])
        wordy = not any(map(is_numeral, rows[following]))
        if not (fuller and wordy and rows[at][0] and filled(rows[at]) < 4):
            return at
    return candidates[-1] if candidates else 0


def _commented_header(
    above: list[str], first: list[str], delimiter: str
) -> tuple[int, list[str]] | None:
    """The line and cells of a comment that fits the table, if the first row under it is data."""
    comments = [at for at, line in enumerate(above) if line.lstrip(' "').startswith("#")]
    if not comments or not first or not first[0] or names_genes(first[0]):
        return None
    cells = split(above[comments[-1]], delimiter)
    cells[0] = cells[0].lstrip("# ")
    is_data = any(map(is_numeral, first)) or any(map(str.isdigit, first[0]))
    fits = len(cells) == len(first) and filled(cells) >= max(2, filled(first) - 1)
    # cBioPortal's last comment is a row of numbers.
    return (comments[-1], cells) if is_data and fits and not is_numeral(cells[0]) else None


def _fitted(header: list[str], below: list[list[str]], label: str) -> list[str]:
    """The header, as wide as the rows."""
    if not header or not below:
        raise no_rows(label)
    if all(len(row) == len(header) + 1 for row in below):
        # R leaves the row names without a heading; other tools end each row with a delimiter.
        return ["", *header] if any(row[-1] for row in below) else [*header, ""]
    if not header[-1] and all(len(row) == len(header) - 1 for row in below):
        return header[:-1]
    return header
