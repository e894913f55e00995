"""Calls in worker processes, whose log lines and progress show here."""

import gc
import logging
import math
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import IO, Any, Self

from ..errors import ExpectedError
from ..store.progress import DETAIL, NO_DISPLAY, counted_off, progress
from . import worker

Process = subprocess.Popen[bytes]
log = logging.getLogger(__name__)


class Workers:
    """A process works on one call at a time, so a crash or the OOM killer takes that call alone.

    Leaving the `with` block stops the calls that are running, and starts no other.
    """

    def __init__(self, count: int, environment: dict[str, str] | None = None) -> None:
        from joblib import cpu_count

        self.count = count
        cores = str(math.ceil(cpu_count() / count))
        self._environment = {**(environment or {}), "LOKY_MAX_CPU_COUNT": cores}
        self._lock = threading.Lock()
        self._stopped = False
        self._processes: list[Process] = []
        self._idle: list[Process] = []  # they have paid for their imports already

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stopped = True
        for process in self._processes:
            close_pipe(process.stdin)
        for process in self._processes:
            process.wait()
            close_pipe(process.stdout)

    def run(self, name: str, call: Callable[[], Any]) -> Any:
        """Wait for one call, which must be picklable. Up to `count` threads may do so at once."""
        log.info("%s: started", name)
        request, process = pickle.dumps(partial(_afresh, call)), self._take()
        answer = None
        with suppress(BrokenPipeError, ValueError):  # it has died or been stopped
            answer = _ask(process, name, request)
        if self._stopped:
            raise ExpectedError("The batch was stopped.")
        if not answer:
            close_pipe(process.stdin)
            raise ExpectedError(
                f"Its process ended with status {process.wait()}. If memory ran out, "
                "lower --memory so that fewer cohorts run at once."
            )
        self._idle.append(process)
        if answer.error:
            raise answer.error
        log.info("%s: ended", name)
        return answer.value

    def run_all(self, calls: dict[str, Callable[[], Any]]) -> list[Any]:
        """Each call's value or exception."""
        threads = ThreadPoolExecutor(self.count)
        try:
            futures = [threads.submit(self.run, name, call) for name, call in calls.items()]
            return [x.exception() or x.result() for x in counted_off(futures, "Cohorts")]
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _take(self) -> Process:
        with self._lock:
            if self._stopped:
                raise ExpectedError("The batch was stopped.")
            while self._idle:
                if (process := self._idle.pop()).poll() is None:
                    return process
            process = start_worker(self._environment)
            self._processes.append(process)
            return process


def _afresh(call: Callable[[], Any]) -> Any:
    gc.collect()  # the last cohort's garbage holds memory that this one needs
    return call()


def start_worker(environment: dict[str, str]) -> Process:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {worker.__name__} import work; work()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | environment | NO_DISPLAY | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )


def replies(process: Process, request: bytes) -> Iterator[worker.Line | worker.Answer]:
    """Send a pickled call. They end without an answer if the process does."""
    assert process.stdin and process.stdout
    pickle.dump(request, process.stdin)
    process.stdin.flush()
    return worker.messages(process.stdout)


def _ask(process: Process, name: str, request: bytes) -> worker.Answer | None:
    with progress(name) as bar:
        for message in replies(process, request):
            if isinstance(message, worker.Answer):
                return message
            bar.note = message.text
            if message.level > logging.DEBUG:
                log.log(message.level, "%s: %s", name, message.text, extra=DETAIL)
    return None


def close_pipe(pipe: IO[bytes] | None) -> None:
    with suppress(BrokenPipeError):
        if pipe:
            pipe.close()
