"""The Prefect flows: one cohort, many cohorts, and the simulation study."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from prefect import flow
from prefect.runtime import flow_run
from prefect.states import Completed, Failed
from prefect.task_runners import ThreadPoolTaskRunner
from pydantic import Field

from ancut_tcga.errors import EXPECTED, ExpectedError, InputError
from ancut_tcga.runs.batch import Batch, in_own_process, run_batch, workers_within
from ancut_tcga.runs.job import Job, perform
from ancut_tcga.runs.options import BatchOptions, RunOptions, SimulationOptions
from ancut_tcga.runs.simulate import simulate
from ancut_tcga.settings import Settings
from ancut_tcga.sources.inputs import cohort_name

from . import artifacts
from .tasks import Tasks, failed, recorded_tasks

# Prefect sends this logger's lines to the UI, but leaves its level alone.
logging.getLogger("ancut_tcga").setLevel(logging.INFO)


def _run_name() -> str:
    return cohort_name(Settings.model_validate(flow_run.parameters["settings"]))


@flow(name="ancut-analysis", flow_run_name=_run_name, persist_result=False)
def analysis_flow(settings: Settings, options: RunOptions = RunOptions()) -> Any:
    """Cluster one cohort's genes, from download to report."""
    with recorded_tasks() as run:
        try:
            outcome = perform(Job.create(settings, options), run)
            run("Publish the findings", artifacts.publish_cohort, outcome=outcome)
        except EXPECTED as error:
            return failed(error)
    name = "SiteDown" if outcome.site_down else "Completed" if outcome.computed else "Unchanged"
    brief = outcome.text.splitlines()[-1] if outcome.computed else outcome.text
    return Completed(name=name, message=brief, data=outcome.text)


@flow(name="ancut-batch", persist_result=False)
def batch_flow(
    cohorts: Annotated[list[str], Field(description="TCGA codes, study ids or paths; or all.")],
    settings: Settings = Settings(),
    options: BatchOptions = BatchOptions(),
) -> Any:
    """Cluster many cohorts side by side, and compare them."""
    with recorded_tasks() as run:
        try:
            batch = Batch.create(cohorts, settings, options)
            workers = workers_within(options.memory, settings.top_genes)
            with _task_runner(options.dask, workers) as runner:
                outcome = run_batch(
                    batch, partial(_run_all, run, runner, 0 if options.dask else workers)
                )
            run("Publish the findings", artifacts.publish_batch, outcome=outcome)
        except EXPECTED as error:
            return failed(error)
    if outcome.failures:
        return Failed(message=outcome.text, data=outcome.error())
    return Completed(message=outcome.text, data=outcome.text)


@flow(name="ancut-simulation", persist_result=False)
def simulation_flow(options: SimulationOptions = SimulationOptions()) -> Any:
    """The paper's simulation study, on simulated data."""
    with recorded_tasks() as run:
        try:
            outcome = simulate(options, run)
            run("Publish the findings", artifacts.publish_simulation, outcome=outcome)
        except EXPECTED as error:
            return failed(error)
    return Completed(message=f"Written to {outcome.folder}", data=outcome.text)


def _task_runner(dask: str, workers: int) -> Any:
    if not dask:
        return ThreadPoolTaskRunner(max_workers=workers)
    try:
        from distributed import Client
        from prefect_dask import DaskTaskRunner
    except ImportError:
        raise InputError('--dask needs the dask extra: pip install ".[dask]"') from None
    try:
        Client(dask, timeout=10, set_as_default=False).close()
    except (OSError, ValueError):
        raise ExpectedError(
            f"No Dask scheduler answers at {dask}. Start one, or leave out --dask."
        ) from None
    return DaskTaskRunner(address=dask)


def _run_all(
    tasks: Tasks, runner: Any, local_workers: int, calls: dict[str, Callable[[], Any]]
) -> list[Any]:
    """A cluster's workers are processes already; here, each call gets its own."""
    if local_workers:
        calls = {
            name: partial(in_own_process, name, call, local_workers) for name, call in calls.items()
        }
    futures = [runner.submit(tasks.make(name, call), {}) for name, call in calls.items()]

    def value(future: Any) -> Any:
        try:
            return future.result()
        except Exception as error:  # one cohort's failure, of any kind, must not cost the others
            return error

    return list(map(value, futures))
