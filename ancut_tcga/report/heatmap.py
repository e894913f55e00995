"""What the heatmap of genes by patients shows, on the page and in its file."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..record.record import Record
from .colours import rgba
from .ordering import alike_together, evenly
from .plain_names import capitalized, plain

LIMIT = 2.5  # standard deviations, where the colours end
_ROWS, _FEWEST_ROWS, _COLUMNS = 440, 14, 1000  # a pixel or more each
_MOST_BARS = 8
# Okabe and Ito's colours, which no cluster has. Rarer categories share the grey.
_CATEGORIES = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
_OTHER, _LEAST, _MOST = "#999999", "#EFE6C8", "#5B3A86"


@dataclass(frozen=True)
class Block:
    cluster: int
    genes: list[str]
    height: int  # in pixels of the page
    values: np.ndarray  # genes x patients


@dataclass(frozen=True)
class Bar:
    label: str
    values: list[str]  # by patient; empty where unknown
    pixels: np.ndarray  # patients x RGBA
    key: list[tuple[str, str]]  # colours and their meanings
    order: np.ndarray  # of the patients, by this trait


@dataclass(frozen=True)
class Heatmap:
    scores: pd.DataFrame  # the patients shown, in order x clusters
    blocks: list[Block]
    bars: list[Bar]

    @classmethod
    def of(cls, record: Record) -> "Heatmap":
        scores = record.tables["scores"].set_index("sample").filter(regex=r"^cluster_\d+$")
        scores = evenly(scores.sort_values("cluster_1", kind="stable"), _COLUMNS)
        scores = scores.iloc[alike_together(scores.to_numpy())]
        return cls(scores, _blocks(record, scores.index), _bars(record, scores.index))


def _blocks(record: Record, patients: pd.Index) -> list[Block]:
    genes = record.clusters[["gene", "cluster", "core"]]
    if record.by_landmarks:  # most genes lie between modules, and would hide them
        genes = genes[genes.core | ~genes.groupby("cluster").core.transform("any")]
    expression, blocks = record.expression.to_numpy(), []
    rows = record.expression.index.get_indexer(patients)
    for cluster, members in genes.groupby("cluster"):
        height = max(_FEWEST_ROWS, round(_ROWS * len(members) / len(genes)))
        shown = evenly(members, height).gene
        values = expression[np.ix_(rows, record.expression.columns.get_indexer(shown))]
        blocks.append(Block(cluster, shown.tolist(), height, values.T))
    return blocks


def _bars(record: Record, patients: pd.Index) -> list[Bar]:
    if (table := record.tables.get("sample_traits")) is None:
        return []
    names = table.trait.drop_duplicates()
    if (tested := record.tables.get("traits")) is not None:
        best = names.map(tested.groupby("trait").p.min()).fillna(1)
        names = names[names.index.isin(best.nsmallest(_MOST_BARS).index)]
    by_trait = table.set_index("sample").groupby("trait")
    return [_bar(name, by_trait.get_group(name).reindex(patients)) for name in names[:_MOST_BARS]]


def _bar(name: str, trait: pd.DataFrame) -> Bar:
    values = trait.value.map(plain, na_action="ignore").fillna("")
    if trait.number.notna().any():
        # By rank, so that one extreme patient does not leave all the others pale.
        ranks = trait.number.rank(method="dense" if trait.number.nunique() < 10 else "average")
        place = ((ranks - ranks.min()) / max(ranks.max() - ranks.min(), 1)).fillna(0).to_numpy()
        pixels = np.outer(1 - place, rgba(_LEAST)) + np.outer(place, rgba(_MOST))
        key = [(_LEAST, values[ranks.idxmin()]), (_MOST, values[ranks.idxmax()])]
    else:
        levels = values[values != ""].value_counts().index.tolist()
        # By name, so that a category has the same colour in every cohort.
        levels[: len(_CATEGORIES)] = sorted(levels[: len(_CATEGORIES)])
        shades = dict(zip(levels, _CATEGORIES, strict=False))
        ranks = values.map({level: rank for rank, level in enumerate(levels)})
        pixels = np.array([rgba(shades.get(value, _OTHER)) for value in values])
        key = [(shade, level) for level, shade in shades.items()]
        key += [(_OTHER, "other")] * (len(levels) > len(shades))
    pixels[(values == "").to_numpy()] = 0
    order = ranks.to_numpy(float).argsort(kind="stable")
    return Bar(capitalized(plain(name)), values.tolist(), pixels.round().astype("u1"), key, order)
