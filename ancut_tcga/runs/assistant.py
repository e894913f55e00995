"""A second process, for what holds the interpreter: compiling, loading libraries, drawing."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from ..numeric.aside import aside, delegate
from .compiling import compile_kernels
from .worker import Answer
from .workers import close_pipe, replies, start_worker

# What the calls that a run sets aside will import.
_LIBRARIES = (
    *("..cluster.rivals", "sklearn.cluster"),
    *("..describe.traits", "statsmodels.regression.linear_model"),
    *("..report.figures", "matplotlib.backends.backend_pdf", "statsmodels.duration.survfunc"),
)


class Assistant:
    """Takes calls in turn. They only hand back values, so it can be killed at any moment."""

    def __init__(self) -> None:
        self._process, self._thread = start_worker({}), ThreadPoolExecutor(1)

    def __call__(self, call: Callable[[], Any]) -> Future[Any]:
        """The value is None if the call or the process fails: the run can do without."""
        return self._thread.submit(self._ask, call)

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


@contextmanager
def assisted() -> Iterator[None]:
    """Gives `aside` an assistant, unless it has one, or there is one core, as in a full batch."""
    from joblib import cpu_count

    if delegate.get() or cpu_count() < 2:
        yield
        return
    assistant = Assistant()
    token = delegate.set(assistant)
    try:
        assistant(compile_kernels)
        yield
    finally:
        delegate.reset(token)
        assistant.dismiss()


def load_libraries_aside() -> None:
    aside(_load_libraries)


def _load_libraries() -> None:
    for module in _LIBRARIES:
        import_module(module, __package__)
