"""Calls in processes of their own, which end when their parent does, however it ends.

A worker reads its call from standard input, and stops when that pipe closes. The parent closes it
to interrupt the worker, and the system closes it if the parent is killed.
"""

import logging
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, Self

from ..errors import ExpectedError
from ..store.progress import NO_DISPLAY

_CLEAN_UP_SECONDS = 5
log = logging.getLogger(__name__)


class Workers:
    """Each call frees its memory afterwards, and a crash or the OOM killer takes that call alone.

    Leaving the `with` block stops the calls that are running, and starts no other.
    """

    def __init__(self, count: int) -> None:
        from joblib import cpu_count

        self.count = count
        self._environment = os.environ | {
            **NO_DISPLAY,
            "LOKY_MAX_CPU_COUNT": str(math.ceil(cpu_count() / count)),
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        self._lock = threading.Lock()
        self._stopped = False
        self._processes: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stopped = True
        for process in self._processes:
            _close(process.stdin)
        for process in self._processes:
            process.wait()

    def run(self, name: str, call: Callable[[], Any]) -> Any:
        """Wait for one call, which must be picklable. Up to `count` threads may do so at once."""
        log.info("%s: started", name)
        request, process = pickle.dumps(call), self._start()
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError, ValueError):  # it has died or been stopped already
            pickle.dump(request, process.stdin)
            process.stdin.flush()
        with process.stdout:
            answer = process.stdout.read()
        process.wait()
        _close(process.stdin)
        if self._stopped:
            raise ExpectedError("The batch was stopped.")
        if process.returncode or not answer:
            raise ExpectedError(
                f"Its process ended with status {process.returncode}. If memory ran out, "
                "lower --memory so that fewer cohorts run at once."
            )
        value, error = pickle.loads(answer)
        if error:
            raise error
        log.info("%s: done", name)
        return value

    def run_all(self, calls: dict[str, Callable[[], Any]]) -> list[Any]:
        """Each call's value or exception."""
        threads = ThreadPoolExecutor(self.count)
        try:
            futures = [threads.submit(self.run, name, call) for name, call in calls.items()]
            return [future.exception() or future.result() for future in futures]
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._stopped:
                raise ExpectedError("The batch was stopped.")
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=self._environment,
            )
            self._processes.append(process)
            return process


def _close(pipe: IO[bytes] | None) -> None:
    with suppress(BrokenPipeError):
        if pipe:
            pipe.close()


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops us
    signal.signal(signal.SIGTERM, _exit_cleanly)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not spoil the answer
    try:
        request = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        return
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    answer: tuple[Any, Exception | None]
    try:
        answer = pickle.loads(request)(), None  # unpickling does the slow imports
    except Exception as error:
        error.add_note(traceback.format_exc())
        answer = None, error
    with suppress(BrokenPipeError), answers:
        pickle.dump(answer, answers)


def _exit_cleanly(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # a second signal would interrupt the cleaning up
    sys.exit(128 + number)


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_CLEAN_UP_SECONDS)
    os._exit(1)  # a compiled kernel does not notice signals


if __name__ == "__main__":
    _work()
