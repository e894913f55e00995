"""The few columns of a MAF that matter, a batch of rows at a time: a whole one can be gigabytes."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .. import limits
from ..errors import InputError
from .glimpse import HEAD_BYTES, head_of
from .grid import Grid, not_utf8
from .head import Head
from .headings import SAMPLE_HEADINGS, first_headed
from .streams import check_size
from .tables import PARQUET, WORKBOOK, read_table, workbook_as_text

# The best first. The last two may be absent.
_HEADINGS = {
    "sample": SAMPLE_HEADINGS,
    "gene": ("HUGO(GENE)?SYMBOL", "(GENE|HGNC)?SYMBOL", "GENENAME", "GENE(REFGENE)?"),
    "variant": (
        *("VARIANTCLASSIFICATION", "MUTATIONTYPE", "EFFECT", "(ONE)?CONSEQUENCE"),
        "EXONICFUNC(REFGENE)?",
    ),
    "entrez": ("ENTREZ(GENE)?ID",),
    "status": ("MUTATIONSTATUS",),
}
_NEEDED = {
    "sample": "Tumor_Sample_Barcode",
    "gene": "Hugo_Symbol",
    "variant": "Variant_Classification",
}
_SEQUENCED = re.compile(rb'(?im)(?:^|\r|\xbf)"?#\s*sequenced_samples\s*:([^\r\n]*)')
_BATCH_BYTES = 1 << 24
# Of the limit on rows. A file that gets this far is counted before the rest is parsed.
_SHARE_PARSED_UNCOUNTED = 0.02

# Opens the same file once more, and hands it to a function. A gzip stream may not rewind.
Reader = Callable[[Callable[[IO[bytes]], None]], object]


@dataclass(frozen=True)
class Batch:
    rows: pd.DataFrame  # text under the keys of _HEADINGS, by the row's number in the file
    headings: dict[str, str]  # what the file calls them
    sequenced: list[str] = field(default_factory=list)  # from `#sequenced_samples:` comments


def holds_mutations(header: list[str]) -> bool:
    """Also if it lacks one of the three columns, so that the reader can say which."""
    found = _columns(header).keys() & _NEEDED
    return len(found) == len(_NEEDED) or len(set(header) & set(_NEEDED.values())) > 1


def is_surely_maf(header: list[str]) -> bool:
    """A clinical table may have a gene and a type of mutation too, but not by these names."""
    return set(header) >= set(_NEEDED.values())


def grid_batch(grid: Grid, sequenced: list[str]) -> Batch:
    grid, columns = grid.without_comments(), _required_columns(grid.header, grid.label)
    cells = {name: grid.strings(at).to_pandas().array for name, at in columns.items()}
    headings = {name: grid.header[at] for name, at in columns.items()}
    return Batch(pd.DataFrame(cells, grid.rows), headings, sequenced)


def stream_batches(file: IO[bytes], label: str, read_anew: Reader) -> Iterator[Batch]:
    """Text with tabs is streamed. Any other table is read whole, within the limits of a table."""
    start = file.read(HEAD_BYTES)
    head = None if start.startswith((PARQUET, WORKBOOK)) else head_of(start)
    if not (head and head.delimiter == "\t" and head.has_newlines):
        yield _whole_table(start, file, label)
        return
    columns = _required_columns(head.header, label)
    above, text = start[: head.size], start[head.size :]
    line, is_counted = head.lines + 1, False
    while text := text + file.read(_BATCH_BYTES):
        rest = file.readline(_BATCH_BYTES)
        _check_bytes(file.tell(), label)
        if len(rest) == _BATCH_BYTES:
            raise InputError(f"{label} has a line of over {_BATCH_BYTES / 1e6:.0f} MB.")
        lines = (text + rest).split(b"\n")
        _check_is_whole(lines[-1], head, label)
        yield _batch(lines, line, head, columns, above, label)
        above, text, line = b"", b"", line + len(lines) - 1
        if line > _SHARE_PARSED_UNCOUNTED * limits.MUTATIONS and not is_counted:
            read_anew(partial(_check_whole_size, lines_above=head.lines, label=label))
            is_counted = True


def check_rows(rows: int, label: str) -> None:
    if rows > limits.MUTATIONS:
        raise InputError(
            f"{label} has over the limit of {limits.MUTATIONS:,} rows. "
            "Pass the mutations in genes alone."
        )


def _check_bytes(size: int, label: str) -> None:
    if size > limits.UNPACKED_BYTES:
        raise InputError(f"{label} is over the limit of {limits.UNPACKED_BYTES / 1e9:g} GB.")


def _check_whole_size(file: IO[bytes], lines_above: int, label: str) -> None:
    """Refuse in seconds what would otherwise be parsed for minutes, and then be refused."""
    lines = 0
    while text := file.read(_BATCH_BYTES):
        lines += int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
        check_rows(lines - lines_above, label)
        _check_bytes(file.tell(), label)


def _whole_table(start: bytes, rest: IO[bytes], label: str) -> Batch:
    buffer = io.BytesIO()
    for chunk in chain([start], iter(lambda: rest.read(_BATCH_BYTES), b"")):
        buffer.write(chunk)
        check_size(buffer.tell(), label)
    content = buffer.getvalue()
    if content.startswith(WORKBOOK):
        content = workbook_as_text(content, label)
    return grid_batch(read_table(content, label), _sequenced_in(content))


def _batch(
    lines: list[bytes], first: int, head: Head, columns: dict[str, int], above: bytes, label: str
) -> Batch:
    """Quotes are not special, as real MAFs have stray ones. Rows may lack their last cells."""
    width, needed = max(columns.values()) + 1, max(columns[name] for name in _NEEDED) + 1
    pick, picked, numbers, comments = itemgetter(*columns.values()), [], [], [above]
    for number, line in enumerate(lines, first):
        if line.startswith((b"#", b'"#')):
            comments.append(line)
            continue
        cells = line.split(b"\t", width)
        if (count := line.rstrip().count(b"\t") + 1) > len(head.header):
            raise _misfit(f"{label}, row {number}", count, head)
        if len(cells) < width:
            if sum(bool(cell.strip()) for cell in cells) <= 1:  # a blank line, or a footnote
                continue
            if len(cells) < needed:
                raise _misfit(f"{label}, row {number}", len(cells), head)
            cells += [b""] * width
        picked.append(pick(cells))
        numbers.append(number)
    try:
        text = {
            name: pc.utf8_trim(pa.array([row[at] for row in picked], pa.string()), ' "\r')
            for at, name in enumerate(columns)
        }
    except (pa.ArrowInvalid, UnicodeError):
        raise not_utf8(label) from None
    rows = pa.table(text).to_pandas().set_axis(np.array(numbers, int))
    headings = {name: head.header[at] for name, at in columns.items()}
    return Batch(rows, headings, _sequenced_in(b"\n".join(comments)))


def _check_is_whole(last_line: bytes, head: Head, label: str) -> None:
    """A row that stops early, and without a line's end, is where a copy broke off."""
    cells = last_line.rstrip().count(b"\t") + 1
    if cells > 1 and last_line.count(b"\t") + 1 < len(head.header) and last_line[:1] != b"#":
        raise _misfit(f"The last row of {label}", cells, head)


def _misfit(place: str, cells: int, head: Head) -> InputError:
    return InputError(
        f"{place}: {cells} cells under a header of {len(head.header)}. "
        "It may be cut short, or have a stray tab."
    )


def _sequenced_in(text: bytes) -> list[str]:
    listed = b" ".join(_SEQUENCED.findall(text)).decode(errors="replace")
    return re.findall(r'[^\s,;"]+', listed)


def _columns(header: list[str]) -> dict[str, int]:
    found = {name: first_headed(header, headings) for name, headings in _HEADINGS.items()}
    return {name: at for name, at in found.items() if at is not None}


def _required_columns(header: list[str], label: str) -> dict[str, int]:
    columns = _columns(header)
    if lacking := [heading for name, heading in _NEEDED.items() if name not in columns]:
        raise InputError(
            f"{label} has no column {lacking[0]}. A table of mutations needs "
            f"{', '.join(_NEEDED.values())}."
        )
    return columns
