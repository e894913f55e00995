"""How the command behaves as a process: its output, its signals and its memory."""

import atexit
import gc
import io
import logging
import signal
import sys
from typing import Any


def prepare_process() -> None:
    if sys.stdout and sys.stdout is sys.__stdout__:
        sys.stdout = _outlasting_its_reader(sys.stdout)
    if sys.stderr and sys.stderr is sys.__stderr__:
        sys.stderr = _outlasting_its_reader(sys.stderr)
    _show_progress()
    # Schedulers and service managers send SIGTERM where a person would press Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The libraries make millions of lasting objects, which the collector would keep walking.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


class _Output(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def _outlasting_its_reader(stream: Any) -> io.TextIOWrapper:
    """After `| head -1` has gone, the rest of the text is dropped and the work goes on."""
    output = io.BufferedWriter(_Output(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(output, stream.encoding, stream.errors, line_buffering=True)


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # The progress display replaces sys.stdout while it is open, to keep the lines above it.
        print(f"{self.format(record)}\n", end="", flush=True)


def _show_progress() -> None:
    """On standard output, which leaves standard error to errors."""
    logger = logging.getLogger("ancut_tcga")
    logger.addHandler(_Printer())
    logger.setLevel(logging.INFO)
    logger.propagate = False
