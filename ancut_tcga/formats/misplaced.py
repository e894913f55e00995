"""Segments, mutations and gene sets that were passed as something else, and where each goes."""

import re

from ..errors import InputError
from .glimpse import first_bytes, glimpse
from .maf import is_surely_maf
from .other_kinds import MUTATIONS, SEGMENTS
from .segment_columns import is_surely_segments
from .source import InputFile

_PLACES = {
    "segments": SEGMENTS,
    "mutations": MUTATIONS,
    "gene sets": "gene sets (GMT). Pass it with --gene-sets FILE.",
}
_GMT_NAME = re.compile(r"(?i).*\.gmt(\.txt|\.gz)?")
_SET_WITH_LINK = re.compile(rb"[^\t]+\thttps?://\S+\t[^\t]")  # as MSigDB describes each


def check_place(source: InputFile, *welcome: str) -> None:
    """`welcome` are the keys of _PLACES that this input may hold."""
    held = _held_in(source)
    if held and held not in welcome:
        raise InputError(f"{source.label} holds {_PLACES[held]}")


def _held_in(source: InputFile) -> str:
    header = glimpse(source).header
    if is_surely_maf(header):
        return "mutations"
    if is_surely_segments(header):
        return "segments"
    return "gene sets" if not source.in_memory and _holds_gene_sets(source) else ""


def _holds_gene_sets(source: InputFile) -> bool:
    """A single set passes for a list of genes, which it is."""
    lines = first_bytes(source).strip().split(b"\n", 2)
    is_named = _GMT_NAME.fullmatch(source.file_name)
    return len(lines) > 1 and bool(is_named or all(map(_SET_WITH_LINK.match, lines[:2])))
