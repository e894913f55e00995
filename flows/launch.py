"""Starts a job from the command line, through Prefect or directly, and returns what to print."""

from importlib import import_module
from typing import Any

from ancut_tcga.errors import ExpectedError, InputError, MayBeOutdated
from ancut_tcga.runs.options import BatchOptions, RunOptions, SimulationOptions
from ancut_tcga.settings import Settings

from .server import server_for_one_run


def run_analysis(settings: Settings, options: RunOptions, prefect: bool) -> str:
    if prefect:
        return _through_prefect("analysis_flow", settings, options)
    from ancut_tcga.runs.job import Job, perform

    return perform(Job.create(settings, options)).text


def run_batch(cohorts: list[str], settings: Settings, options: BatchOptions, prefect: bool) -> str:
    if prefect:
        return _through_prefect("batch_flow", cohorts, settings, options)
    if options.dask:
        raise InputError("--dask runs through Prefect. Leave out --no-prefect.")
    from ancut_tcga.runs import batch
    from ancut_tcga.runs.workers import Workers

    planned = batch.Batch.create(cohorts, settings, options)
    with Workers(planned.workers_within(options.memory)) as workers:
        outcome = batch.run_batch(planned, workers.run_all)
    if outcome.failures:
        raise outcome.error()
    return outcome.text


def run_simulation(options: SimulationOptions, prefect: bool) -> str:
    if prefect:
        return _through_prefect("simulation_flow", options)
    from ancut_tcga.runs.simulate import simulate

    return simulate(options).text


def _through_prefect(flow: str, *parameters: Any) -> str:
    with server_for_one_run(meanwhile=_import_ahead):
        from prefect.exceptions import Abort

        from . import pipelines

        try:
            return getattr(pipelines, flow)(*parameters, return_state=True).result()
        except MayBeOutdated as outcome:
            return str(outcome)
        except Abort:
            raise ExpectedError("The run was cancelled.") from None


def _import_ahead() -> None:
    """What a run will need, while its server starts."""
    for module in (".pipelines", "ancut_tcga.analysis"):
        import_module(module, __package__)
