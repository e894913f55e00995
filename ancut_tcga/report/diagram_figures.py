"""The networks and the tree of K, for files and notebooks. The page draws them in SVG."""

import math

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection

from ..record.record import Record
from .colours import colour
from .hub_networks import hub_networks
from .levels import split_levels
from .style import Picture, add_panel, cluster_legend, legend_height, write
from .words import rounded_down

_ALONG = np.linspace(0, 1, 16)
_CELL = np.array([2.9, 2.1])  # a network's width and height, in inches
_OVAL = np.array([0.62, -0.85])
_BOX = 0.07  # half of a box's width, in columns


def hubs(record: Record) -> Picture | None:
    if not (networks := hub_networks(record)):
        return None
    columns = math.ceil(math.sqrt(len(networks)))
    width, height = _CELL * (columns, math.ceil(len(networks) / columns))
    figure = Picture((width, height))
    axes = add_panel(figure, 0, 0, width, height)
    axes.set(xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    weights = np.column_stack([(1 - _ALONG) ** 2, 2 * _ALONG * (1 - _ALONG), _ALONG**2])
    curves, links, dots, sizes, shades = [], [], [], [], []
    for place, (cluster, network) in enumerate(networks.items()):
        row, column = divmod(place, columns)
        middle = np.array([_CELL[0] * (column + 0.5), height - _CELL[1] * (row + 0.56)])
        write(figure, middle[0], middle[1] + 1, f"Cluster {cluster}", 10, ha="center")
        for link in network.links:
            corners = [(link.source.x, link.source.y), link.bend, (link.target.x, link.target.y)]
            curves.append(middle + _OVAL * (weights @ corners))
            links.append((0.3 + 1.7 * link.r**2, colour(cluster)))
        for hub in network.hubs:
            x, y = middle + _OVAL * (hub.x, hub.y)
            align = "left" if hub.x > 0 else "right"
            write(figure, x + math.copysign(0.12, hub.x), y, hub.gene[:16], 8, ha=align)
            dots.append((x, y))
            sizes.append(14 * hub.links)
            shades.append(colour(cluster))
    thickness, colours = zip(*links, strict=True)
    axes.add_collection(LineCollection(curves, linewidths=thickness, colors=colours, alpha=0.6))
    across, up = np.transpose(dots)
    axes.scatter(across, up, sizes, shades, edgecolors="white", linewidths=0.6, zorder=3)
    return figure


def levels(record: Record) -> Picture | None:
    if not (tree := split_levels(record)):
        return None
    left, width, top = 0.8, max(4.1, 0.41 * len(tree.ks)), legend_height(record.k)
    figure = Picture((left + width + 0.1, 3.6 + top))
    axes = add_panel(figure, left, 0.6, width, 3)
    axes.set(xlim=(-0.5, len(tree.ks) - 0.5), ylim=(1, 0))
    axes.set_axis_off()
    eased, outlines = _ALONG**2 * (3 - 2 * _ALONG), []
    for ribbon in tree.ribbons:
        across = ribbon.column + _BOX + (1 - 2 * _BOX) * _ALONG
        upper = np.column_stack([across, ribbon.start + (ribbon.end - ribbon.start) * eased])
        outlines.append(np.vstack([upper, np.add(upper[::-1], (0, ribbon.height))]))
    shades = [colour(ribbon.cluster) for ribbon in tree.ribbons]
    axes.add_collection(PolyCollection(outlines, facecolors=shades, linewidths=0, alpha=0.4))
    corners = np.array([(-_BOX, 0), (_BOX, 0), (_BOX, 1), (-_BOX, 1)])
    outlines = [corners * (1, box.height) + (box.column, box.top) for box in tree.boxes]
    shades = [colour(box.cluster) for box in tree.boxes]
    axes.add_collection(PolyCollection(outlines, facecolors=shades, linewidths=0))
    write(figure, left, 0.45, "K", ha="right")
    if not np.isnan(tree.stability).all():
        write(figure, left, 0.25, "Stability", ha="right")
    for column, (k, stability) in enumerate(zip(tree.ks, tree.stability, strict=True)):
        x = left + width * (column + 0.5) / len(tree.ks)
        write(figure, x, 0.45, str(k), ha="center")
        if not math.isnan(stability):
            write(figure, x, 0.25, rounded_down(stability), 8, ha="center")
        if k == record.k:
            axes.axvspan(
                column - 0.45, column + 0.45, -0.15, color="#EEEEEE", zorder=0, clip_on=False
            )
    cluster_legend(figure, record.k)
    return figure
