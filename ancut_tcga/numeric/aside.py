"""Calls that a run's second process takes over, if it has one.

They need libraries that are slow to load, and that process has loaded them on a spare core.
"""

from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any, TypeVar

Value = TypeVar("Value")
# Starts a picklable call in another process. Its value is None if it failed.
Delegate = Callable[[Callable[[], Any]], Future[Any]]

delegate: ContextVar[Delegate | None] = ContextVar("delegate", default=None)

# Sending more would take longer than it saves, and double the memory.
_MOST_VALUES_SENT = 15_000_000


def aside(call: Callable[[], Value], values_sent: int = 0) -> Callable[[], Value]:
    """Start a picklable call that has no side effects, and return a function that awaits it.

    That function makes the call itself if no other process could, so errors are raised here.
    """
    start = delegate.get() if values_sent <= _MOST_VALUES_SENT else None
    started = start(call) if start else None

    def value() -> Value:
        answer = started.result() if started else None
        return call() if answer is None else answer

    return value
