"""Which columns name the genes: those whose values HGNC knows, and that agree with each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from ..errors import InputError
from ..study.gene_names import GeneNames, is_gene_id, label_parts
from .headings import names_genes

Item = TypeVar("Item", str, tuple[str, str])

_EXAMINED = 1000
_MAX_ROW_NUMBER = 100_000


@dataclass(frozen=True, eq=False)
class Labels:
    """A column, or a header row, that may name genes."""

    position: int
    heading: str
    cells: list[str]
    names: GeneNames

    @cached_property
    def distinct(self) -> list[str]:
        return sorted(set(self.cells) - {""})

    @cached_property
    def _examined(self) -> list[tuple[list[str], str | None, int]]:
        parts = map(label_parts, _spread(self.distinct))
        return [(part, *self.names.resolve_parts(part)) for part in parts]

    @cached_property
    def recognized(self) -> float:
        """The share of the distinct values that are genes."""
        return _share([symbol is not None for _, symbol, _ in self._examined])

    @cached_property
    def only_ids(self) -> bool:
        return _share([all(map(is_gene_id, parts)) for parts, _, _ in self._examined]) > 0.5

    @cached_property
    def only_numbers(self) -> bool:
        return _share([parts[0].removesuffix(".0").isdigit() for parts, *_ in self._examined]) > 0.5

    @cached_property
    def genes(self) -> float:
        """About how many genes it names."""
        return 0.0 if self._is_row_numbers() else self.recognized * len(self.distinct)

    @property
    def evidence(self) -> float:
        """From 0 to 1: how surely these are genes, and not samples.

        Samples can be called P53 or 7157, so an alias does not count, and a number counts half.
        """
        sure = _share([sureness >= 2 for _, _, sureness in self._examined]) if self.genes else 0.0
        share = sure * len(self.distinct) / len(self.cells)
        return share / 2 if self.only_numbers else share

    def _is_row_numbers(self) -> bool:
        if not (numbers := whole_numbers(self.cells)):
            return False
        if is_counter(self.cells):
            return True
        # What a filter leaves of row numbers has gaps, and most small numbers are Entrez IDs.
        small = max(numbers) <= _MAX_ROW_NUMBER
        return small and self.recognized < 0.9 and not names_genes(self.heading)


@dataclass(frozen=True)
class GeneColumns:
    used: list[Labels]  # symbols before IDs; empty if nothing names genes
    contradicted: list[Labels]  # IDs that mostly disagree with the symbols
    trust_joined_ids: bool = True  # those in labels such as TP53|7157


def choose_gene_columns(
    candidates: list[Labels], label: str, mend: str = "Choose one with --gene-column."
) -> GeneColumns:
    most = max((column.genes for column in candidates), default=0)
    # A column of remarks may mention a few genes.
    naming = [
        column
        for column in candidates
        if column.genes > most / 4 or (column.genes and names_genes(column.heading))
    ]
    if not naming:
        return GeneColumns([], [])
    naming.sort(key=lambda column: (_standing(column), -column.genes, column.heading))
    best, *others = naming
    agreeing = [column for column in others if not _contradict(best, column)]
    contradicting = [column for column in others if column not in agreeing]
    for rival in contradicting:
        if _standing(rival) == _standing(best):
            raise InputError(
                f"The columns {best.heading!r} and {rival.heading!r} of {label} name different "
                f"genes. {mend}"
            )
    contradicted = [x for x in contradicting if x.only_ids and names_genes(x.heading)]
    # A second column of symbols could be one of synonyms, which are ambiguous.
    helping = [x for x in agreeing if x.only_ids or names_genes(x.heading)]
    return GeneColumns([best, *helping], contradicted, not _contradicts_itself(best))


def whole_numbers(cells: Sequence[str]) -> list[int]:
    """The cells as integers, or nothing unless all of them are."""
    digits = [cell.removesuffix(".0") for cell in cells]
    return list(map(int, digits)) if all(x.isdecimal() and len(x) < 19 for x in digits) else []


def is_counter(cells: Sequence[str]) -> bool:
    """Whether these are consecutive numbers, in any order."""
    numbers = set(whole_numbers(cells))
    return len(numbers) == len(cells) > 2 and max(numbers) - min(numbers) == len(cells) - 1


def _standing(column: Labels) -> tuple[bool, bool, bool]:
    """Lowest for the column to believe: symbols, then Ensembl IDs, then bare numbers."""
    return column.only_ids, column.only_numbers, not names_genes(column.heading)


def _contradict(left: Labels, right: Labels) -> bool:
    pairs = _spread(sorted(set(zip(left.cells, right.cells, strict=True))))
    resolve = left.names.resolve
    return _mostly_differ([(resolve([a])[0], resolve([b])[0]) for a, b in pairs])


def _contradicts_itself(column: Labels) -> bool:
    resolve, pairs = column.names.resolve_parts, []
    for parts in map(label_parts, _spread(column.distinct)):
        ids = [part for part in parts if is_gene_id(part)]
        symbols = [part for part in parts if not is_gene_id(part)]
        pairs.append((resolve(ids)[0], resolve(symbols)[0]))
    return _mostly_differ(pairs)


def _mostly_differ(pairs: list[tuple[str | None, str | None]]) -> bool:
    return _share([a != b for a, b in pairs if a and b]) > 0.5


def _spread(ordered: list[Item]) -> list[Item]:
    return ordered[:: 1 + len(ordered) // _EXAMINED]


def _share(flags: list[bool]) -> float:
    return sum(flags) / max(len(flags), 1)
