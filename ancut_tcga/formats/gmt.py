"""Gene sets in the GMT format: a line for each, with its name, a description and its members."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .. import limits
from ..errors import InputError
from ..study.gene_names import GeneNames, looks_like_date
from .grid import not_utf8
from .source import InputFile
from .streams import check_is_data, read_bytes
from .tables import workbook_as_text

_LAYOUT = "Each line needs a name, a description (which may be empty) and genes, split by tabs."
_MIN_RECOGNIZED = 0.25
# How a spreadsheet saves a description that has a line break in it.
_QUOTED_CELL = re.compile(r'\t"(?:[^"\t]|"")*+"(?=\t)')
_NAMES_A_SET = re.compile(r"[ \t,;]*+[^#]")  # neither blank nor a comment
_WEIGHT = re.compile(r",[\d.]+$")  # Enrichr's libraries have GENE,1.0
# Viruses' and bacteria's genes are written like tat or katG, and Reactome lists them.
_MICROBIAL = re.compile(r"[a-z]{3}[A-Z]?")


class GeneSet(NamedTuple):
    name: str
    description: str
    members: frozenset[str]


def read_gmt(source: InputFile, names: GeneNames) -> list[GeneSet]:
    """Members become approved symbols. One that HGNC does not know stays as it is."""
    sets = [
        GeneSet(row[0], row[1], frozenset(filter(None, row[2:])))
        for row in _rows(source)
        if any(row[2:]) and not row[0].startswith("#")
    ]
    if not sets:
        raise InputError(f"{source.label} holds no gene sets. {_LAYOUT}")
    if not all(one.name for one in sets):
        raise InputError(f"A gene set in {source.label} has no name. {_LAYOUT}")
    _check_descriptions(sets, names, source.label)
    return _resolved(_named_once(sets, source.label), names, source.label)


def sets_from_mapping(given: Mapping[str, Iterable[object]], names: GeneNames) -> list[GeneSet]:
    sets = []
    for name, members in given.items():
        if isinstance(members, str) or not isinstance(members, Iterable):
            raise InputError(f"The gene set {name!r} must be a list of genes.")
        sets.append(GeneSet(str(name), "", frozenset(str(x).strip() for x in members)))
    return _resolved(sets, names, "the dict")


def _rows(source: InputFile) -> list[list[str]]:
    _check_size(source.path.stat().st_size, source.label)
    content = read_bytes(source.path, source.label)
    _check_size(len(content), source.label)
    check_is_data(content, source.label)
    if content.startswith(b"PK\x03\x04"):
        content = workbook_as_text(content, source.label)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeError:
        raise not_utf8(source.label) from None
    text = _QUOTED_CELL.sub(lambda cell: re.sub(r"[\r\n]+", " ", cell[0]), text)
    lines = re.split(r"\r\n?|\n", text)
    _check_count(sum(1 for line in lines if _NAMES_A_SET.match(line)), source.label)
    if "\t" in text:
        rows = [line.split("\t") for line in lines]  # a description may hold a lone quote
    else:
        separator = max(",;", key=text.count)
        try:
            rows = list(csv.reader(lines, delimiter=separator, strict=True))
        except csv.Error:
            raise InputError(f"{source.label} is not a GMT file. {_LAYOUT}") from None
    return [[cell.strip().strip('"') for cell in row] for row in rows]


def _check_size(size: int, label: str) -> None:
    if size > limits.GENE_SET_BYTES:
        limit = f"{limits.GENE_SET_BYTES / 1e6:g} MB"
        raise InputError(f"{label} is over the limit of {limit} for gene sets. Pass a subset.")


def _check_count(sets: int, label: str) -> None:
    if sets > limits.GENE_SETS:
        raise InputError(f"{label} is over the limit of {limits.GENE_SETS:,} gene sets.")


def _check_descriptions(sets: list[GeneSet], names: GeneNames, label: str) -> None:
    """Without its description, each set would lose its first gene."""
    genes = [
        one.description
        for one in sets
        if names.is_approved(one.description) and one.description not in {one.name, *one.members}
    ]
    if len(genes) > len(sets) / 2:
        raise InputError(f"The second column of {label} holds genes, such as {genes[0]}. {_LAYOUT}")


def _named_once(sets: list[GeneSet], label: str) -> list[GeneSet]:
    """Reactome has pathways that share a name, and tells them apart by their descriptions."""
    distinct = list(dict.fromkeys(sets))
    uses = Counter(one.name for one in distinct)
    named = [
        one._replace(name=f"{one.name} ({one.description})")
        if uses[one.name] > 1 and one.description
        else one
        for one in distinct
    ]
    ((name, count),) = Counter(one.name for one in named).most_common(1)
    if count > 1:
        raise InputError(f"{label} has {count} different sets named {name[:80]!r}. Rename them.")
    return named


def _resolved(sets: list[GeneSet], names: GeneNames, label: str) -> list[GeneSet]:
    _check_count(len(sets), label)
    members = sorted({member for one in sets for member in one.members})
    if not members:
        raise InputError(f"There are no genes in {label}.")
    in_capitals = sum(member.isupper() for member in members) > len(members) / 2
    symbols = {x: _symbol(_WEIGHT.sub("", x), names, in_capitals) for x in members}
    unknown = [member for member, symbol in symbols.items() if not symbol]
    if len(unknown) > (1 - _MIN_RECOGNIZED) * len(members):
        raise InputError(
            f"Only {1 - len(unknown) / len(members):.0%} of the genes in {label} are recognized; "
            f"{unknown[0][:60]!r} is not. Use human gene symbols, Entrez IDs or Ensembl IDs."
        )
    return [one._replace(members=frozenset(symbols[x] or x for x in one.members)) for one in sets]


def _symbol(member: str, names: GeneNames, in_capitals: bool) -> str | None:
    """Among capitals, small letters mark another species' gene, which no human alias may claim."""
    stands_out = in_capitals and any(map(str.islower, member.replace("orf", "")))
    is_human = names.is_approved(member) and not _MICROBIAL.fullmatch(member)
    if stands_out and not is_human and not looks_like_date(member):
        return None
    return names.resolve([member])[0]
