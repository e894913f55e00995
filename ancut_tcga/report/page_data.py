"""What the page's script is given. Its tables, searches and tips all come from here."""

from typing import Any

import numpy as np
import pandas as pd

from ..describe.every_gene import REASONS
from ..record.record import Record
from .bands import Profiles
from .colours import colour
from .heatmap import Heatmap
from .listings import Listing, by_column
from .public_pages import GENE_PAGES, TERM_PAGES
from .spots import Spots


def page_data(
    record: Record,
    listings: dict[str, Listing],
    heatmap: Heatmap,
    profiles: Profiles | None,
    spots: dict[str, list[Spots]],
) -> dict[str, Any]:
    clusters = record.tables["cluster_summary"]
    genes = _every_gene(record)
    codes, reasons = pd.factorize(genes.reason)
    return {
        "cohort": record.manifest.cohort,
        "clusters": {
            x.cluster: {"name": x.name, "colour": colour(x.cluster), "verdict": x.verdict}
            for x in clusters.itertuples()
        },
        "listings": {name: listing.data() for name, listing in listings.items()},
        "genes": by_column(genes.assign(reason=codes)),
        "reasons": reasons.tolist(),
        "hasEveryGene": "genes" in record.tables,
        "heatmap": _heatmap(heatmap),
        "bands": profiles and {"names": profiles.names, "r": profiles.r.round(2).tolist()},
        "spots": {name: list(map(vars, sets)) for name, sets in spots.items() if sets},
        "genePages": GENE_PAGES,
        "termPages": TERM_PAGES,
    }


def _every_gene(record: Record) -> pd.DataFrame:
    """A result without genes.tsv still knows the genes that reached its screen."""
    columns = ["gene", "cluster", "membership", "location", "reason", "aliases"]
    if "genes" in record.tables:
        return record.tables["genes"][columns]
    genes = record.tables["prescreen"].merge(record.clusters[columns[:4]], "left", on="gene")
    passed_over = "no usable expression" if record.settings.gene_list else REASONS["screened_out"]
    reasons = np.select([genes.clustered, genes.selected], ["", REASONS["no_go"]], passed_over)
    return genes.assign(reason=reasons, aliases="").astype({"cluster": "Int64"})[columns]


def _heatmap(heatmap: Heatmap) -> dict[str, Any]:
    by_score = heatmap.scores.to_numpy().argsort(axis=0, kind="stable").T
    return {
        "patients": heatmap.scores.index.tolist(),
        "genes": [block.genes for block in heatmap.blocks],
        "traits": [{"label": bar.label, "values": bar.values} for bar in heatmap.bars],
        # In the order of the page's menu.
        "orders": [
            list(range(len(heatmap.scores))),
            *(bar.order.tolist() for bar in heatmap.bars),
            *by_score.tolist(),
        ],
    }
