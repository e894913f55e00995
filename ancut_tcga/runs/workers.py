"""Calls in processes of their own, which end when their parent does, however it ends.

A worker reads its call from standard input, and stops when that pipe closes. The parent closes it
to interrupt the worker, and the system closes it if the parent is killed. On standard output, the
worker sends its log records as they come, and then its answer.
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
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, Self

from ..errors import ExpectedError
from ..store.progress import DETAIL, NO_DISPLAY, counted_off, progress

CLEAN_UP_SECONDS = 4
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Line:
    level: int
    text: str


@dataclass(frozen=True)
class _Answer:
    value: Any = None
    error: Exception | None = None


class Workers:
    """Each call frees its memory afterwards, and a crash or the OOM killer takes that call alone.

    Leaving the `with` block stops the calls that are running, and starts no other.
    """

    def __init__(self, count: int, environment: dict[str, str] | None = None) -> None:
        from joblib import cpu_count

        self.count = count
        self._environment = os.environ | {
            **(environment or {}),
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
        answer = None
        with process.stdout, progress(name) as bar:
            for message in _messages(process.stdout):
                if isinstance(message, _Answer):
                    answer = message
                    continue
                bar.note = message.text
                if message.level > logging.DEBUG:
                    log.log(message.level, "%s: %s", name, message.text, extra=DETAIL)
        process.wait()
        _close(process.stdin)
        if self._stopped:
            raise ExpectedError("The batch was stopped.")
        if process.returncode or not answer:
            raise ExpectedError(
                f"Its process ended with status {process.returncode}. If memory ran out, "
                "lower --memory so that fewer cohorts run at once."
            )
        if answer.error:
            raise answer.error
        log.info("%s: done", name)
        return answer.value

    def run_all(self, calls: dict[str, Callable[[], Any]]) -> list[Any]:
        """Each call's value or exception."""
        threads = ThreadPoolExecutor(self.count)
        try:
            futures = [threads.submit(self.run, name, call) for name, call in calls.items()]
            return [x.exception() or x.result() for x in counted_off(futures, "Cohorts")]
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._stopped:
                raise ExpectedError("The batch was stopped.")
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import work; work()"],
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


def _messages(pipe: IO[bytes]) -> Iterator[_Line | _Answer]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


class _Sender(logging.Handler):
    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__()
        self._pipe = pipe

    def emit(self, record: logging.LogRecord) -> None:
        self.send(_Line(record.levelno, record.getMessage()))

    def send(self, message: _Line | _Answer) -> None:
        with suppress(BrokenPipeError):
            self._pipe.write(pickle.dumps(message))
            self._pipe.flush()


def work() -> None:
    """The worker's side."""
    for number in (signal.SIGINT, signal.SIGHUP):  # they reach the parent too, which stops us
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _exit_cleanly)
    sender = _Sender(os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not spoil the answer
    try:
        request = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        return
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    logger = logging.getLogger("ancut_tcga")
    logger.addHandler(sender)
    logger.setLevel(logging.DEBUG)
    logger.propagate = False
    try:
        answer = _Answer(pickle.loads(request)())  # unpickling does the slow imports
    except Exception as error:
        error.add_note(traceback.format_exc())
        answer = _Answer(error=error)
    logger.removeHandler(sender)
    sender.send(answer)


def _exit_cleanly(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # a second signal would interrupt the cleaning up
    sys.exit(128 + number)


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(CLEAN_UP_SECONDS)
    os._exit(1)  # a compiled kernel does not notice signals
