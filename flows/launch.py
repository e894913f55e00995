"""Starts a job from the command line, through Prefect or directly, and returns what to print."""

import gc
from contextlib import ExitStack
from importlib import import_module
from typing import Any

from ancut_tcga.errors import ExpectedError, InputError, MayBeOutdated
from ancut_tcga.runs.assistant import assisted, load_libraries_aside
from ancut_tcga.runs.compiling import load_kernels
from ancut_tcga.runs.options import BatchOptions, RunOptions, SimulationOptions
from ancut_tcga.runs.workers import Workers
from ancut_tcga.settings import Settings

from .server import may_have_server, server_for_one_run


def run_analysis(settings: Settings, options: RunOptions, prefect: bool) -> str:
    with ExitStack() as helpers:
        if not prefect or may_have_server():  # no server will be starting, so a core is free
            helpers.enter_context(assisted())
            load_libraries_aside()
        if prefect:
            return _through_prefect("analysis_flow", settings, options)
        from ancut_tcga.runs.job import Job, perform

        return perform(Job.create(settings, options)).text


def run_batch(cohorts: list[str], settings: Settings, options: BatchOptions, prefect: bool) -> str:
    if options.dask and not prefect:
        raise InputError("--dask runs through Prefect. Leave out --no-prefect.")
    from ancut_tcga.runs import batch

    planned = batch.Batch.create(cohorts, settings, options)
    if prefect:
        # A server of its own would take several times as long, to record that nothing happened.
        if not may_have_server() and (outcome := batch.if_nothing_to_do(planned)):
            return outcome.text
        return _through_prefect("batch_flow", cohorts, settings, options)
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
    def get_ready() -> None:
        """What a run will need, while its server starts."""
        if flow == "analysis_flow":
            helpers.enter_context(assisted())
        for module in (".pipelines", "ancut_tcga.analysis", "ancut_tcga.report.page"):
            import_module(module, __package__)
        gc.freeze()  # so that no collection walks the libraries
        if flow == "analysis_flow":
            load_kernels()
            load_libraries_aside()

    with ExitStack() as helpers, server_for_one_run(meanwhile=get_ready):
        from prefect.exceptions import Abort

        from . import pipelines

        try:
            return getattr(pipelines, flow)(*parameters, return_state=True).result()
        except MayBeOutdated as outcome:
            return str(outcome)
        except Abort:
            raise ExpectedError("The run was cancelled.") from None
