"""Rows under the header that describe the columns, such as Firehose's `normalized_count`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from ..errors import InputError
from ..study.cells import is_numeral, is_word
from .grid import Grid
from .headings import measure_of, names_genes
from .sample_columns import KnownSamples

_MAX_ROWS = 30
_COLUMNS_EXAMINED = 50


def with_all_header_rows(grid: Grid, is_data: Callable[[int], bool]) -> Grid:
    """Set apart the first rows that have words where the table has numbers.

    `is_data` says whether a row names a gene or a sample, which keeps its bad cells an error.
    """
    height, width = len(grid.rows), len(grid.header)
    numeric = [
        column
        for column in range(width - 1, 0, -1 - width // _COLUMNS_EXAMINED)
        if any(is_numeral(grid.cell(row, column)) for row in (height // 2, height - 1))
    ]

    def is_header(row: int) -> bool:
        if names_genes(grid.cell(row, 0)):  # the Entrez IDs of a transposed table
            return True
        cells = [grid.cell(row, column) for column in numeric]
        return 2 * sum(map(is_word, cells)) > len(cells) and not is_data(row)

    count = 0
    while count < min(_MAX_ROWS, height - 1) and is_header(count):
        count += 1
    return grid.with_header_rows(count)


def with_samples_as_header(grid: Grid, known: KnownSamples) -> Grid:
    """The first header row may hold groups, and another the samples' IDs."""
    if not grid.more_headers or known.share(grid.header):
        return grid
    distinct = [row for row in grid.more_headers if len(set(row)) > 0.8 * len(row)]
    best = max(distinct, key=known.share, default=None)
    if best is None or (not known.share(best) and len(set(best)) < 2 * len(set(grid.header))):
        return grid
    others = [grid.header, *(row for row in grid.more_headers if row is not best)]
    return replace(grid, header=best, more_headers=others)


def check_one_measure(grid: Grid, columns: list[int]) -> None:
    samples = {grid.header[column] for column in columns}
    for row in grid.more_headers:
        measures = sorted({row[column] for column in columns})
        if len(columns) >= 2 * len(samples) and len(columns) == len(samples) * len(measures):
            raise _several_measures(grid.label, measures)
    named = Counter(filter(None, map(measure_of, samples)))
    if len(named) > 1 and len(set(named.values())) == 1 and named.total() > len(samples) / 2:
        raise _several_measures(grid.label, sorted(named))


def _several_measures(label: str, measures: list[str]) -> InputError:
    return InputError(
        f"{label} has several columns for each sample ({', '.join(measures[:5])}). "
        "Keep one of them."
    )
