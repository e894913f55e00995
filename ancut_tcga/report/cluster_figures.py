"""Figures of the clusters themselves."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from ..numeric.columns import correlations
from ..numeric.threads import serial_blas
from ..record.record import Record
from ..study.genome import CHROMOSOMES, parse_locations
from .style import INK, WIDTH, Picture, add_panel, cluster_legend, colour, legend_height, panel

_HEATMAP_ROWS = 420  # a pixel each
_LINES_THAT_FIT = 2500
_PIXELS: dict[str, Any] = {"interpolation": "none", "aspect": "auto"}


def _evenly(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.iloc[np.linspace(0, len(rows) - 1, min(len(rows), _HEATMAP_ROWS)).astype(int)]


def heatmap(record: Record) -> Figure:
    genes = _evenly(record.clusters)
    patients = _evenly(record.tables["scores"].sort_values("cluster_1", kind="stable"))
    values = record.expression.loc[patients["sample"], genes.gene].to_numpy().T
    figure, axes = panel(3.0, left=0.6, bottom=0.35, top=legend_height(record.k), right=0.95)
    image = axes.imshow(values, "RdBu_r", vmin=-2.5, vmax=2.5, **_PIXELS)
    axes.set(xticks=[], yticks=[], xlabel="Patients, by their score in cluster 1")
    axes.spines[:].set_visible(False)
    strip = add_panel(figure, 0.42, 0.35, 0.14, 3.0)
    strip.imshow([[to_rgb(colour(cluster))] for cluster in genes.cluster], **_PIXELS)
    strip.set(xticks=[], yticks=[], ylabel="Genes")
    strip.spines[:].set_visible(False)
    scale = add_panel(figure, WIDTH - 0.85, 0.85, 0.1, 2.0)
    figure.colorbar(image, scale, ticks=[-2, 0, 2], label="Standardized expression")
    cluster_legend(figure, record.k)
    return figure


@serial_blas()
def similarity(record: Record) -> Figure:
    genes = _evenly(record.clusters)
    figure = Picture((WIDTH, 3.2 + legend_height(record.k)))
    strip = np.array([[to_rgb(colour(cluster)) for cluster in genes.cluster]])
    views = {"Observed": record.expression, "Regulated": record.regulated}
    for left, (title, frame) in zip((0.25, 2.65), views.items(), strict=True):
        axes, values = add_panel(figure, left, 0.7, 2.1, 2.1), frame[genes.gene].to_numpy()
        image = axes.imshow(correlations(values, values), "RdBu_r", vmin=-1, vmax=1, **_PIXELS)
        axes.imshow(
            strip,
            extent=(-0.5, len(genes) - 0.5, -0.01 * len(genes) - 0.5, -0.06 * len(genes) - 0.5),
            clip_on=False,
            **_PIXELS,
        )
        axes.set(ylim=(len(genes) - 0.5, -0.5))
        axes.set_axis_off()
        assisted = record.manifest.model.assisted or title == "Observed"
        axes.set_title(title if assisted else "No regulation used", pad=14)
    figure.colorbar(
        image,
        add_panel(figure, 1.5, 0.48, 2, 0.1),
        orientation="horizontal",
        ticks=[-1, 0, 1],
        label="Correlation",
    )
    cluster_legend(figure, record.k)
    return figure


def genome(record: Record) -> Figure | None:
    places = parse_locations(record.clusters.location).assign(cluster=record.clusters.cluster)
    places = places[places.chromosome.isin(CHROMOSOMES)]
    if places.empty:
        return None
    places["rank"] = places.chromosome.map(CHROMOSOMES.index)
    places = places.sort_values(["rank", "position"], kind="stable").reset_index(drop=True)
    # Genes of one band are in no known order, so each gets the band's middle, with an even spread.
    band = places.groupby(["rank", "position"])
    start = band.cluster.transform(lambda genes: genes.index[0])
    among = places.groupby(["rank", "position", "cluster"]).cluster
    along = start + band.cluster.transform("size") * (among.cumcount() + 0.5) / among.transform(
        "size"
    )
    figure, axes = panel(4.4, left=0.65)
    crowded = len(places) > _LINES_THAT_FIT
    width = 0.15 if crowded else 0.7
    for cluster, mine in along.groupby(places.cluster):
        axes.hlines(
            mine,
            cluster - 0.4,
            cluster + 0.4,
            color=colour(cluster),
            linewidth=width,
            rasterized=crowded,
        )
    sizes = places.groupby("rank").size()
    edges = sizes.cumsum()
    axes.hlines(edges, 0.5, record.k + 0.5, color=INK, linewidth=0.3, alpha=0.4)
    labelled = sizes.index[sizes > len(places) / 45]
    axes.set_yticks((edges - sizes / 2)[labelled], [CHROMOSOMES[x] for x in labelled], fontsize=8)
    axes.set_xticks(range(1, record.k + 1, 1 + record.k // 16))
    axes.set(
        xlim=(0.5, record.k + 0.5), ylim=(len(places), 0), xlabel="Cluster", ylabel="Chromosome"
    )
    return figure
