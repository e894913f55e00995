"""Figures of the cohort and the screen."""

from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from ..cluster.stability import STABLE_FROM
from ..cohort.survival_headings import Heading, unit_of
from ..numeric.multiple_testing import FDR_LEVEL
from ..record.record import Record
from .cautions import SURVIVAL_LEVEL
from .colours import GREY, INK, colour
from .plain_names import plain_reason
from .style import (
    WIDTH,
    Picture,
    add_panel,
    cluster_legend,
    legend_height,
    panel,
    row_labels,
)
from .survival_curves import Group, draw_curves, margin_below
from .words import permutation_p

_DOTS_AS_SHAPES = 2500  # more would make a PDF slow to write and to open


def funnel(record: Record) -> Picture:
    counts = record.manifest.counts
    samples = [("Samples named", counts.samples_named)]
    for reason, lost in counts.samples_left_out.items():
        samples.append((f"\N{MINUS SIGN}{lost}: {plain_reason(reason)}", samples[-1][1] - lost))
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
    axes.barh(rows, shares, color=[INK if i in last else GREY for i in range(len(steps))])
    for row, share, label, (_, count) in zip(rows, shares, labels, steps, strict=True):
        axes.text(-0.04, row, label, ha="right", va="center")
        axes.text(share + 0.03, row, f"{count:,}", va="center")
    axes.set(xlim=(0, 1), ylim=(rows[-1] + 0.6, -0.6))
    axes.set_axis_off()
    return figure


def volcano(record: Record) -> Picture | None:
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
        "rasterized": len(genes) > _DOTS_AS_SHAPES,
    }
    axes.plot(
        genes.coef[cluster.isna()], height[cluster.isna()], color=GREY, markersize=2.5, **dots
    )
    for number, own in genes.assign(height=height).groupby(cluster):
        axes.plot(own.coef, own.height, color=colour(int(number)), markersize=3, **dots)
    if (passing := genes.fdr < FDR_LEVEL).any():
        axes.axhline(height[passing].min(), color=INK, linewidth=0.8, linestyle="--")
    axes.set(xlabel="Cox coefficient (log hazard ratio)", ylabel="\N{MINUS SIGN}log10 p")
    axes.locator_params(nbins=5)
    figure.name_spots(axes, genes.coef, height, genes.gene, (0.08, 0.08))
    cluster_legend(figure, record.k)
    return figure


def gap_curve(record: Record) -> Picture | None:
    if (curve := record.tables.get("gap")) is None:
        return None
    if curve.stability.isna().all():
        figure, upper = panel(2.9, left=0.85)
        lower = upper
    else:
        figure, upper = panel(1.5, left=0.85, bottom=2.15)
        lower = add_panel(figure, 0.85, 0.55, WIDTH - 1, 1.45)
        upper.set_xticks([])
        lower.plot(curve.k, curve.stability, color=INK, marker="o", markersize=3)
        lower.axhline(STABLE_FROM, color=INK, linewidth=0.8, linestyle="--")
        lower.set(ylabel="Least stable cluster", ylim=(0, 1.05), yticks=[0, 0.5, STABLE_FROM, 1])
    upper.errorbar(curve.k, curve.gap, curve.se, color=INK, marker="o", markersize=3, capsize=3)
    upper.set(ylabel="Gap")
    for axes in figure.axes:
        axes.axvline(record.k, color=GREY, linewidth=10, zorder=0, alpha=0.5)
        axes.set_xlim(0.5, curve.k.max() + 0.5)
    upper.locator_params("y", nbins=4)
    lower.xaxis.set_major_locator(MaxNLocator(integer=True))
    lower.set(xlabel="Number of clusters, K")
    return figure


def coherence_curve(record: Record) -> Picture | None:
    if (curve := record.tables.get("coherence")) is None:
        return None
    figure, axes = panel(2.9, left=0.85)
    axes.plot(curve.k, curve.coherence, color=INK, marker="o", markersize=3)
    axes.axvline(record.k, color=GREY, linewidth=10, zorder=0, alpha=0.5)
    axes.set(xlabel="Number of clusters, K", ylabel="Coherence in held-out patients")
    return figure


def survival_curves(record: Record) -> Picture | None:
    groups, m = record.tables.get("risk_groups"), record.manifest
    if groups is None or m.model.survival_p is None:
        return None
    curves = [
        Group(f"{name.capitalize()} risk", group, line=line)
        for (name, group), line in zip(groups.groupby("group"), ("-", "--"), strict=False)
    ]
    if m.reading and m.reading.survival:
        unit, endpoint = m.reading.survival.unit, m.reading.survival.endpoint
    else:  # format 1 kept only the column's name
        time = m.model.survival_columns["time"]
        unit, endpoint = unit_of(time), Heading.of(time).endpoint
    figure, axes = panel(2.5, left=0.95, bottom=margin_below(len(curves)), top=0.5)
    draw_curves(axes, curves, unit or "", endpoint)
    p = permutation_p(m.model.survival_p, record.settings.permutations)
    title = f"Permutation {p}".replace("<=", "\N{LESS-THAN OR EQUAL TO}")
    if m.model.survival_p > SURVIVAL_LEVEL:  # the curves may lie far apart all the same
        title += ": no evidence of prediction"
    figure.legend(loc="upper center", ncols=2, handlelength=2.2, title=title, borderpad=0)
    return figure
