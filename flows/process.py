"""How the command behaves as a process: its output, its signals and its memory."""

import atexit
import errno
import gc
import io
import logging
import os
import signal
import sys
from typing import Any

from ancut_tcga.runs.worker import collect_garbage_seldom
from ancut_tcga.store.progress import in_terminal


class HungUp(KeyboardInterrupt):
    """The terminal was closed."""


def prepare_process() -> None:
    if sys.stdout and sys.stdout is sys.__stdout__:
        sys.stdout = _outlasting_its_reader(sys.stdout)
    if sys.stderr and sys.stderr is sys.__stderr__:
        sys.stderr = _outlasting_its_reader(sys.stderr)
    _show_progress()
    # Schedulers and service managers send SIGTERM where a person would press Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, _hang_up)
    collect_garbage_seldom()
    # The work has threads of its own, and BLAS's would spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)


def _hang_up(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # both the shell and the system send one
    raise HungUp


class _Output(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EIO):  # a closed pipe, a closed terminal
                raise
            return len(data)


def _outlasting_its_reader(stream: Any) -> io.TextIOWrapper:
    """After `| head -1` has gone, the rest of the text is dropped and the work goes on."""
    output = io.BufferedWriter(_Output(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(output, stream.encoding, stream.errors, line_buffering=True)


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if getattr(record, "detail", False) and record.levelno <= logging.INFO and in_terminal():
            return
        # The progress display replaces sys.stdout while it is open, to keep the lines above it.
        print(f"{self.format(record)}\n", end="", flush=True)


def _show_progress() -> None:
    """On standard output, which leaves standard error to errors."""
    logger = logging.getLogger("ancut_tcga")
    logger.addHandler(_Printer())
    # The stages log their own progress; the UI has Prefect's lines too.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    logger.setLevel(logging.INFO)
    logger.propagate = False
