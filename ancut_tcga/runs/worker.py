"""A worker process: it answers calls one by one, and ends when its parent does, however that ends.

It reads its calls from standard input, and stops when that pipe closes. The parent closes it to
interrupt the worker, and the system closes it if the parent is killed. On standard output, the
worker sends a call's log lines as they come, and then its answer.
"""

import gc
import logging
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

CLEAN_UP_SECONDS = 4


@dataclass(frozen=True)
class Line:
    level: int
    text: str


@dataclass(frozen=True)
class Answer:
    value: Any = None
    error: Exception | None = None


def messages(pipe: IO[bytes]) -> Iterator[Any]:
    """Until the pipe closes."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


class _Sender(logging.Handler):
    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__()
        self._pipe = pipe

    def emit(self, record: logging.LogRecord) -> None:
        self.send(Line(record.levelno, record.getMessage()))

    def send(self, message: Line | Answer) -> None:
        with suppress(BrokenPipeError):
            self._pipe.write(pickle.dumps(message))
            self._pipe.flush()


def collect_garbage_seldom() -> None:
    """The libraries make a million lasting objects, which the collector would keep walking."""
    gc.set_threshold(1_000_000)


def work() -> None:
    collect_garbage_seldom()
    for number in (signal.SIGINT, signal.SIGHUP):  # they reach the parent too, which stops us
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _exit_cleanly)
    sender = _Sender(os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not spoil the answer
    logger = logging.getLogger("ancut_tcga")
    logger.addHandler(sender)
    logger.setLevel(logging.DEBUG)
    logger.propagate = False

    requests: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    while True:
        sender.send(_answer(requests.get()))


def _answer(request: bytes) -> Answer:
    try:
        return Answer(pickle.loads(request)())  # unpickling does the slow imports
    except Exception as error:
        error.add_note(traceback.format_exc())
        return Answer(error=error)


def _listen(requests: queue.Queue[bytes]) -> None:
    # Python's exit would wait for a thread that is reading sys.stdin itself.
    for request in messages(os.fdopen(os.dup(sys.stdin.fileno()), "rb")):
        requests.put(request)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
    time.sleep(CLEAN_UP_SECONDS)
    os._exit(1)  # a compiled kernel does not notice signals


def _exit_cleanly(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # a second signal would interrupt the cleaning up
    gc.freeze()  # which spares the exit a walk over every object
    sys.exit(128 + number)
