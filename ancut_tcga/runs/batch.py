"""Many cohorts side by side, and their index: the same with Prefect or without."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from ..cohort.preparation import prepare_cohort
from ..describe.preservation import preservation
from ..errors import InputError, PartlyFailed, describe
from ..record.record import Record
from ..report.cautions import about_fallback
from ..report.index import INDEX, write_index
from ..settings import Settings
from ..sources import tcga
from ..sources.inputs import cohort_name, run_key
from ..store.cache import Cache
from ..store.stages import Stages
from .batch_folder import check_batch_folder, results_in, updated_preservation
from .index_stamp import index_is_current, note_current_index
from .job import RESULTS, Job, RunOutcome, kept_as_it_is, perform, would_be_refused
from .needs import describe_downloads, workers_within
from .options import BatchOptions, RunOptions

_CHECKS_AT_ONCE = 4

# Runs named calls, and gives each one's value or exception.
RunAll = Callable[[dict[str, Callable[[], Any]]], list[Any]]
log = logging.getLogger(__name__)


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
        for name, uses in Counter(map(str.lower, names)).items():
            if uses > 1:
                raise InputError(f"Two cohorts would share the folder {name}. Rename one.")
        shared = options.model_dump(include={"overwrite", "recompute", "offline"})
        shared |= {"only_if_changed": True, "fall_back": True}
        jobs = {
            name: Job.create(chosen, RunOptions(out=str(folder / name), **shared))
            for name, chosen in zip(names, each, strict=True)
        }
        return cls({name: replace(job, in_batch=True) for name, job in jobs.items()}, folder)

    @classmethod
    def in_free_folder(
        cls, cohorts: list[str], settings: Settings, options: BatchOptions
    ) -> "Batch":
        """By default in the first of batch, batch-2, ... where it would replace no result."""
        batch = cls.create(cohorts, settings, options)
        numbered = (RESULTS / f"batch-{number}" for number in count(2))
        while not options.out and any(map(would_be_refused, batch.jobs.values())):
            elsewhere = options.model_copy(update={"out": str(next(numbered))})
            batch = cls.create(cohorts, settings, elsewhere)
        return batch

    @property
    def cache(self) -> Cache:
        return next(iter(self.jobs.values())).sites.cache

    def workers_within(self, memory_gb: float) -> int:
        job = next(iter(self.jobs.values()))
        return workers_within(memory_gb, job.settings, job.sites)


@dataclass(frozen=True)
class BatchOutcome:
    done: dict[str, RunOutcome]
    failures: dict[str, str]
    index: Path | None  # None if every cohort failed, which changes nothing

    @property
    def site_down(self) -> bool:
        return any(outcome.site_down for outcome in self.done.values())

    @property
    def states(self) -> dict[str, str]:
        failed = {name: f"failed. {message}" for name, message in self.failures.items()}
        return {name: _state(outcome) for name, outcome in self.done.items()} | failed

    @property
    def text(self) -> str:
        lines = [f"{name}: {state}" for name, state in self.states.items()]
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
    notes = [outcome.redrawing, about_fallback(outcome.fallback) if outcome.fallback else ""]
    return f"{state}. {' '.join(filter(None, notes))}" if any(notes) else state


def run_batch(batch: Batch, run_all: RunAll) -> BatchOutcome:
    jobs = list(batch.jobs.values())
    if downloads := describe_downloads([job.settings for job in jobs], jobs[0].sites):
        log.info("%s", downloads)
    kept = _kept(batch)
    if outcome := _as_it_stands(batch, kept):
        return outcome
    analyses = {name: partial(perform, job) for name, job in batch.jobs.items() if name not in kept}
    analysed, failures = _run_each("Analyse", analyses, run_all)
    done = {name: (kept | analysed)[name] for name in batch.jobs if name not in failures}
    if not done:
        return BatchOutcome(done, failures, None)

    outcome = _compare(batch, done, failures, run_all)
    if not (outcome.failures or outcome.site_down):
        note_current_index(batch.folder, list(batch.jobs), batch.cache)
    return outcome


def if_nothing_to_do(batch: Batch) -> BatchOutcome | None:
    """What `run_batch` would give, if every result and the index are known to be up to date."""
    if not index_is_current(batch.folder, list(batch.jobs), batch.cache):
        return None
    return _as_it_stands(batch, _kept(batch))


def _kept(batch: Batch) -> dict[str, RunOutcome]:
    with ThreadPoolExecutor(_CHECKS_AT_ONCE) as threads:
        checked = zip(batch.jobs, threads.map(kept_as_it_is, batch.jobs.values()), strict=True)
        return {name: outcome for name, outcome in checked if outcome}


def _as_it_stands(batch: Batch, kept: dict[str, RunOutcome]) -> BatchOutcome | None:
    outcome = BatchOutcome(kept, {}, batch.folder / INDEX)
    if len(kept) < len(batch.jobs) or outcome.site_down:
        return None
    return outcome if index_is_current(batch.folder, list(batch.jobs), batch.cache) else None


def _compare(
    batch: Batch, done: dict[str, RunOutcome], failures: dict[str, str], run_all: RunAll
) -> BatchOutcome:
    """Measure every result's clusters in each cohort, and write the index."""
    stored = results_in(batch.folder)
    results = {name: stored[name] for name in [*batch.jobs, *stored] if name in stored}
    clusters = _members(results)
    comparisons = {
        name: partial(measure_preservation, batch.jobs[name], outcome, clusters)
        for name, outcome in done.items()
    }
    measured, not_compared = _run_each("Compare in", comparisons, run_all)
    failures = failures | not_compared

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
    answers = run_all({f"{title} {name}": call for name, call in calls.items()}) if calls else []
    for name, answer in zip(calls, answers, strict=True):
        if isinstance(answer, BaseException):
            failures[name] = " ".join(describe(answer).split())
        else:
            values[name] = answer
    return values, failures


def _members(results: dict[str, Record]) -> pd.DataFrame:
    tables = [x.clusters[["cluster", "gene"]].assign(cohort=name) for name, x in results.items()]
    return pd.concat(tables, ignore_index=True)


def measure_preservation(job: Job, outcome: RunOutcome, clusters: pd.DataFrame) -> pd.DataFrame:
    """How every cohort's clusters hold in this job's cohort."""
    settings, sources = job.settings_after(outcome.fallback), outcome.sources

    def measure(key: str, clusters: pd.DataFrame) -> pd.DataFrame:
        # With --recompute, the analysis has just made these stages afresh.
        expression = prepare_cohort(settings, sources, Stages(job.sites.cache)).expression
        return preservation(expression.values, clusters, settings.seed)

    run = Stages(job.sites.cache, reuse=not job.recompute)
    # The key stands in for the expression matrix, which is slow to prepare.
    key = run_key(settings, sources)
    return run("Measure preservation", measure, key=key, clusters=clusters)
