"""A run that stops within seconds when it is cancelled in the UI."""

import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context

import httpx
from prefect import get_client
from prefect.exceptions import Abort, ObjectNotFound, TerminationSignal
from prefect.runtime import flow_run

from ancut_tcga.runs.worker import CLEAN_UP_SECONDS

from .prefect_internals import is_deployment_run
from .unfinished import CANCELLED, close

_POLL_SECONDS = 1
log = logging.getLogger("ancut_tcga.serve")


@contextmanager
def cancellable() -> Iterator[None]:
    """Interrupts the block, and raises Prefect's `Abort`, once the run is cancelled or deleted."""
    run_id, has_own_process = flow_run.id, is_deployment_run()
    cancelled, finished = threading.Event(), threading.Event()

    def watch() -> None:
        with get_client(sync_client=True) as client:
            while not finished.wait(_POLL_SECONDS):
                try:
                    state = client.read_flow_run(run_id).state
                    if state and (state.is_cancelling() or state.is_cancelled()):
                        break
                except ObjectNotFound:
                    break
                except httpx.HTTPError:
                    continue
        if not finished.is_set():
            cancelled.set()
            os.kill(os.getpid(), signal.SIGTERM)
            if has_own_process and not finished.wait(CLEAN_UP_SECONDS):
                os._exit(1)  # a compiled kernel does not notice signals

    if threading.current_thread() is threading.main_thread():  # no other thread gets signals
        threading.Thread(target=copy_context().run, args=[watch], daemon=True).start()
    try:
        yield
    except TerminationSignal:
        if not cancelled.is_set():
            raise
        with suppress(ObjectNotFound), get_client(sync_client=True) as client:
            close(client, run_id, CANCELLED)
        if has_own_process:  # a command says so itself
            log.warning(CANCELLED)
        raise Abort(CANCELLED) from None
    finally:
        finished.set()
