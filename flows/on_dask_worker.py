"""A batch's call as it runs on a Dask worker: logged to the UI, and stopped with its batch."""

import ctypes
import logging
import threading
from collections.abc import Callable
from typing import Any

from distributed import get_worker
from prefect.runtime import task_run

from ancut_tcga.errors import ExpectedError

from .prefect_internals import api_log_handler
from .run_log import prepare_run_log

_POLL_SECONDS = 0.5


class _Stopped(BaseException):
    """Unwinds a worker's thread as Ctrl-C does the main one, deleting its unfinished files."""


def run_on_worker(call: Callable[[], Any]) -> Any:
    api_log_handler(prepare_run_log()).addFilter(_name_the_task)

    worker, thread = get_worker(), ctypes.c_ulong(threading.get_ident())
    task = worker.state.tasks[worker.get_current_task()]
    finished, interrupting = threading.Event(), threading.Lock()

    def watch() -> None:
        # Dask marks the tasks of a client that has gone, but lets those that have begun go on.
        while not finished.wait(_POLL_SECONDS):
            with interrupting:
                if task.state == "cancelled" and not finished.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Stopped))
                    return

    threading.Thread(target=watch, daemon=True).start()
    try:
        try:
            return call()
        finally:
            with interrupting:
                finished.set()
    except _Stopped:
        raise ExpectedError("The batch was stopped.") from None


def _name_the_task(record: logging.LogRecord) -> bool:
    if record.name.startswith("ancut_tcga") and task_run.name:
        record.msg, record.args = f"{task_run.name}: {record.getMessage()}", ()
    return True
