"""Each cluster's hubs and their strongest links, laid out around an oval."""

import math
from dataclasses import dataclass

import pandas as pd

from ..describe.links import strongest_links
from ..record.record import Record

HUBS, LINKS_PER_HUB = 14, 2
_BEND = 0.45  # how near the middle a link's curve is drawn, so that none passes another hub


@dataclass(frozen=True)
class Hub:
    gene: str
    x: float  # both from -1 to 1, and y runs down
    y: float
    links: int
    membership: float


@dataclass(frozen=True)
class Link:
    source: Hub
    target: Hub
    r: float

    @property
    def bend(self) -> tuple[float, float]:
        one, other = self.source, self.target
        return _BEND * (one.x + other.x) / 2, _BEND * (one.y + other.y) / 2


@dataclass(frozen=True)
class Network:
    hubs: list[Hub]
    links: list[Link]


def hub_networks(record: Record) -> dict[int, Network]:
    """By cluster, for those with core genes that are linked."""
    hubs = record.clusters[record.clusters.core].groupby("cluster").head(HUBS)
    if hubs.empty:
        return {}
    links = strongest_links(record.expression[hubs.gene], hubs, HUBS, LINKS_PER_HUB)
    membership = dict(zip(hubs.gene, hubs.membership, strict=True))
    return {cluster: _network(own, membership) for cluster, own in links.groupby("cluster")}


def _network(links: pd.DataFrame, membership: dict[str, float]) -> Network:
    pairs = list(zip(links.source, links.target, links.r, strict=True))
    partners: dict[str, list[str]] = {}
    for one, other, _ in pairs:
        partners.setdefault(one, []).append(other)
        partners.setdefault(other, []).append(one)
    places = zip(_walk(partners), _oval(len(partners)), strict=True)
    hubs = {gene: Hub(gene, *at, len(partners[gene]), membership[gene]) for gene, at in places}
    return Network(list(hubs.values()), [Link(hubs[a], hubs[b], r) for a, b, r in pairs])


def _walk(partners: dict[str, list[str]]) -> list[str]:
    """Depth first along the strongest links, which makes partners neighbours."""
    order, waiting = [], list(partners)
    while waiting:
        if (gene := waiting.pop(0)) not in order:
            order.append(gene)
            waiting = partners[gene] + waiting
    return order


def _oval(count: int) -> list[tuple[float, float]]:
    """Down the right side and up the left, in even steps of height, so that labels never meet."""
    places = []
    for side, on_side in ((1, count - count // 2), (-1, count // 2)):
        for step in range(on_side):
            y = side * ((2 * step + 1) / on_side - 1)
            places.append((side * math.sqrt(1 - y**2), y))
    return places
