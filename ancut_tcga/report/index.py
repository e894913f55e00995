"""index.html of a batch: each cohort's report or failure, and the cohorts side by side."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from ..formats.source import Provenance
from ..record.record import Record
from ..record.tsv import write_tsv
from ..store.whole import whole
from .cautions import cautions, unreachable
from .html import render

INDEX, PRESERVATION = "index.html", "preservation.tsv"


def write_index(
    folder: Path,
    results: dict[str, Record],
    earlier: Collection[str],
    failures: dict[str, str],
    preserved: pd.DataFrame,
    inputs: list[Provenance],
) -> Path:
    """`results` is by subfolder, and `earlier` names those that this batch did not vouch for.

    `inputs` tells how each source fared this time.
    """
    from .style import colour  # which loads matplotlib, and a batch's workers may not need it

    cohorts = [
        {
            "name": name,
            "earlier": result.manifest.created[:10] if name in earlier else "",
            "counts": result.manifest.counts,
            "k": result.k,
            "clusters": result.tables["cluster_summary"].to_dict("records"),
            "cautions": cautions(result),
        }
        for name, result in results.items()
    ]
    page = render(
        "index.html",
        cohorts=cohorts,
        failures=failures,
        notices=sorted(set(unreachable(inputs))),
        simulated=any(result.manifest.simulated for result in results.values()),
        preserved={
            (r["cohort"], r["cluster"], r["measured_in"]): r for r in preserved.to_dict("records")
        },
        colour=colour,
    )
    with whole(folder / INDEX) as index, whole(folder / PRESERVATION) as table:
        write_tsv(preserved, table)
        index.write_text(page, encoding="utf-8")
    return folder / INDEX
