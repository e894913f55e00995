"""Figures of the clustered genes: their similarity, and their places in the genome."""

import numpy as np
import pandas as pd

from ..numeric.columns import correlations
from ..numeric.threads import serial_blas
from ..record.record import Record
from ..study.genome import CHROMOSOMES, parse_locations
from .colours import INK, colour
from .ordering import evenly
from .style import (
    WIDTH,
    Picture,
    add_image,
    cluster_legend,
    legend_height,
    paint,
    panel,
    write,
    write_scale,
)

_SIMILARITY_GENES = 420  # a pixel each
_LINES_THAT_FIT = 2500


@serial_blas()
def similarity(record: Record) -> Picture:
    genes = evenly(record.clusters, _SIMILARITY_GENES)
    figure = Picture((WIDTH, 3.1 + legend_height(record.k)))
    widths = 2.1 * genes.cluster.value_counts().sort_index() / len(genes)
    second = "Regulated" if record.manifest.model.assisted else "No regulation used"
    views = ((0.25, "Observed", record.expression), (2.65, second, record.regulated))
    for left, title, frame in views:
        values = frame[genes.gene].to_numpy()
        r = correlations(values, values)
        axes = add_image(figure, (left, 0.6, 2.1, 2.1), r, cmap="RdBu_r", vmin=-1, vmax=1)
        for cluster, start in (widths.cumsum() - widths).items():
            paint(figure, left + start, 2.73, widths[cluster], 0.1, colour(cluster))
        write(figure, left + 1.05, 2.96, title, 10, ha="center")
        places, middle = np.arange(len(genes)), len(genes) / 2 - 0.5
        figure.name_spots(axes, middle, places, genes.gene, (1.05, 2.1 / len(genes)))
        figure.name_spots(axes, places, middle, genes.gene, (2.1 / len(genes), 1.05))
    write_scale(figure, WIDTH / 2, 0.4, "Correlation", ["\N{MINUS SIGN}1", "1"])
    cluster_legend(figure, record.k)
    return figure


def genome(record: Record) -> Picture | None:
    bands = record.clusters.location.drop_duplicates()  # far fewer to parse than the genes
    places = parse_locations(bands).set_axis(bands)
    places = record.clusters[["gene", "cluster", "location"]].join(places, on="location")
    places = places[places.chromosome.isin(CHROMOSOMES)]
    if places.empty:
        return None
    places["rank"] = pd.Index(CHROMOSOMES).get_indexer(places.chromosome)
    places = places.sort_values(["rank", "position"], kind="stable").reset_index(drop=True)
    # Genes of one band are in no known order, so each cluster's are spread evenly over it.
    band = places.groupby(["rank", "position"]).cluster
    among = places.groupby(["rank", "position", "cluster"]).cluster
    spread = (among.cumcount() + 0.5) / among.transform("size")
    along = places.index - band.cumcount() + band.transform("size") * spread
    figure, axes = panel(3.6)
    crowded = len(places) > _LINES_THAT_FIT
    for cluster, heights in along.groupby(places.cluster):
        # One line with breaks is far quicker to draw than a line for each gene.
        x = np.tile([cluster - 0.4, cluster + 0.4, np.nan], len(heights))
        axes.plot(
            x,
            np.repeat(heights.to_numpy(), 3),
            color=colour(cluster),
            linewidth=0.15 if crowded else 0.7,
            solid_capstyle="butt",
        )
    sizes = places.groupby("rank").size()
    edges = sizes.cumsum()
    axes.hlines(edges, 0.5, record.k + 0.5, color=INK, linewidth=0.3, alpha=0.4)
    labelled = sizes.index[sizes > len(places) / 36]
    axes.set_yticks([])
    for rank, middle in (edges - sizes / 2)[labelled].items():
        axes.text(0.5 - record.k / 80, middle, CHROMOSOMES[rank], size=8, ha="right", va="center")
    axes.set_xticks(range(1, record.k + 1, 1 + record.k // 16))
    axes.set(
        xlim=(0.5, record.k + 0.5), ylim=(len(places), 0), xlabel="Cluster", ylabel="Chromosome"
    )
    figure.name_spots(axes, places.cluster, along, places.gene, (2 / record.k, 0.03))
    return figure
