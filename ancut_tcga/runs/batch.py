"""Many cohorts side by side, and their index: the same with Prefect or without."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
from joblib import cpu_count

from .. import limits
from ..errors import InputError, PartlyFailed, describe
from ..record.record import Record
from ..report.index import write_index
from ..settings import Settings
from ..sources import tcga
from ..sources.inputs import RunInputs, cohort_name, run_key
from ..store.stages import Stages
from .batch_folder import check_batch_folder, results_in, updated_preservation
from .job import RESULTS, Job, RunOutcome, perform
from .options import BatchOptions, RunOptions

# The peak of the largest TCGA cohort at default settings, with room to spare.
GB_PER_COHORT = 2.5
GB_PER_MILLION_GENE_PAIRS = 0.06

# Runs named calls, and gives each one's value or exception.
RunAll = Callable[[dict[str, Callable[[], Any]]], list[Any]]


@dataclass(frozen=True)
class Batch:
    jobs: dict[str, Job]
    folder: Path

    @classmethod
    def create(cls, cohorts: list[str], settings: Settings, options: BatchOptions) -> "Batch":
        if not cohorts or settings.expression:
            raise InputError("A batch takes cohorts, such as SKCM UVM or all, and no --expression.")
        folder = Path(options.out or RESULTS / "batch").expanduser().absolute()
        check_batch_folder(folder)
        each = [settings.changed(cohort=cohort) for cohort in tcga.expand(cohorts)]
        names = [cohort_name(chosen) for chosen in each]
        for name, count in Counter(map(str.lower, names)).items():
            if count > 1:
                raise InputError(f"Two cohorts would share the folder {name}. Rename one.")
        shared = options.model_dump(include={"overwrite", "recompute", "offline"})
        jobs = {
            name: Job.create(
                chosen, RunOptions(out=str(folder / name), only_if_changed=True, **shared)
            )
            for name, chosen in zip(names, each, strict=True)
        }
        return cls(jobs, folder)


@dataclass(frozen=True)
class BatchOutcome:
    done: dict[str, RunOutcome]
    failures: dict[str, str]
    index: Path | None  # None if every cohort failed, which changes nothing

    @property
    def text(self) -> str:
        lines = [f"{name}: {_state(outcome)}" for name, outcome in self.done.items()]
        lines += [f"{name}: failed. {message}" for name, message in self.failures.items()]
        if self.index:
            lines.append(f"Index: {self.index}")
        return "\n".join(lines)

    def error(self) -> PartlyFailed:
        ending = f"See {self.index}" if self.index else "Nothing was written."
        error = PartlyFailed(f"The batch failed for {', '.join(self.failures)}. {ending}")
        error.details = self.text
        return error


def _state(outcome: RunOutcome) -> str:
    state = "done" if outcome.computed else "kept the earlier result"
    if outcome.site_down:
        state += ", but a site is down, so it may be out of date"
    return f"{state}. {outcome.redrawing}" if outcome.redrawing else state


def run_batch(batch: Batch, run_all: RunAll) -> BatchOutcome:
    analyses = {name: partial(perform, job) for name, job in batch.jobs.items()}
    done, failures = _run_each("Analyse", analyses, run_all)
    if not done:
        return BatchOutcome(done, failures, None)

    stored = results_in(batch.folder)
    results = {name: stored[name] for name in [*batch.jobs, *stored] if name in stored}
    clusters = _members(results)
    comparisons = {
        name: partial(measure_preservation, batch.jobs[name], outcome.sources, clusters)
        for name, outcome in done.items()
    }
    measured, not_compared = _run_each("Compare in", comparisons, run_all)
    failures |= not_compared

    unchanged = [name for name in results if name not in done or not done[name].computed]
    index = write_index(
        batch.folder,
        results,
        earlier=[name for name in results if name not in done],
        failures=failures,
        preserved=updated_preservation(batch.folder, measured, unchanged),
        inputs=[x.provenance() for outcome in done.values() for x in outcome.sources.all()],
    )
    return BatchOutcome(done, failures, index)


def _run_each(
    title: str, calls: Mapping[str, Callable[[], Any]], run_all: RunAll
) -> tuple[dict[str, Any], dict[str, str]]:
    """By cohort: the values of the calls that worked, and the messages of the others."""
    values, failures = {}, {}
    answers = run_all({f"{title} {name}": call for name, call in calls.items()})
    for name, answer in zip(calls, answers, strict=True):
        if isinstance(answer, BaseException):
            failures[name] = " ".join(describe(answer).split())
        else:
            values[name] = answer
    return values, failures


def _members(results: dict[str, Record]) -> pd.DataFrame:
    tables = [x.clusters[["cluster", "gene"]].assign(cohort=name) for name, x in results.items()]
    return pd.concat(tables, ignore_index=True)


def measure_preservation(job: Job, sources: RunInputs, clusters: pd.DataFrame) -> pd.DataFrame:
    """How every cohort's clusters hold in this job's cohort."""

    def measure(key: str, clusters: pd.DataFrame) -> pd.DataFrame:
        from ..analysis import prepare_cohort
        from ..describe.preservation import preservation

        # With --recompute, the analysis has just made these stages afresh.
        expression = prepare_cohort(job.settings, sources, Stages(job.sites.cache)).expression
        return preservation(expression.values, clusters, job.settings.seed)

    run = Stages(job.sites.cache, reuse=not job.recompute)
    # The key stands in for the expression matrix, which is slow to prepare.
    key = run_key(job.settings, sources)
    return run("Measure preservation", measure, key=key, clusters=clusters)


def workers_within(memory_gb: float, settings: Settings) -> int:
    """How many cohorts fit at once; a budget of 0 stands for the memory that is free now."""
    genes = limits.GENES_IN_PAIRS if settings.takes_every_gene else settings.top_genes
    paired = min(genes, limits.LANDMARKS if settings.resolved().scales else limits.GENES_IN_PAIRS)
    needed = GB_PER_COHORT + GB_PER_MILLION_GENE_PAIRS * max(0, paired**2 / 1e6 - 1)
    if 0 < memory_gb < needed:
        raise InputError(f"--memory must be at least {needed:.1f} GB, what one cohort may need.")
    budget = memory_gb or psutil.virtual_memory().available / 1e9
    return max(1, min(cpu_count(), int(budget / needed)))
