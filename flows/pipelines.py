"""The Prefect flows: one cohort, many cohorts, and the simulation study."""

import logging
from typing import Annotated, Any

from prefect import flow
from prefect.runtime import flow_run
from prefect.states import Completed, Failed
from pydantic import Field

from ancut_tcga.errors import EXPECTED
from ancut_tcga.runs.batch import Batch, run_batch, workers_within
from ancut_tcga.runs.job import Job, perform
from ancut_tcga.runs.options import BatchOptions, RunOptions, SimulationOptions
from ancut_tcga.runs.simulate import simulate
from ancut_tcga.settings import Settings
from ancut_tcga.sources.inputs import cohort_name

from . import artifacts
from .cohort_tasks import on_dask, on_this_machine
from .tasks import failed, recorded_tasks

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
    name = "Completed" if outcome.computed else "Unchanged"
    if outcome.site_down:
        name = "SiteDown"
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
            workers = workers_within(options.memory, settings)
            place = on_dask(run, options.dask) if options.dask else on_this_machine(run, workers)
            with place as run_all:
                outcome = run_batch(batch, run_all)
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
