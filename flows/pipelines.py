"""The Prefect flows: one cohort, many cohorts, and the simulation study."""

from typing import Annotated, Any

from prefect import flow
from prefect.runtime import flow_run
from prefect.states import Completed, Failed, State
from pydantic import Field

from ancut_tcga.errors import EXPECTED, MayBeOutdated
from ancut_tcga.runs.batch import Batch, run_batch
from ancut_tcga.runs.job import Job, perform
from ancut_tcga.runs.options import BatchOptions, RunOptions, SimulationOptions
from ancut_tcga.runs.simulate import simulate
from ancut_tcga.settings import Settings

from . import artifacts
from .cohort_tasks import on_dask, on_this_machine
from .form import settings_from, tcga_codes
from .prefect_internals import is_deployment_run
from .run_log import prepare_run_log
from .run_names import name_of_this_run
from .tasks import failed, recorded_tasks, worded

prepare_run_log()

# A form's values stay a dict until the flow reads them, so that a bad one gets our own message.
GivenSettings = dict[str, Any] | Settings


@flow(name="ancut-analysis", flow_run_name=name_of_this_run, persist_result=False)
def analysis_flow(settings: GivenSettings, options: RunOptions = RunOptions()) -> Any:
    """Cluster one cohort's genes, from download to report."""
    if "auto-scheduled" in flow_run.tags:  # also by a schedule that was added in the UI
        options = options.model_copy(update={"fall_back": True})
    with recorded_tasks() as run:
        try:
            outcome = perform(Job.create(settings_from(settings), options), run)
            run("Publish the findings", artifacts.publish_cohort, outcome=outcome)
        except EXPECTED as error:
            return failed(error)
    if outcome.site_down:
        return _site_down(outcome.text)
    if not outcome.computed:
        return Completed(name="Unchanged", message=outcome.text, data=outcome.text)
    return Completed(message=outcome.text.splitlines()[-1], data=outcome.text)


@flow(name="ancut-batch", flow_run_name=name_of_this_run, persist_result=False)
def batch_flow(
    cohorts: Annotated[
        list[str], Field(description=f"TCGA codes, study ids or paths; or all. {tcga_codes()}")
    ],
    settings: GivenSettings = Settings(),
    options: BatchOptions = BatchOptions(),
) -> Any:
    """Cluster many cohorts side by side, and compare them."""
    with recorded_tasks() as run:
        try:
            # Someone at the form has no folders to choose from.
            plan = Batch.in_free_folder if is_deployment_run() else Batch.create
            batch = plan(cohorts, settings_from(settings), options)
            if options.dask:
                place = on_dask(run, options.dask)
            else:
                place = on_this_machine(run, batch.workers_within(options.memory))
            with place as run_all:
                outcome = run_batch(batch, run_all)
            run("Publish the findings", artifacts.publish_batch, outcome=outcome)
        except EXPECTED as error:
            return failed(error)
    if outcome.failures:
        message = "\n".join(map(worded, outcome.text.splitlines()))
        return Failed(message=message, data=outcome.error())
    if outcome.site_down:
        return _site_down(outcome.text)
    return Completed(message=outcome.text, data=outcome.text)


@flow(name="ancut-simulation", flow_run_name=name_of_this_run, persist_result=False)
def simulation_flow(options: SimulationOptions = SimulationOptions()) -> Any:
    """The paper's simulation study, on simulated data."""
    with recorded_tasks() as run:
        try:
            outcome = simulate(options, run)
            run("Publish the findings", artifacts.publish_simulation, outcome=outcome)
        except EXPECTED as error:
            return failed(error)
    return Completed(message=f"Written to {outcome.folder}", data=outcome.text)


def _site_down(text: str) -> State:
    """The UI colours a state by its type alone, and this one must not look like all is well."""
    return Failed(name="SiteDown", message=worded(text), data=MayBeOutdated(text))
