"""Figures of GO processes."""

import textwrap
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from ..gene_sets.processes import MODES
from ..numeric.multiple_testing import FDR_LEVEL
from ..record.record import Record
from .colours import INK, colour
from .style import (
    WIDTH,
    Picture,
    add_panel,
    cluster_legend,
    legend_height,
    panel,
    row_labels,
    write,
    write_key,
    write_rows,
)

_DOT_PLOT_TERMS = 16
_REPRESENTATIVE_PROCESSES = 10
# Greys, since colour stands for clusters throughout.
_MODE_GREYS = ("#111111", "#666666", "#AAAAAA", "#E2E2E2")


def term_dots(record: Record) -> Picture | None:
    table = record.enrichment
    heads = table[table.go_id == table.representative]
    if heads.empty:
        return None
    each = max(1, _DOT_PLOT_TERMS // heads.cluster.nunique())
    terms = heads.groupby("cluster").head(min(each, 5)).drop_duplicates("go_id")
    terms = terms.nsmallest(_DOT_PLOT_TERMS, "p").sort_index()
    dots = table[table.go_id.isin(terms.go_id) & (table.fdr < FDR_LEVEL)]
    rows = dots.go_id.map({go_id: row for row, go_id in enumerate(terms.go_id)})
    strength = -np.log10(dots.fdr.clip(lower=1e-300))
    area = 200 / max(strength.max(), 3)
    labels, height = row_labels(terms.term)
    figure, axes = panel(height, left=2.65, top=0.45)
    axes.scatter(
        dots.cluster,
        rows,
        12 + area * strength,
        [colour(x) for x in dots.cluster],
        linewidths=0,
        zorder=3,
    )
    write_rows(axes, labels)
    axes.set_xticks(range(1, record.k + 1, 1 if record.k <= 10 else 1 + record.k // 7))
    axes.set(xlim=(0.4, record.k + 0.6), xlabel="Cluster")
    axes.hlines(range(len(terms)), 0.4, record.k + 0.6, color="#EEEEEE", linewidth=0.8)
    names = [f"{x.term}\nCluster {x.cluster}, FDR {x.fdr:.2g}" for x in dots.itertuples()]
    figure.name_spots(axes, dots.cluster, rows, names, (0.15, 0.15))
    top = figure.get_figheight() - 0.25
    write(figure, 2.65, top, "FDR")
    for x, level in ((3.15, 2), (4.0, max(3, int(strength.max())))):
        size = np.sqrt(12 + area * level)
        key = Line2D([x], [top], marker="o", markersize=size, color=INK, markeredgewidth=0)
        figure.add_artist(key).set_transform(figure.dpi_scale_trans)
        write(figure, x + 0.15, top, f"1e-{level}")
    return figure


def functional_modes(record: Record) -> Picture | None:
    if _processes(record).empty:
        return None
    figure = Picture((WIDTH, 3.6))
    methods = record.tables["modes"].groupby("method", sort=False)
    for left, (method, table) in zip((0.75, 2.9), methods, strict=True):
        axes, shares = add_panel(figure, left, 0.55, 2, 2.25), table.iloc[:, 2:].to_numpy()
        _stack(axes, table.cluster, shares, _MODE_GREYS, upright=True)
        axes.set(
            title=textwrap.fill(method, 22),
            xlabel="Cluster",
            xlim=(0.4, record.k + 0.6),
            ylim=(0, 1),
            yticks=[0, 0.5, 1] if left < 1 else [],
        )
        axes.set_xticks(range(1, record.k + 1, 1 + record.k // 11))
        axes.tick_params(labelsize=9)
        if left < 1:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.set_ylabel("Annotations")
    for place, entry in enumerate(zip(_MODE_GREYS, MODES, strict=True)):
        write_key(figure, 1.1 + 1.7 * (place // 2), 3.45 - 0.19 * (place % 2), [entry])
    return figure


def all_processes(record: Record) -> Picture | None:
    if _processes(record).empty:
        return None
    shares = _shares(record.tables["processes"])
    order = np.lexsort((-shares.max(axis=1), shares.argmax(axis=1)))
    shares = shares[order]
    figure, axes = panel(2.6, left=0.8, bottom=0.35, top=legend_height(record.k))
    colours = [colour(cluster + 1) for cluster in range(record.k)]
    steps = np.vstack([shares, shares[-1:]]).T
    axes.stackplot(range(len(shares) + 1), steps, colors=colours, step="post", linewidth=0)
    axes.set(xlim=(0, len(shares)), ylim=(0, 1), xticks=[], yticks=[0, 0.5, 1])
    axes.set_ylabel("Share of the process's genes")
    axes.set_xlabel(f"Processes (n = {len(shares):,}), by their largest cluster")
    axes.xaxis.set_label_coords(0.5, -0.03)
    names, reach = record.tables["processes"].term.iloc[order], (2.1 / len(shares), 1.3)
    figure.name_spots(axes, np.arange(len(shares)) + 0.5, 0.5, names, reach)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    cluster_legend(figure, record.k)
    return figure


def representative_processes(record: Record) -> Picture | None:
    table = _processes(record)
    table = table[table.go_id == table.representative].head(_REPRESENTATIVE_PROCESSES)
    if table.empty:
        return None
    shares = _shares(table)
    labels, height = row_labels(table.term)
    figure, axes = panel(height, left=2.65, top=legend_height(record.k), right=0.3)
    colours = [colour(cluster + 1) for cluster in range(record.k)]
    _stack(axes, range(len(table)), shares, colours, upright=False)
    write_rows(axes, labels)
    axes.set(xlim=(0, 1), xticks=[0, 0.5, 1], xlabel="Share of its genes")
    figure.name_spots(axes, 0.5, np.arange(len(table)), table.term, (1.05, 0.15))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    cluster_legend(figure, record.k)
    return figure


def _stack(
    axes: Axes, places: Iterable[int], shares: np.ndarray, shades: Sequence[str], upright: bool
) -> None:
    """A bar for each row of `shares`. As one artist, they are many times quicker to draw."""
    boxes = np.array(
        [
            [(at - 0.4, end - share), (at + 0.4, end - share), (at + 0.4, end), (at - 0.4, end)]
            for at, row in zip(places, np.nan_to_num(shares), strict=True)
            for share, end in zip(row, row.cumsum(), strict=True)
        ]
    )
    outlines = list(boxes if upright else boxes[..., ::-1])
    axes.add_collection(PolyCollection(outlines, facecolors=shades, linewidths=0))


def _processes(record: Record) -> pd.DataFrame:
    """Among thousands of genes there are none: those do not stand apart from the genome."""
    return record.tables.get("processes", pd.DataFrame(columns=["go_id", "representative"]))


def _shares(processes: pd.DataFrame) -> np.ndarray:
    counts = processes.filter(like="cluster_").to_numpy(float)
    return counts / counts.sum(axis=1, keepdims=True)
