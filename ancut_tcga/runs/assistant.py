"""A second process for what would hold the interpreter for seconds: compiling, and drawing."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from typing import Any

from .compiling import compile_kernels
from .worker import Answer
from .workers import close_pipe, replies, start_worker


class Assistant:
    """Takes calls in turn. They only hand back values, so it can be killed at any moment."""

    def __init__(self) -> None:
        self._process, self._thread = start_worker({}), ThreadPoolExecutor(1)

    def __call__(self, call: Callable[[], Any]) -> Future[Any]:
        """The value is None if the call or the process fails: the run can do without."""
        return self._thread.submit(self._ask, call)

    def prepare_to_draw(self) -> None:
        self(_load_drawing)

    def dismiss(self) -> None:
        self._process.kill()
        self._thread.shutdown(cancel_futures=True)
        self._process.wait()
        close_pipe(self._process.stdin)
        close_pipe(self._process.stdout)

    def _ask(self, call: Callable[[], Any]) -> Any:
        with suppress(BrokenPipeError):
            for message in replies(self._process, pickle.dumps(call)):
                if isinstance(message, Answer):
                    return message.value
        return None


_current: ContextVar[Assistant | None] = ContextVar("assistant", default=None)


@contextmanager
def assisted() -> Iterator[Assistant | None]:
    """That of an enclosing block, or else a new one. None on one core, as in a full batch."""
    from joblib import cpu_count

    if _current.get() or cpu_count() < 2:
        yield _current.get()
        return
    assistant = Assistant()
    token = _current.set(assistant)
    try:
        assistant(compile_kernels)
        yield assistant
    finally:
        _current.reset(token)
        assistant.dismiss()


def _load_drawing() -> None:
    for module in ("..report.figures", "matplotlib.backends.backend_pdf"):
        import_module(module, __package__)
