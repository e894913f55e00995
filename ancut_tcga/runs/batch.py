"""Many cohorts side by side, and their index: the same with Prefect or without."""

import logging
import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from ..errors import InputError, PartlyFailed, describe
from ..record.record import read_record
from ..settings import Settings
from ..sources import tcga
from ..sources.inputs import Sources, cohort_name, run_key
from ..store.stages import Stages
from .job import RESULTS, Job, RunOutcome, perform
from .options import BatchOptions, RunOptions

# The peak of the largest TCGA cohort at default settings, with room to spare.
GB_PER_COHORT = 2.5
GB_PER_MILLION_GENE_PAIRS = 0.06
_PRESERVATION_COLUMNS = ["cohort", "cluster", "genes", "mean_r", "random_r", "z", "measured_in"]
log = logging.getLogger("ancut_tcga.batch")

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
        index = folder / "index.html"
        if index.exists() and b"<title>ancut-tcga batch<" not in index.read_bytes():
            raise InputError(
                f"{index} is not from a batch, and would be lost. Choose another --out."
            )
        each = [settings.changed(cohort=cohort) for cohort in tcga.expand(cohorts)]
        names = [cohort_name(chosen) for chosen in each]
        if (repeated := Counter(map(str.lower, names)).most_common(1)[0])[1] > 1:
            raise InputError(f"Two cohorts would share the folder {repeated[0]}. Rename one.")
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
    index: Path

    @property
    def text(self) -> str:
        lines = [
            f"{name}: {'done' if outcome.computed else 'kept the earlier result'}"
            + (", but a site is down, so it may be out of date" if outcome.site_down else "")
            for name, outcome in self.done.items()
        ]
        lines += [f"{name}: failed. {message}" for name, message in self.failures.items()]
        return "\n".join([*lines, f"Index: {self.index}"])

    def error(self) -> PartlyFailed:
        error = PartlyFailed(f"The batch failed for {', '.join(self.failures)}. See {self.index}")
        error.details = self.text
        return error


def run_batch(batch: Batch, run_all: RunAll) -> BatchOutcome:
    from ..report.index import write_index

    failures: dict[str, str] = {}

    def survivors(title: str, calls: dict[str, Callable[[], Any]]) -> dict[str, Any]:
        values = run_all({f"{title} {name}": call for name, call in calls.items()})
        found = dict(zip(calls, values, strict=True))
        for name, value in found.items():
            if isinstance(value, BaseException):
                failures[name] = re.sub(r"\s+", " ", describe(value))
        return {name: value for name, value in found.items() if name not in failures}

    done = survivors("Analyse", {name: partial(perform, job) for name, job in batch.jobs.items()})
    results = {name: read_record(outcome.folder) for name, outcome in done.items()}
    members = [r.clusters[["cluster", "gene"]].assign(cohort=name) for name, r in results.items()]
    clusters = pd.concat(members, ignore_index=True) if members else None
    measured = survivors(
        "Compare in",
        {
            name: partial(_preserved, batch.jobs[name], done[name].sources, clusters)
            for name in done
        },
    )
    tables = [table.assign(measured_in=name) for name, table in measured.items()]
    preserved = pd.concat(tables) if tables else pd.DataFrame(columns=_PRESERVATION_COLUMNS)
    inputs = [source.provenance() for outcome in done.values() for source in outcome.sources.all()]
    return BatchOutcome(
        done, failures, write_index(batch.folder, results, failures, preserved, inputs)
    )


def _preserved(job: Job, sources: Sources, clusters: pd.DataFrame) -> pd.DataFrame:
    run = Stages(job.sites.cache)

    def measure(key: str, clusters: pd.DataFrame) -> pd.DataFrame:
        from ..analysis import prepare_cohort
        from ..describe.preservation import preservation

        expression = prepare_cohort(job.settings, sources, run).expression
        return preservation(expression.values, clusters, job.settings.seed)

    return run(
        "Measure preservation", measure, key=run_key(job.settings, sources), clusters=clusters
    )


def workers_within(memory_gb: float, top_genes: int) -> int:
    """How many cohorts fit at once; a budget of 0 stands for the memory that is free now."""
    needed = GB_PER_COHORT + GB_PER_MILLION_GENE_PAIRS * max(0, top_genes**2 / 1e6 - 1)
    if 0 < memory_gb < needed:
        raise InputError(f"--memory must be at least {needed:.1f} GB, what one cohort may need.")
    budget = memory_gb or psutil.virtual_memory().available / 1e9
    return max(1, min(cpu_count(), int(budget / needed)))


def in_own_process(name: str, call: Callable[[], Any], workers: int) -> Any:
    """Frees its memory afterwards, and a crash or the OOM killer takes this call alone."""
    log.info("%s: started", name)
    cores = {"LOKY_MAX_CPU_COUNT": str(-(-cpu_count() // workers))}
    with ProcessPoolExecutor(1, timeout=10, env=cores) as process:
        value = process.submit(call).result()
    log.info("%s: done", name)
    return value


def run_locally(workers: int, calls: dict[str, Callable[[], Any]]) -> list[Any]:
    pool = ThreadPoolExecutor(workers)
    try:
        futures = [pool.submit(in_own_process, name, call, workers) for name, call in calls.items()]
        return [future.exception() or future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl-C starts no further cohort
