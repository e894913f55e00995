"""How the clusters split as K grows: a column of boxes for each K, and ribbons between them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..cluster.stability import shared_counts
from ..record.record import Record

_GAPS = 0.16  # the most of a column's height that lies between its boxes
_GAP = 0.025
_SMALLEST_RIBBON = 0.1  # of the cluster that it flows into


@dataclass(frozen=True)
class Box:
    column: int
    top: float  # heights are shares of the picture's, from its top
    height: float
    cluster: int  # of the result: where most of these genes are
    tip: str


@dataclass(frozen=True)
class Ribbon:
    column: int  # that it leaves
    start: float
    end: float
    height: float
    cluster: int
    tip: str


@dataclass(frozen=True)
class Levels:
    ks: list[int]
    stability: list[float]  # of each K's least stable cluster; NaN where it was not measured
    boxes: list[Box]
    ribbons: list[Ribbon]


def split_levels(record: Record) -> Levels | None:
    if (table := record.tables.get("levels")) is None:
        return None
    table = table.set_index("gene").filter(regex=r"^k\d+$").loc[record.clusters.gene]
    # Far beyond the chosen K, the boxes are too many to see.
    labels = {1: np.zeros(len(table), int)} | {
        k: table[name].to_numpy(int) - 1
        for name in table
        if (k := int(name[1:])) <= max(10, 1.5 * record.k)
    }
    if len(labels) == 1:
        return None
    genes, chosen = table.index.to_numpy(), record.clusters.cluster.to_numpy()
    columns, boxes, tops = list(labels.values()), [], []
    place = chosen.astype(float)
    for column, (k, label) in enumerate(labels.items()):
        tops.append(_stacked(label, place))
        place = tops[-1][label] + np.bincount(label)[label] / len(label) / 2 + chosen / record.k
        for number in np.unique(label):
            inside = label == number
            tip = _about_box(k, number + 1, genes[inside], chosen[inside], record.k)
            height = (1 - _GAPS) * inside.mean()
            boxes.append(Box(column, tops[-1][number], height, _commonest(chosen[inside]), tip))
    ribbons = [
        ribbon
        for column, (pair, edges) in enumerate(zip(pairwise(columns), pairwise(tops), strict=True))
        for ribbon in _ribbons(column, *pair, *edges, chosen)
    ]
    gap = record.tables.get("gap")
    stability = {} if gap is None else dict(zip(gap.k, gap.stability, strict=True))
    return Levels(list(labels), [stability.get(k, np.nan) for k in labels], boxes, ribbons)


def _stacked(label: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Each box's top. Boxes follow their genes' mean `place`, so that few ribbons cross."""
    sizes = np.bincount(label)
    order = np.argsort(np.bincount(label, place) / sizes.clip(1), kind="stable")
    gap = min(_GAP, _GAPS / max(len(sizes) - 1, 1))
    steps = (1 - _GAPS) * sizes[order] / len(label) + gap
    tops = np.empty(len(sizes))
    tops[order] = steps.cumsum() - steps + (_GAPS - gap * (len(sizes) - 1)) / 2
    return tops


def _ribbons(
    column: int,
    before: np.ndarray,
    after: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    chosen: np.ndarray,
) -> list[Ribbon]:
    counts = shared_counts(before, after, (len(starts), len(ends)))
    large = (counts > 0) & (counts >= _SMALLEST_RIBBON * counts.sum(axis=0))
    pairs = sorted(np.argwhere(counts).tolist(), key=lambda x: (starts[x[0]], ends[x[1]]))
    starts, ends, ribbons = starts.copy(), ends.copy(), []
    for one, other in pairs:
        height = (1 - _GAPS) * counts[one, other] / len(before)
        if large[one, other]:
            cluster = _commonest(chosen[(before == one) & (after == other)])
            tip = f"{counts[one, other]:,} genes"
            ribbons.append(Ribbon(column, starts[one], ends[other], height, cluster, tip))
        starts[one] += height
        ends[other] += height
    return ribbons


def _commonest(clusters: np.ndarray) -> int:
    return int(np.bincount(clusters).argmax())


def _about_box(k: int, number: int, genes: np.ndarray, chosen: np.ndarray, chosen_k: int) -> str:
    text = f"Cluster {number} at K = {k}: {len(genes):,} genes, such as {', '.join(genes[:4])}"
    if k in (1, chosen_k) or chosen_k == 1:
        return text
    mostly = _commonest(chosen)
    return f"{text}\n{(chosen == mostly).mean():.0%} of them are in this result's cluster {mostly}"
