"""index.html of a batch: each cohort's report or failure, and the cohorts side by side."""

import uuid
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from ..formats.source import Provenance
from ..record.record import Record
from ..record.tsv import write_tsv
from .findings import cautions, unreachable
from .html import render
from .style import colour


def write_index(
    folder: Path,
    results: dict[str, Record],
    failures: dict[str, str],
    preserved: pd.DataFrame,
    inputs: list[Provenance],
) -> Path:
    """`results` is by subfolder, and `inputs` tells how each source fared this time."""
    cohorts = [
        {
            "name": name,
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
    folder.mkdir(parents=True, exist_ok=True)
    _replace(folder / "preservation.tsv", lambda path: write_tsv(preserved, path))
    _replace(folder / "index.html", lambda path: path.write_text(page, encoding="utf-8"))
    return folder / "index.html"


def _replace(path: Path, write: Callable[[Path], object]) -> None:
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        write(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
