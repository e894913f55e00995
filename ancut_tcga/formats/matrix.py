"""A table of measurements as samples x features, whichever way round it was saved."""

from dataclasses import replace

import pandas as pd

from .. import limits
from ..errors import InputError
from ..study.accounts import AssayAccount, Kind
from ..study.cells import is_numeral
from ..study.gene_names import GeneNames
from ..study.sample_types import types_of_levels
from ..study.study import Assay
from . import headings
from .features import name_features
from .gene_columns import Labels
from .grid import Grid
from .header_rows import with_all_header_rows, with_samples_as_header
from .layout import (
    Hints,
    Layout,
    label_columns,
    read_genes_in_rows,
    read_samples_in_rows,
    samples_in_rows,
)
from .other_kinds import check_is_matrix
from .sample_columns import (
    KnownSamples,
    is_annotation,
    oddly_named,
    unlike_the_others,
    without_file_endings,
)


def read_assay(grid: Grid, names: GeneNames, kind: Kind, hints: Hints) -> Assay:
    check_is_matrix(grid)
    known = KnownSamples(hints.samples)
    grid = _with_true_header(grid, names, known)
    labels = label_columns(grid, names, known, hints)
    _check_not_long(grid, labels, known)
    in_rows = samples_in_rows(grid, labels, names, known, hints)
    if in_rows:
        layout = read_samples_in_rows(grid, labels, names, hints)
    else:
        layout = read_genes_in_rows(grid, labels, known, hints)

    samples, values = layout.samples, layout.values
    doubted = oddly_named(samples, known)
    unlike = {at for at, odd in enumerate(doubted) if odd and is_annotation(samples[at])}
    unlike.update(unlike_the_others(samples, values, doubted))
    kept = [at for at in range(len(samples)) if at not in unlike]
    if unlike:
        values = values[kept]
    _check_samples([samples[at] for at in kept], grid.label)
    features = name_features(layout.genes, layout.labels, values, kind, grid.label)
    frame = pd.DataFrame(
        values.take(list(features.positions.values()), axis=1),
        [samples[at] for at in kept],
        list(features.positions),
        copy=False,
    )
    read = {*layout.id_columns, *layout.value_columns}
    contradicted = [column.heading for column in layout.genes.contradicted]
    if not layout.genes.trust_joined_ids:
        contradicted.append(layout.genes.used[0].heading)
    account = AssayAccount(
        kind=kind,
        samples_in_rows=in_rows,
        samples=len(frame),
        features=features.counts["features"],
        id_columns=[grid.header[column] for column in layout.id_columns],
        recognized=round(features.recognized, 4),
        own_names=features.own_names,
        mouse_style=features.mouse_style,
        contradicted_ids=contradicted,
        not_samples=sorted(samples[at] for at in unlike),
        ignored=[x for at, x in enumerate(grid.header) if x and at not in read] + features.ignored,
    )
    return Assay(frame, features.counts, account, _sample_types(layout))


def _sample_types(layout: Layout) -> dict[str, str]:
    """From the first description that tells tumours from normal tissue."""
    for heading, cells in layout.descriptions:
        # GEO writes "tissue: normal".
        key = cells[0].rpartition(":")[0]
        levels = [cell.rpartition(":")[2].strip() for cell in cells]
        if types := types_of_levels(levels, key or heading):
            described = zip(layout.samples, levels, strict=True)
            return {sample: types[level] for sample, level in described if level in types}
    return {}


def _with_true_header(grid: Grid, names: GeneNames, known: KnownSamples) -> Grid:
    def is_data(row: int) -> bool:
        first = grid.cell(row, 0)
        return first in known or names.resolve([first])[1] >= 2

    grid = with_samples_as_header(with_all_header_rows(grid, is_data), known)
    first, *rest = grid.header
    if names.resolve([first])[1] >= 2 and all(map(is_numeral, rest)):
        raise InputError(
            f"{grid.label} starts with the gene {first}, and has no header. "
            "Add a first row that names the samples."
        )
    return replace(grid, header=without_file_endings(grid.header, known))


def _check_not_long(grid: Grid, labels: list[Labels], known: KnownSamples) -> None:
    repeating = [column for column in labels if 1 < len(column.distinct) <= len(grid.rows) / 5]
    genes = any(column.genes > len(column.distinct) / 2 for column in repeating)
    samples = any(
        headings.names_samples(column.heading) or known.share(column.distinct) > 0.5
        for column in repeating
    )
    if genes and samples:
        raise InputError(
            f"{grid.label} is in long form, with a row for each gene in each sample. "
            "Pivot it into a table of genes by samples."
        )


def _check_samples(samples: list[str], label: str) -> None:
    if "" in samples:
        raise InputError(f"{label} has values without a sample ID. Name or remove them.")
    if len(samples) < 2:
        raise InputError(
            f"{label} holds {'one sample' if samples else 'no samples'}. "
            "Pass one table of genes by samples."
        )
    _check_sample_limit(len(samples), label)


def check_long_form_size(samples: int, genes: int, label: str) -> None:
    """Before segments or mutations are spread into samples x genes."""
    if samples < 2:
        raise InputError(f"{label} holds one sample. Join the samples' files into one.")
    _check_sample_limit(samples, label)
    if samples * genes > limits.TABLE_CELLS:
        raise InputError(
            f"{label} has {samples:,} samples and {genes:,} genes, over the limit of "
            f"{limits.TABLE_CELLS:,} values. Pass a subset."
        )


def _check_sample_limit(samples: int, label: str) -> None:
    if samples > limits.SAMPLES:
        raise InputError(f"{label} has over the limit of {limits.SAMPLES:,} samples.")
