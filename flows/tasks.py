"""Stages as Prefect tasks, and failures as states that carry their clear message."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

from prefect import Task, get_client
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.filters import FlowRunFilter, FlowRunFilterId
from prefect.runtime import flow_run
from prefect.states import Failed, State

from ancut_tcga.errors import EXPECTED, describe

from .cancelling import cancellable
from .form_words import in_form_words
from .prefect_internals import is_deployment_run
from .unfinished import close_tasks, responsible_for

Value = TypeVar("Value")

_RECORD_WAIT_SECONDS = 30
_PAGE = 200


def worded(message: str) -> str:
    """For whoever started this run: at the UI, or at the command line."""
    return in_form_words(message) if is_deployment_run() else message


def failed(error: BaseException) -> State:
    """Returning this, rather than raising, keeps the traceback out of the run's log."""
    return Failed(message=worded(describe(error)), data=error)


class _StageFailed(Exception):
    """Carries an error out of its task unseen: Prefect would log it, and the flow says it once."""

    def __repr__(self) -> str:
        return "see the run's last line"


def value_of(task_run: Any) -> Any:
    """What a task's state or future holds: its call's value, or else its call's error, raised."""
    try:
        return task_run.result()
    except _StageFailed as failure:
        raise failure.args[0] from None


class Tasks:
    """Makes the tasks of one flow run."""

    def __init__(self) -> None:
        self.count = 0

    def make(self, name: str, call: Callable[[], Any]) -> Task[[], Any]:
        """The inputs stay in the closure: Prefect would walk and hash every matrix."""

        def stage() -> Any:
            try:
                return call()
            except EXPECTED as error:
                return Failed(data=_StageFailed(error))

        self.count += 1
        # Prefect formats a run's name, and refuses these characters in a task's.
        plain = re.sub("[{}/%&<>]", "_", name)
        stage.__name__ = plain  # what the Dask dashboard shows
        return Task(stage, plain, task_run_name=plain, cache_policy=NO_CACHE, persist_result=False)

    def __call__(self, name: str, function: Callable[..., Value], /, **inputs: Any) -> Value:
        return value_of(self.make(name, lambda: function(**inputs))(return_state=True))


@contextmanager
def recorded_tasks() -> Iterator[Tasks]:
    """The body of a flow, which can be cancelled, and counts as crashed if its process is killed.

    At the end, it waits until the server has every task: records in transit would be lost.
    """
    tasks = Tasks()
    # `serve` answers for the runs that it starts.
    with nullcontext() if is_deployment_run() else responsible_for(flow_run.id), cancellable():
        try:
            yield tasks
        except Exception:
            _wait_for_records(tasks.count)
            raise
        _wait_for_records(tasks.count)


def _wait_for_records(count: int) -> None:
    ours = FlowRunFilter(id=FlowRunFilterId(any_=[flow_run.id]))
    deadline = time.monotonic() + _RECORD_WAIT_SECONDS
    with get_client(sync_client=True) as client:
        while True:
            runs = []
            for offset in range(0, count + 1, _PAGE):
                runs += client.read_task_runs(flow_run_filter=ours, offset=offset)
            unfinished = [run for run in runs if not (run.state and run.state.is_final())]
            if len(runs) - len(unfinished) >= count or time.monotonic() > deadline:
                break
            time.sleep(0.02)
        if unfinished:  # its worker died, and another ran it again
            close_tasks(client, flow_run.id)
