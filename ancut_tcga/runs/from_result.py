"""Score, compare and export, from saved folders to new files: the same with Prefect or without."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..record.derived import check_derived_destination
from ..record.folder import timestamped
from ..report.export import SUFFIXES
from ..result import Result
from ..store.cache import slug
from ..store.stages import Runner, run_directly
from .job import RESULTS
from .result_options import ScoreOptions


@dataclass(frozen=True)
class Written:
    summary: str
    path: Path | None = None  # the report, or the exported file
    table: pd.DataFrame | None = None  # the one to show first

    @property
    def text(self) -> str:
        return f"{self.summary}\nWritten: {self.path}".strip() if self.path else self.summary


def score(
    folder: str, given: dict[str, Any], options: ScoreOptions, run: Runner = run_directly
) -> Written:
    from ..downstream.outcomes import Validation
    from ..downstream.validation import validation_of

    out = _absolute(options.out) if options.out else None
    if out:
        check_derived_destination(out, "score", options.overwrite)
    result = run("Read the result", _load, folder=folder)
    found = Validation(validation_of(result.record, given, options.offline, run))
    manifest = found.record.manifest
    out = out or _new_in_results(f"{manifest.result.cohort}-in-{manifest.cohort}")
    run("Write the scores", found.save, folder=out, overwrite=options.overwrite)
    return Written(found.summary(), out / "report.html", found.table)


def compare(
    a: str, b: str, out: str | None, overwrite: bool, run: Runner = run_directly
) -> Written:
    """An empty `out` stands for a new folder among the results, and None writes nothing."""
    first, second = run("Read result A", _load, folder=a), run("Read result B", _load, folder=b)
    comparison = first.compare(second)
    summary = run("Match the clusters", comparison.summary)
    if out is None:
        return Written(summary)
    name = f"{first.record.manifest.cohort}-vs-{second.record.manifest.cohort}"
    folder = _absolute(out) if out else _new_in_results(name)
    run("Write the comparison", comparison.save, folder=folder, overwrite=overwrite)
    return Written(summary, folder / "report.html", comparison.matches)


def export(folder: str, to: str, out: str, overwrite: bool, run: Runner = run_directly) -> Written:
    result = run("Read the result", _load, folder=folder)
    cohort = slug(result.record.manifest.cohort)
    stamped = _new_in_results(f"{cohort}-exports")
    named = stamped.with_name(f"{cohort}-{stamped.name}{SUFFIXES[to]}")
    path = _absolute(out) if out else named
    run("Write the file", result.export, to=to, out=path, overwrite=overwrite)
    return Written("", path)


def _load(folder: str) -> Result:
    return Result.load(Path(folder).expanduser())


def _absolute(path: str) -> Path:
    return Path(path).expanduser().absolute()


def _new_in_results(name: str) -> Path:
    return timestamped(RESULTS.absolute() / slug(name))
