"""Where a matrix keeps its samples, its features' names and its values."""

import re
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from ..study.cells import is_mostly_words
from ..study.clinical import matching_headings
from ..study.gene_names import GeneNames
from . import headings
from .gene_columns import GeneColumns, Labels, choose_gene_columns, is_counter
from .grid import Grid
from .header_rows import check_one_measure
from .id_columns import Patients, best_id_column, likely_id_column, matching_columns
from .sample_columns import KnownSamples, is_annotation, oddly_named
from .values import read_values

_NO_EVIDENCE, _CLEARLY_WEAKER = 0.2, 0.6
_CHROMOSOME = re.compile(r"(?i)(chr)?(\d\d?|X|Y|MT?)|NA|")


@dataclass(frozen=True)
class Hints:
    """What the other inputs and the settings say. They settle what a table leaves open."""

    samples: list[str] = field(default_factory=list)
    id_column: str = ""
    gene_column: str = ""
    orientation: str = "auto"


@dataclass(frozen=True)
class Layout:
    samples: list[str]
    values: np.ndarray  # samples x features
    genes: GeneColumns
    labels: Labels  # the features' names, if they are not genes
    id_columns: list[int]
    value_columns: list[int]
    descriptions: list[tuple[str, list[str]]]  # a heading, and its words on each sample


def label_columns(grid: Grid, names: GeneNames, known: KnownSamples, hints: Hints) -> list[Labels]:
    """The columns that may name the rows. Any counts would pass for Entrez IDs, so few may."""
    chosen = [x for name in (hints.gene_column, hints.id_column) for x in _named(grid, name)]
    # The first column, or the second after a row counter.
    leading = 2 if headings.is_unnamed(grid.header[0]) and is_counter(grid.text(0)) else 1

    def may_name_rows(at: int, heading: str) -> bool:
        if at == 0 or at in chosen or at < grid.first_value_column:
            return True
        likely = at < leading or _says_ids(heading) or is_mostly_words(grid.columns[at])
        return likely and heading not in known

    return [
        Labels(at, heading, grid.text(at), names)
        for at, heading in enumerate(grid.header)
        if may_name_rows(at, heading)
    ]


def samples_in_rows(
    grid: Grid, labels: list[Labels], names: GeneNames, known: KnownSamples, hints: Hints
) -> bool:
    """Each way round scores up to 1 for the genes on one side, and 1 for samples on the other."""
    across = [row[1:] for row in (grid.header, *grid.more_headers)]
    genes_down = max(column.evidence for column in labels)
    genes_across = max(Labels(0, "", row, names).evidence for row in across)
    for_rows = genes_across + max(known.share(column.cells) for column in labels)
    for_columns = genes_down + known.share(across[0])
    weaker, stronger = sorted([for_rows, for_columns])
    if weaker < _NO_EVIDENCE or weaker < _CLEARLY_WEAKER * stronger:
        return for_rows > for_columns
    if hints.orientation == "auto":
        raise InputError(
            f"Either the rows or the columns of {grid.label} could be the samples. "
            "Pass --orientation genes-in-rows or --orientation genes-in-columns."
        )
    return hints.orientation == "genes-in-columns"


def read_genes_in_rows(
    grid: Grid, labels: list[Labels], known: KnownSamples, hints: Hints
) -> Layout:
    chosen = _named(grid, hints.gene_column)
    candidates = [column for column in labels if column.position in chosen] or labels
    genes = choose_gene_columns(candidates, grid.label)
    named = [column for column in candidates if not is_counter(column.cells)] or candidates
    fallback = min(named, key=lambda column: not headings.names_genes(column.heading))
    id_columns = [column.position for column in genes.used or [fallback]]
    skipped = {*id_columns, *(x.position for x in labels if _holds_no_values(grid, x))}
    for at, odd in enumerate(oddly_named(grid.header, known)):
        if odd and (is_annotation(grid.header[at]) or _holds_chromosomes(grid, at)):
            skipped.add(at)
    # Illumina's arrays give each sample a second column, of detection p-values.
    skipped.update(at for at, x in enumerate(grid.header) if headings.measure_of(x) == "PVAL")
    columns = _other_columns(grid, skipped)
    check_one_measure(grid, columns)
    samples = [grid.header[column] for column in columns]
    descriptions = [(row[0], [row[column] for column in columns]) for row in grid.more_headers]
    values = read_values(grid, columns)
    return Layout(samples, values, genes, fallback, id_columns, columns, descriptions)


def read_samples_in_rows(
    grid: Grid, labels: list[Labels], names: GeneNames, hints: Hints
) -> Layout:
    positions = [x.position for x in labels if x.position == 0 or _holds_no_values(grid, x)]
    patients = Patients(hints.samples)
    found = matching_columns(grid, [column.position for column in labels], patients)
    found = [x for x in found if x.position in _named(grid, hints.id_column)] or found
    if found:
        id_column = best_id_column(found, patients, grid.label)
    else:
        id_column = likely_id_column(grid, positions)
    skipped = {id_column, *(x.position for x in labels if _holds_no_values(grid, x))}
    columns = _other_columns(grid, skipped)
    rows = [
        Labels(0, row[0], [row[column] for column in columns], names)
        for row in (grid.header, *grid.more_headers)
    ]
    genes = choose_gene_columns(rows, grid.label, mend="Remove one of these header rows.")
    descriptions = [(x.heading, x.cells) for x in labels if x.position != id_column]
    values = read_values(grid, columns).T
    return Layout(grid.text(id_column), values, genes, rows[0], [id_column], columns, descriptions)


def _named(grid: Grid, name: str) -> list[int]:
    return [grid.header.index(heading) for heading in matching_headings(name, grid.header)]


def _says_ids(heading: str) -> bool:
    return headings.names_genes(heading) or headings.names_ids(heading)


def _holds_no_values(grid: Grid, column: Labels) -> bool:
    return (
        column.position < grid.first_value_column
        or _says_ids(column.heading)
        or (column.position == 0 and headings.is_unnamed(column.heading))
        or is_counter(column.cells)
        or is_mostly_words(grid.columns[column.position])
    )


def _holds_chromosomes(grid: Grid, column: int) -> bool:
    cells = set(grid.text(column))
    return not cells.isdisjoint("XYxy") and all(map(_CHROMOSOME.fullmatch, cells))


def _other_columns(grid: Grid, skipped: set[int]) -> list[int]:
    if not (columns := [at for at in range(len(grid.header)) if at not in skipped]):
        raise InputError(f"{grid.label} has no columns of values.")
    return columns
