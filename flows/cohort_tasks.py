"""A batch's calls as Prefect tasks that run side by side, here or on a Dask cluster."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from prefect.task_runners import ThreadPoolTaskRunner

from ancut_tcga.errors import ExpectedError, InputError
from ancut_tcga.runs.batch import RunAll
from ancut_tcga.runs.workers import Workers
from ancut_tcga.store.progress import counted_off

from .tasks import Tasks, value_of

_CONNECT_SECONDS = 30


@contextmanager
def on_this_machine(tasks: Tasks, count: int) -> Iterator[RunAll]:
    # The workers stop first, since the runner waits for the threads that wait for them.
    with ThreadPoolTaskRunner[Any](max_workers=count) as runner, Workers(count) as workers:

        def run_all(calls: dict[str, Callable[[], Any]]) -> list[Any]:
            apart = {name: partial(workers.run, name, call) for name, call in calls.items()}
            return _run_all(tasks, runner, apart)

        yield run_all


@contextmanager
def on_dask(tasks: Tasks, address: str) -> Iterator[RunAll]:
    try:
        from distributed import Client
        from prefect_dask import DaskTaskRunner

        from .on_dask_worker import run_on_worker
    except ImportError:
        raise InputError('--dask needs the dask extra: pip install ".[dask]"') from None
    try:
        Client(address, timeout=_CONNECT_SECONDS, set_as_default=False).close()
    except (OSError, ValueError):
        raise ExpectedError(
            f"No Dask scheduler answers at {address}. Start one, or leave out --dask."
        ) from None
    with DaskTaskRunner(address=address) as runner:

        def run_all(calls: dict[str, Callable[[], Any]]) -> list[Any]:
            remote = {name: partial(run_on_worker, call) for name, call in calls.items()}
            return _run_all(tasks, runner, remote)

        yield run_all


def _run_all(tasks: Tasks, runner: Any, calls: Mapping[str, Callable[[], Any]]) -> list[Any]:
    futures = [runner.submit(tasks.make(name, call), {}) for name, call in calls.items()]
    return [_answer(future) for future in counted_off(futures, "Cohorts")]


def _answer(future: Any) -> Any:
    try:
        return value_of(future)
    except Exception as error:  # one cohort's failure, of any kind, must not cost the others
        return error
