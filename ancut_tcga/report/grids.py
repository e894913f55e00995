"""Small heatmaps with a column for each cluster: against the traits, and against one another."""

import math
from dataclasses import dataclass

import numpy as np

from ..describe.relations import MIRROR, SHADES
from ..numeric.multiple_testing import FDR_LEVEL
from ..record.record import Record
from .ordering import alike_together
from .trait_words import effect_words, trait_label

_NUMBERS_FIT = 12  # clusters
_SUREST_FDR = 1e-6  # shaded in full
MOST_TRAITS = 30
_RELATIONS = {MIRROR: ": mirror images", SHADES: ": shades of one programme"}

_Trait = tuple[str, str, str]  # its name, kind and level


@dataclass(frozen=True)
class Cell:
    strength: float = 0  # from -1 to 1
    text: str = ""
    tip: str = ""


@dataclass(frozen=True)
class Grid:
    rows: list[str]
    clusters: list[int]
    cells: list[list[Cell]]

    @property
    def has_numbers(self) -> bool:
        return len(self.clusters) <= _NUMBERS_FIT


def relation_grid(record: Record) -> Grid | None:
    if record.k == 1:
        return None
    cells, r = {}, np.eye(record.k)
    for pair in record.tables["correlations"].itertuples():
        one, other, text = pair.cluster, pair.other, f"{pair.r:z.2f}"
        tip = f"Clusters {one} and {other}{_RELATIONS.get(pair.relation, '')}\nr = {text}"
        cells[one, other] = cells[other, one] = Cell(pair.r, text, tip)
        r[one - 1, other - 1] = r[other - 1, one - 1] = pair.r
    order = np.arange(record.k) if record.k <= _NUMBERS_FIT else alike_together(r)
    clusters = (order + 1).tolist()
    rows = [[cells.get((one, other), Cell()) for other in clusters] for one in clusters]
    return Grid(list(map(str, clusters)), clusters, rows)


def trait_grid(record: Record) -> Grid | None:
    """Shaded by the evidence: effects differ in unit, and a few patients give large ones."""
    if (traits := record.tables.get("traits")) is None or traits.empty:
        return None
    rows: dict[_Trait, dict[int, Cell]] = {}
    labels: dict[_Trait, str] = {}
    best: dict[_Trait, float] = {}
    for row in traits.itertuples():
        key = (row.trait, row.kind, row.level)
        labels[key], best[key] = trait_label(row), min(row.p, best.get(key, 1))
        sureness = math.log(max(row.fdr, _SUREST_FDR), _SUREST_FDR) if row.fdr < FDR_LEVEL else 0
        rows.setdefault(key, {})[row.cluster] = Cell(
            math.copysign(sureness, row.effect),
            f"HR {row.hazard_ratio:.2f}" if row.kind == "survival" else f"{row.effect:z.2f}",
            f"Cluster {row.cluster}, {labels[key]}\n{effect_words(row)}\n"
            f"FDR {row.fdr:.2g}, {row.samples:,} patients",
        )
    leading = sorted(best, key=best.__getitem__)[:MOST_TRAITS]
    shown, clusters = [key for key in rows if key in leading], list(range(1, record.k + 1))
    cells = [[rows[key].get(cluster, Cell()) for cluster in clusters] for key in shown]
    return Grid([labels[key] for key in shown], clusters, cells)
