"""Segments of copy number (a SEG file) as samples x genes."""

import numpy as np
import pandas as pd

from .. import limits
from ..errors import InputError
from ..study.accounts import AssayAccount, SegmentAccount
from ..study.builds import NO_CHROMOSOME
from ..study.study import Assay
from .coordinates import read_coordinates
from .gene_means import gene_means
from .glimpse import Glimpse
from .grid import Grid
from .matrix import check_long_form_size
from .segment_columns import SegmentColumns, segment_columns
from .values import read_values

_MOST_COPIES = 10_000
# A gene with no copy left is put one halving below a single copy, as zero has no logarithm.
_FEWEST_COPIES = 0.5
_HALF_A_GENOME = 1.5e9


def read_segments(grid: Grid, genes: pd.DataFrame, build: str) -> Assay:
    """`genes` is what `read_gene_positions` gives, and `build` is empty if it is not stated."""
    if len(grid.rows) > limits.SEGMENTS:
        raise InputError(
            f"{grid.label} has over the limit of {limits.SEGMENTS:,} segments. "
            "Pass segments, and not bins or probes."
        )
    columns = segment_columns(Glimpse.of_grid(grid), grid.label)
    rows = _read_rows(grid.without_comments(), columns, build)
    elsewhere, empty = rows.chromosome == NO_CHROMOSOME, rows.value.isna()
    segments = rows[~elsewhere & ~empty].drop_duplicates().sort_values(["sample", "start", "stop"])
    if segments.empty:
        raise InputError(f"No segment in {grid.label} has a value.")
    values = _by_gene(segments, genes, columns.absolute, grid.label)
    _check_coverage(values, grid.label)
    reach = segments.groupby("sample").stop.cummax().groupby(segments["sample"]).shift()
    how = SegmentAccount(
        segments=len(segments),
        value_columns=[grid.header[column] for column in columns.values],
        absolute=columns.absolute,
        build=build,
        # Neighbours may share the base at which they meet.
        overlapping=int((segments.start + 1 < reach).sum()),
        without_value=int((empty & ~elsewhere).sum()),
        on_other_contigs=int(elsewhere.sum()),
        genes_not_covered=len(genes) - values.shape[1],
    )
    account = AssayAccount.of_long_form("copy number", values.shape, grid.header[columns.sample])
    counts = {"features": values.shape[1], "samples": len(values)}
    return Assay(values, counts, account.model_copy(update={"segments": how}))


def _read_rows(grid: Grid, columns: SegmentColumns, build: str) -> pd.DataFrame:
    rows = read_coordinates(grid, columns.coordinates, build).on_one_line()
    rows["sample"] = grid.strings(columns.sample).to_pandas().astype("category")
    rows["value"] = read_values(grid, columns.values).sum(axis=0)
    if (unnamed := (rows["sample"] == "") & rows.value.notna()).any():
        raise InputError(f"{grid.label}, row {grid.rows[unnamed.argmax()]} names no sample.")
    lowest = 0 if columns.absolute else -_MOST_COPIES
    if (odd := (rows.value < lowest) | (rows.value > _MOST_COPIES)).any():
        row, heading = odd.argmax(), grid.header[columns.values[0]]
        raise InputError(
            f"{grid.label}, row {grid.rows[row]}: {rows.value[row]:g} in {heading} is no number "
            "of copies. Head a column of log2 ratios with seg.mean."
        )
    return rows


def _by_gene(
    segments: pd.DataFrame, genes: pd.DataFrame, absolute: bool, label: str
) -> pd.DataFrame:
    by_sample = segments.groupby("sample", observed=True).indices
    samples = sorted(by_sample)
    check_long_form_size(len(samples), len(genes), label)
    start, stop, value = (segments[name].to_numpy() for name in ("start", "stop", "value"))
    # In the genome's order, the search for each gene starts where the last one ended.
    along = np.argsort(genes.start.to_numpy())
    places = genes[["start", "stop"]].to_numpy()[along].T.copy()
    values = np.empty((len(samples), len(genes)))
    for row, sample in zip(values, samples, strict=True):
        own = by_sample[sample]
        ratios = _log_ratios(value[own], stop[own] - start[own]) if absolute else value[own]
        row[along] = gene_means(start[own], stop[own], ratios, places)
    covered = ~np.isnan(values).all(axis=0)
    if not covered.any():
        raise InputError(
            f"No segment in {label} touches a gene. Its positions must be in bases, and of the "
            "same build as the genes'."
        )
    return pd.DataFrame(values.compress(covered, axis=1), samples, genes.index[covered], copy=False)


def _log_ratios(copies: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Against the sample's median, since a doubled genome does not double any gene's share of RNA.

    Less than half of a genome does not show its median, and is taken as diploid.
    """
    copies, usual = np.maximum(copies, _FEWEST_COPIES), 2.0
    if lengths.sum() >= _HALF_A_GENOME:
        order = np.argsort(copies)
        usual = copies[order][np.searchsorted(np.cumsum(lengths[order]), lengths.sum() / 2)]
    return np.log2(copies / usual)


def _check_coverage(values: pd.DataFrame, label: str) -> None:
    """What no segment covers is unknown. If that is most genes, it was meant as unchanged."""
    share = 1 - np.median(np.isnan(values.to_numpy()).mean(axis=1))
    if share < 0.5:
        raise InputError(
            f"A typical sample in {label} has segments over only {share:.0%} of the file's genes, "
            "so it seems to list the gains and losses alone. Pass the unchanged segments too."
        )
