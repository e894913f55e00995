"""Parallel work whose result does not depend on the number of cores.

BLAS rounds differently with different thread counts, so it is held to one thread, and the work is
cut into fixed pieces that run on threads of our own.
"""

import operator
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401  (loads both BLAS libraries before the controller looks)
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Output = TypeVar("Output")

_THREAD_NAME = "ancut-worker"
_WORKING_BYTES = 10**9
_lock = threading.Lock()
_limit = ExitStack()
_holders = 0
_controller = cache(ThreadpoolController)
_cores = cache(cpu_count)


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread. The limit is process-wide, so the last holder restores it."""
    global _holders
    with _lock:
        if _holders == 0:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if _holders == 0:
                _limit.close()


@contextmanager
def serial_openmp() -> Iterator[None]:
    """For scikit-learn, which must be imported by now. This limit holds for one thread only."""
    with serial_blas(), _openmp_controller().limit(limits=1):
        yield


@cache
def _openmp_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


def thread_map(
    function: Callable[[Item], Output], items: Iterable[Item], bytes_each: int = 1
) -> list[Output]:
    """`map` on every core, or on fewer if each call needs much memory.

    A nested call runs in place, as the cores are already busy.
    """
    with serial_blas():
        if threading.current_thread().name.startswith(_THREAD_NAME):
            return [function(item) for item in items]
        workers = min(_cores(), max(2, _WORKING_BYTES // bytes_each))
        with ThreadPoolExecutor(workers, _THREAD_NAME) as pool:
            return list(pool.map(function, items))


def side_by_side(calls: Iterable[Callable[[], Any]], bytes_each: int = 1) -> list[Any]:
    return thread_map(operator.call, calls, bytes_each)


def in_background(call: Callable[[], Output]) -> Future[Output]:
    pool = ThreadPoolExecutor(1, _THREAD_NAME)
    started = pool.submit(serial_blas()(call))
    pool.shutdown(wait=False)
    return started


def blocks(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
