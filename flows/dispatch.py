"""Takes the deployments' runs as they fall due, one at a time: each uses every core.

Prefect's own runner goes by the time alone, so every missed check would run, and ahead of the
user's run. It also kills a run outright at Ctrl-C, and leaves it going if `serve` is killed.
"""

import logging
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any, NoReturn
from uuid import UUID

import httpx
from prefect.client.schemas.filters import FlowRunFilter
from prefect.exceptions import ObjectNotFound
from prefect.settings import get_current_settings
from prefect.states import Pending

from ancut_tcga.errors import ExpectedError, describe
from ancut_tcga.runs.workers import Workers
from ancut_tcga.store.fingerprint import fingerprint

from .prefect_internals import execute_flow_run
from .run_names import run_name
from .unfinished import close, close_abandoned, responsible_for

_POLL_SECONDS = 1.5
log = logging.getLogger("ancut_tcga.serve")


class Dispatcher:
    def __init__(self, client: Any, flow_names: dict[UUID, str]) -> None:
        """`flow_names` is by deployment."""
        self._client = client
        self._flow_names = flow_names

    def run_until_interrupted(self) -> NoReturn:
        while True:
            if waiting := self._tend_queue():
                with suppress(httpx.HTTPError, ObjectNotFound):  # the run may have been deleted
                    self._execute(waiting[0])
            else:
                time.sleep(_POLL_SECONDS)

    def _tend_queue(self) -> list[Any]:
        """The runs that are due, in the order to take them."""
        try:
            close_abandoned(self._client, list(self._flow_names))
            due = self._merge_missed()
            self._name_runs(due)
        except (httpx.HTTPError, ObjectNotFound) as error:
            log.warning("The Prefect server did not answer, and will be asked again: %s", error)
            return []
        return sorted(due, key=lambda run: (run.auto_scheduled, run.next_scheduled_start_time))

    def _merge_missed(self) -> list[Any]:
        """Of the scheduled runs that are due and would do the same, only the latest stays."""
        while True:  # the server gives a limited number at a time
            due = self._client.get_scheduled_flow_runs_for_deployments(
                list(self._flow_names), datetime.now(UTC)
            )
            scheduled = [run for run in due if run.auto_scheduled and not run.run_count]
            scheduled.sort(key=lambda run: run.next_scheduled_start_time)
            latest = {(x.deployment_id, fingerprint(x.parameters)): x.id for x in scheduled}
            if not (superseded := {run.id for run in scheduled} - set(latest.values())):
                return due
            for run_id in superseded:
                self._client.delete_flow_run(run_id)

    def _name_runs(self, due: list[Any]) -> None:
        upcoming = {
            "deployment_id": {"any_": list(self._flow_names)},
            "state": {"type": {"any_": ["SCHEDULED"]}},
            "name": {"like_": "-"},  # as every random name has
        }
        runs = self._client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(upcoming))
        for run in {run.id: run for run in [*runs, *due]}.values():
            name = run_name(run.name, self._flow_names[run.deployment_id], run.parameters)
            if name != run.name:
                self._client.set_flow_run_name(run.id, name)
                run.name = name

    def _execute(self, run: Any) -> None:
        # The lock comes first, since a pending run without one counts as abandoned.
        with responsible_for(run.id):
            if self._client.set_flow_run_state(run.id, Pending()).status.value != "ACCEPT":
                time.sleep(_POLL_SECONDS)  # it was cancelled, or must wait for a limit
                return
            why = "serve was stopped."
            try:
                why = self._work_on(run)
            finally:
                with suppress(httpx.HTTPError, ObjectNotFound):
                    state = close(self._client, run.id, why)
                    log.info("%s: %s. %s", run.name, state.name, state.message or "")

    def _work_on(self, run: Any) -> str:
        """Returns why the run ended, in case it could not say so itself."""
        environment = get_current_settings().to_environment_variables(exclude_unset=True)
        with ThreadPoolExecutor(1) as thread, Workers(1, environment) as worker:
            work = thread.submit(worker.run, run.name, partial(execute_flow_run, run.id))
            while wait([work], _POLL_SECONDS).not_done:
                self._tend_queue()
        error = work.exception()
        if isinstance(error, ExpectedError):  # its own advice is for a batch's command line
            return "Its process was killed. The machine may have run out of memory."
        return describe(error) if error else "It ended without an outcome."
