"""A second process for what would hold the interpreter for seconds: compiling, and drawing."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from ..report.drawing import Aside
from .worker import Answer
from .workers import Process, close_pipe, replies, start_worker


@contextmanager
def assistant() -> Iterator[Aside | None]:
    """None on a single core, as in a full batch. It writes nothing of ours, so it can be killed."""
    from joblib import cpu_count

    if cpu_count() < 2:
        yield None
        return
    process, thread = start_worker({}), ThreadPoolExecutor(1)

    def aside(call: Callable[[], Any]) -> Future[Any]:
        return thread.submit(_value_or_none, process, call)

    try:
        aside(_get_ready)
        yield aside
    finally:
        process.kill()
        thread.shutdown(cancel_futures=True)
        process.wait()
        close_pipe(process.stdin)
        close_pipe(process.stdout)


def _value_or_none(process: Process, call: Callable[[], Any]) -> Any:
    with suppress(BrokenPipeError):
        for message in replies(process, pickle.dumps(call)):
            if isinstance(message, Answer):
                return message.value
    return None


def _get_ready() -> None:
    from .compiling import compile_kernels

    compile_kernels()
    import_module("..report.figures", __package__)
    import_module("matplotlib.backends.backend_pdf")
