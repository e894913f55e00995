"""Runs whose process has gone, which Prefect would show as running for ever.

Whoever is responsible for a run holds a lock on a file, and the system releases it at a kill.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from filelock import FileLock, Timeout
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.settings import get_current_settings
from prefect.states import Cancelled, Crashed

CANCELLED = "The run was cancelled."
_UNFINISHED = {"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}}


def _lock_file(run_id: UUID | str) -> Path:
    folder = get_current_settings().home / "ancut-tcga-runs"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{run_id}.lock"


@contextmanager
def responsible_for(run_id: UUID | str) -> Iterator[None]:
    with FileLock(_lock_file(run_id)):
        try:
            yield
        finally:
            _lock_file(run_id).unlink(missing_ok=True)


def close_abandoned(client: Any, deployment_ids: list[UUID]) -> None:
    """Those of these deployments, and those that a command on this machine has started."""
    for run in client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(_UNFINISHED)):
        file = _lock_file(run.id)
        if run.deployment_id in deployment_ids or file.exists():
            with suppress(Timeout), FileLock(file, timeout=0):
                close(client, run.id, "Its process was killed, or its terminal was closed.")
                file.unlink(missing_ok=True)


def close(client: Any, run_id: UUID, why: str) -> Any:
    """End a run that nothing works on any more, and its tasks. Returns its last state."""
    close_tasks(client, run_id)
    state = client.read_flow_run(run_id).state
    if state.is_cancelling():
        state = Cancelled(message=CANCELLED)
    elif state.is_pending() or state.is_running():
        state = Crashed(message=why)
    else:
        return state
    client.set_flow_run_state(run_id, state, force=True)
    return state


def close_tasks(client: Any, run_id: UUID | str) -> None:
    for task in client.read_task_runs(
        flow_run_filter=FlowRunFilter.model_validate({"id": {"any_": [run_id]}}),
        task_run_filter=TaskRunFilter.model_validate(_UNFINISHED),
    ):
        client.set_task_run_state(task.id, Crashed(message="It was stopped."), force=True)
