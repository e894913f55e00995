"""Figures of the cohort and the screen."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from statsmodels.duration.survfunc import SurvfuncRight

from ..cluster.stability import STABLE_FROM
from ..numeric.multiple_testing import FDR_LEVEL
from ..record.record import Record
from .style import (
    GREY,
    INK,
    WIDTH,
    add_panel,
    cluster_legend,
    colour,
    legend_height,
    panel,
    row_labels,
)
from .words import permutation_p


def funnel(record: Record) -> Figure:
    counts = record.manifest.counts
    samples = [("Samples named", counts.samples_named)]
    for reason, lost in counts.samples_left_out.items():
        samples.append((f"\N{MINUS SIGN}{lost}: {reason}", samples[-1][1] - lost))
    genes = [
        ("Genes read", counts.genes_read),
        ("measured and variable", counts.genes_usable),
    ]
    if not record.settings.takes_every_gene:
        genes.append(("passed the screen", counts.genes_screened))
    if record.settings.filters_by_go:
        genes.append(("with a GO process", counts.genes_clustered))
    steps = samples + genes
    shares = [count / group[0][1] for group in (samples, genes) for _, count in group]
    rows = np.arange(len(steps)) + 0.6 * (np.arange(len(steps)) >= len(samples))
    last = (len(samples) - 1, len(steps) - 1)
    labels, height = row_labels((label for label, _ in steps), 30)
    figure, axes = panel(height, left=2.5, bottom=0.2, right=0.7)
    bars = axes.barh(rows, shares, color=[INK if i in last else GREY for i in range(len(steps))])
    axes.bar_label(bars, [f"{count:,}" for _, count in steps], padding=3)
    axes.set_yticks(rows, labels)
    axes.set(xticks=[], xlim=(0, 1), ylim=(rows[-1] + 0.6, -0.6))
    axes.spines["bottom"].set_visible(False)
    return figure


def volcano(record: Record) -> Figure | None:
    genes = record.tables["prescreen"].dropna(subset="p")
    if genes.empty:
        return None
    cluster = genes.gene.map(record.clusters.set_index("gene").cluster)
    height = -np.log10(genes.p.clip(lower=1e-300))
    figure, axes = panel(2.9, top=legend_height(record.k))
    dots: dict[str, Any] = {
        "marker": "o",
        "linestyle": "",
        "markeredgewidth": 0,
        "rasterized": True,
    }
    axes.plot(
        genes.coef[cluster.isna()], height[cluster.isna()], color=GREY, markersize=2.5, **dots
    )
    for number in range(1, record.k + 1):
        mine = cluster == number
        axes.plot(genes.coef[mine], height[mine], color=colour(number), markersize=3, **dots)
    if (passing := genes.fdr < FDR_LEVEL).any():
        axes.axhline(height[passing].min(), color=INK, linewidth=0.8, linestyle="--")
    axes.set(xlabel="Cox coefficient (log hazard ratio)", ylabel="\N{MINUS SIGN}log10 p")
    axes.locator_params(nbins=6)
    cluster_legend(figure, record.k)
    return figure


def gap_curve(record: Record) -> Figure | None:
    if (curve := record.tables.get("gap")) is None:
        return None
    if curve.stability.isna().all():
        figure, upper = panel(2.9, left=0.85)
        lower = upper
    else:
        figure, upper = panel(1.5, left=0.85, bottom=2.15)
        lower = add_panel(figure, 0.85, 0.55, WIDTH - 1, 1.45)
        lower.sharex(upper)
        upper.tick_params(labelbottom=False)
        lower.plot(curve.k, curve.stability, color=INK, marker="o", markersize=3)
        lower.axhline(STABLE_FROM, color=INK, linewidth=0.8, linestyle="--")
        lower.set(ylabel="Least stable\ncluster", ylim=(0, 1.05))
    upper.errorbar(curve.k, curve.gap, curve.se, color=INK, marker="o", markersize=3, capsize=3)
    upper.set(ylabel="Gap")
    for axes in figure.axes:
        axes.axvline(record.k, color=GREY, linewidth=10, zorder=0, alpha=0.5)
    lower.xaxis.set_major_locator(MaxNLocator(integer=True))
    lower.set(xlabel="Number of clusters, K")
    return figure


def coherence_curve(record: Record) -> Figure | None:
    if (curve := record.tables.get("coherence")) is None:
        return None
    figure, axes = panel(2.9, left=0.85)
    axes.plot(curve.k, curve.coherence, color=INK, marker="o", markersize=3)
    axes.axvline(record.k, color=GREY, linewidth=10, zorder=0, alpha=0.5)
    axes.set(xlabel="Number of clusters, K", ylabel="Coherence in held-out patients")
    return figure


def survival_curves(record: Record) -> Figure | None:
    groups, model = record.tables.get("risk_groups"), record.manifest.model
    if groups is None or model.survival_p is None:
        return None
    figure, axes = panel(2.9, top=0.5)
    for (name, group), line in zip(groups.groupby("group"), ("-", "--"), strict=False):
        time, surviving = np.zeros(1), np.ones(1)
        if group.event.any():
            curve = SurvfuncRight(group.time, group.event, entry=group.entry)
            time, surviving = np.append(0, curve.surv_times), np.append(1, curve.surv_prob)
        axes.step(
            np.append(time, group.time.max()),
            np.append(surviving, surviving[-1]),
            where="post",
            color=INK,
            linestyle=line,
            label=f"{name} risk (n = {len(group)})",
        )
    axes.set(ylim=(0, 1.02), xlim=(0, None), ylabel="Share without an event")
    axes.set_xlabel(f"Time ({model.survival_columns['time'][:40]})")
    title = f"Permutation {permutation_p(model.survival_p, record.settings.permutations)}"
    figure.legend(loc="upper center", ncols=2, handlelength=2.2, title=title, borderpad=0)
    return figure
