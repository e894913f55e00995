"""A table of measurements as samples x features, whichever way round it was saved."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa

from .. import limits
from ..errors import InputError
from ..numeric.threads import blocks, thread_map
from ..study.cells import Cells, is_remarks, numbers, plain_numbers, simplified
from ..study.gene_names import GeneNames, looks_like_date
from ..study.sample_ids import identify
from .grid import Grid

GENE_HEADINGS = {
    *("HUGOSYMBOL", "HGNCSYMBOL", "SYMBOL", "GENESYMBOL", "GENE", "GENES", "GENENAME", "GENEID"),
    *("ENTREZGENEID", "ENTREZID", "ENTREZ", "LOCUSID", "ENSEMBL", "ENSEMBLID", "ENSEMBLGENEID"),
    *("MIRNAID", "COMPOSITEELEMENTREF", "FEATURE"),
}
_SAMPLE_HEADINGS = ("SAMPLEID", "SAMPLE", "BARCODE", "PATIENTID", "PATIENT")
_NOTE_HEADINGS = {"CYTOBAND", "DESCRIPTION", "GENETYPE", "GENEBIOTYPE", "CHROMOSOME", "STUDYID"}
_NOT_SAMPLES = {*GENE_HEADINGS, *_SAMPLE_HEADINGS, *_NOTE_HEADINGS}
_SUMMARY_ROWS = {"total", "totals", "grand total", "sum", "mean", "average", "median"}
_MIN_RECOGNIZED = 0.25


def read_assay(
    grid: Grid, names: GeneNames, known_samples: list[str], must_be_genes: bool
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The values, and a count of each irregularity. `known_samples` tells rows from columns."""
    id_columns, keys = _id_columns(grid), {identify(label).key for label in known_samples}

    def is_sample(label: str) -> bool:
        return bool((identity := identify(label)).patient) or identity.key in keys

    value_columns = [
        index
        for index, heading in enumerate(grid.header)
        if index not in id_columns and simplified(heading) not in _NOT_SAMPLES
        if heading or index > 0  # not the row counter that pandas and R write
        if not is_remarks(grid.columns[index]) or is_sample(heading)
    ]
    across = [grid.header[index] for index in value_columns]
    down = list(zip(*map(grid.text, id_columns), strict=True))
    if not across:
        raise InputError(f"{grid.label} has no columns of values.")
    in_rows = _samples_in_rows(across, [labels[0] for labels in down], names, is_sample, grid)
    values = _values(grid, value_columns)
    features: list[tuple[str, ...]]
    if in_rows:
        samples, features, values = [labels[0] for labels in down], [(x,) for x in across], values.T
        samples, features, values = _without_id_rows(samples, features, values)
    else:
        samples, features = across, down
    if "" in samples:
        raise InputError(f"{grid.label} has values without a sample ID. Name or remove them.")
    if len(samples) > limits.SAMPLES:
        raise InputError(f"{grid.label} has over the limit of {limits.SAMPLES:,} samples.")
    counts = Counter(features=len(features), samples=len(samples))
    chosen = _one_column_each(_name(features, names, must_be_genes, counts, grid), values, counts)
    frame = pd.DataFrame(
        values.take(list(chosen.values()), axis=1), samples, list(chosen), copy=False
    )
    return frame, dict(counts)


def _id_columns(grid: Grid) -> list[int]:
    headings = [simplified(heading) for heading in grid.header]
    if genes := [index for index, heading in enumerate(headings) if heading in GENE_HEADINGS]:
        # R's row names come first and unnamed; a mere row counter would pass for Entrez IDs.
        row_names = not headings[0] and not all(map(str.isdigit, grid.text(0)))
        return [0] * row_names + genes
    return [next((headings.index(name) for name in _SAMPLE_HEADINGS if name in headings), 0)]


def _values(grid: Grid, columns: list[int]) -> np.ndarray:
    """Columns x rows."""
    height = len(grid.rows)
    values = np.empty((len(columns), height))

    def cells(part: slice) -> Cells:
        return pa.chunked_array([chunk for i in columns[part] for chunk in grid.columns[i].chunks])

    def parse_plain(part: slice) -> bool:
        if (plain := plain_numbers(cells(part))) is not None:
            values[part] = plain.reshape(-1, height)
        return plain is not None

    def place(position: int) -> str:
        column, row = columns[position // height], position % height
        heading = grid.header[column] or column + 1
        return f"{grid.label}, row {grid.rows[row]} ({grid.text(0)[row]}), column {heading}"

    # Plain numbers go by in small blocks. Any other spelling is judged on the whole table.
    parts = blocks(len(columns), max(1, 200_000 // height))
    if not grid.semicolons and all(thread_map(parse_plain, parts)):
        return values
    return numbers(cells(slice(None)), grid.semicolons, place).reshape(-1, height)


def _samples_in_rows(
    across: list[str],
    down: list[str],
    names: GeneNames,
    is_sample: Callable[[str], bool],
    grid: Grid,
) -> bool:
    def gene_share(labels: list[str]) -> float:
        return sum(names.resolve([label])[0] is not None for label in labels) / len(labels)

    rows, columns = (np.mean(list(map(is_sample, labels))) for labels in (down, across))
    if not rows and not columns:
        # With no sample in common, the merge will say so, and show an ID from each side.
        return gene_share(across) > gene_share(down)
    if min(rows, columns) > max(rows, columns) / 2:
        raise InputError(
            f"Both the rows and the columns of {grid.label} look like sample IDs. "
            "Name the genes by symbol."
        )
    return rows > columns


def _without_id_rows(
    samples: list[str], features: list[tuple[str, ...]], values: np.ndarray
) -> tuple[list[str], list[tuple[str, ...]], np.ndarray]:
    """A transposed cBioPortal table has its Entrez IDs in a row."""
    is_id = np.array([simplified(label) in GENE_HEADINGS for label in samples])
    for ids in values[is_id]:
        features = [(*labels, f"{id_:.0f}") for labels, id_ in zip(features, ids, strict=True)]
    return (
        [label for label, skip in zip(samples, is_id, strict=True) if not skip],
        features,
        values[~is_id],
    )


def _name(
    features: list[tuple[str, ...]],
    names: GeneNames,
    must_be_genes: bool,
    counts: Counter[str],
    grid: Grid,
) -> list[tuple[str, int]]:
    """Each feature's name (empty to drop it), and how sure the match is."""
    matches = [names.resolve(labels) for labels in features]
    recognized = sum(symbol is not None for symbol, _ in matches) / len(matches)
    if must_be_genes and recognized < _MIN_RECOGNIZED:
        example = next(f for f, (symbol, _) in zip(features, matches, strict=True) if not symbol)
        raise InputError(
            f"Only {recognized:.0%} of the genes in {grid.label} are recognized; {example[0]!r} is "
            "not. Use human gene symbols, Entrez IDs or Ensembl IDs."
        )
    # miRNAs and antibodies have gene aliases, but are known, and told apart, by their own names.
    own_names = any(re.match(r"(?i)hsa-|.*\|\w+_p[STY]\d", labels[0]) for labels in features)
    if not must_be_genes and (recognized < 0.5 or own_names):
        return [(labels[0], 0) for labels in features]
    named = []
    for labels, (symbol, sureness) in zip(features, matches, strict=True):
        own = next((label for label in labels if label), "")
        if any(map(looks_like_date, labels)):
            counts["dates_restored" if symbol else "dates_dropped"] += 1
            own = ""
        elif not labels[0]:
            counts["blank_symbols"] += 1
        if not symbol:
            counts["unrecognized"] += 1
        elif symbol not in labels:
            counts["renamed"] += 1
        named.append((symbol or own, sureness))
    return named


def _one_column_each(
    named: list[tuple[str, int]], values: np.ndarray, counts: Counter[str]
) -> dict[str, int]:
    """Of a feature's columns: the surest match, then the fullest, then the highest.

    The first in the file would make the result depend on the order of its rows.
    """
    candidates = defaultdict(list)
    for column, (name, _) in enumerate(named):
        candidates[name].append(column)
    counts["unnamed_dropped"] = len(candidates.pop("", []))
    for name in [name for name in candidates if name.lower() in _SUMMARY_ROWS]:
        del candidates[name]
    counts["repeated_features"] = sum(len(columns) - 1 for columns in candidates.values())

    def merit(column: int) -> tuple[int, int, float, list[float]]:
        observed = np.sort(values[:, column][~np.isnan(values[:, column])])
        return named[column][1], len(observed), observed.sum(), observed.tolist()

    return {
        name: columns[0] if len(columns) == 1 else max(columns, key=merit)
        for name, columns in sorted(candidates.items())
    }
