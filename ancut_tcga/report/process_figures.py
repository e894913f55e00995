"""Figures of GO processes."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from ..gene_sets.processes import MODES
from ..numeric.multiple_testing import FDR_LEVEL
from ..record.record import Record
from .style import (
    INK,
    WIDTH,
    Picture,
    add_panel,
    cluster_legend,
    colour,
    legend_height,
    panel,
    row_labels,
)

_DOT_PLOT_TERMS = 16
_REPRESENTATIVE_PROCESSES = 10
# Greys, since colour stands for clusters throughout.
_MODE_GREYS = ("#111111", "#666666", "#AAAAAA", "#E2E2E2")


def term_dots(record: Record) -> Figure | None:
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
    figure, axes = panel(height, left=2.65, top=0.6)
    axes.scatter(
        dots.cluster,
        rows,
        12 + area * strength,
        [colour(x) for x in dots.cluster],
        linewidths=0,
        zorder=3,
    )
    axes.set_yticks(range(len(terms)), labels, fontsize=9)
    axes.set_xticks(range(1, record.k + 1, 1 if record.k <= 10 else 1 + record.k // 7))
    axes.set(xlim=(0.4, record.k + 0.6), ylim=(len(terms) - 0.4, -0.6), xlabel="Cluster")
    axes.grid(color="#EEEEEE")
    keys = [
        Line2D(
            [],
            [],
            marker="o",
            linestyle="",
            color=INK,
            markeredgewidth=0,
            markersize=np.sqrt(12 + area * level),
            label=f"1e-{level}",
        )
        for level in sorted({2, max(3, int(strength.max()))})
    ]
    figure.legend(
        handles=keys,
        title="FDR",
        loc="upper right",
        ncols=2,
        borderpad=0,
        handletextpad=1.0,
        columnspacing=1.8,
    )
    return figure


def functional_modes(record: Record) -> Figure | None:
    if _processes(record).empty:
        return None
    figure = Picture((WIDTH, 3.6))
    methods = record.tables["modes"].groupby("method", sort=False)
    for left, (method, table) in zip((0.75, 2.9), methods, strict=True):
        axes, shares = add_panel(figure, left, 0.55, 2, 2.25), table.iloc[:, 2:].to_numpy()
        below = shares.cumsum(axis=1) - shares
        for column, mode in enumerate(MODES):
            label = mode if left < 1 else None
            axes.bar(
                table.cluster,
                shares[:, column],
                bottom=below[:, column],
                color=_MODE_GREYS[column],
                label=label,
            )
        axes.set(
            title=textwrap.fill(method, 22),
            xlabel="Cluster",
            ylim=(0, 1),
            yticks=[0, 0.5, 1] if left < 1 else [],
        )
        axes.set_xticks(range(1, record.k + 1, 1 + record.k // 11))
        axes.tick_params(labelsize=9)
        if left < 1:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.set_ylabel("Annotations", labelpad=0)
    figure.legend(loc="upper center", ncols=2, borderpad=0)
    return figure


def all_processes(record: Record) -> Figure | None:
    if _processes(record).empty:
        return None
    shares = _shares(record.tables["processes"])
    shares = shares[np.lexsort((-shares.max(axis=1), shares.argmax(axis=1)))]
    figure, axes = panel(2.6, left=0.8, bottom=0.35, top=legend_height(record.k))
    colours = [colour(cluster + 1) for cluster in range(record.k)]
    steps = np.vstack([shares, shares[-1:]]).T
    axes.stackplot(range(len(shares) + 1), steps, colors=colours, step="post", linewidth=0)
    axes.set(xlim=(0, len(shares)), ylim=(0, 1), xticks=[], ylabel="Share of the process's genes")
    axes.set_xlabel(f"Processes (n = {len(shares):,}), by their largest cluster")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    cluster_legend(figure, record.k)
    return figure


def representative_processes(record: Record) -> Figure | None:
    table = _processes(record)
    table = table[table.go_id == table.representative].head(_REPRESENTATIVE_PROCESSES)
    if table.empty:
        return None
    shares = _shares(table)
    labels, height = row_labels(table.term)
    figure, axes = panel(height, left=2.65, top=legend_height(record.k), right=0.3)
    for cluster, before in enumerate((shares.cumsum(axis=1) - shares).T):
        axes.barh(range(len(table)), shares[:, cluster], left=before, color=colour(cluster + 1))
    axes.set_yticks(range(len(table)), labels, fontsize=9)
    axes.set(
        xlim=(0, 1), ylim=(len(table) - 0.4, -0.6), xticks=[0, 0.5, 1], xlabel="Share of its genes"
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    cluster_legend(figure, record.k)
    return figure


def _processes(record: Record) -> pd.DataFrame:
    """Among thousands of genes there are none: those do not stand apart from the genome."""
    return record.tables.get("processes", pd.DataFrame(columns=["go_id", "representative"]))


def _shares(processes: pd.DataFrame) -> np.ndarray:
    counts = processes.filter(like="cluster_").to_numpy(float)
    return counts / counts.sum(axis=1, keepdims=True)
