"""The seam that every stage passes through: its timing, its cache, and Prefect's task."""

import logging
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

from .cache import Cache, slug
from .fingerprint import code_version, fingerprint
from .progress import progress

Value = TypeVar("Value")
log = logging.getLogger(__name__)


class Runner(Protocol):
    def __call__(self, name: str, function: Callable[..., Value], /, **inputs: Any) -> Value: ...


def run_directly(name: str, function: Callable[..., Value], /, **inputs: Any) -> Value:
    return function(**inputs)


@dataclass
class Stages:
    """Runs stages, reusing one whose inputs and code are unchanged.

    A stage's function must depend on its inputs alone.
    """

    cache: Cache
    reuse: bool = True
    runner: Runner = run_directly
    timings: dict[str, float] = field(default_factory=dict)
    reused: list[str] = field(default_factory=list)

    def __call__(self, name: str, function: Callable[..., Value], /, **inputs: Any) -> Value:
        def remembered() -> Value:
            value, reused = remember(self.cache, name, function, inputs, self.reuse)
            if reused:
                self.reused.append(name)
            return value

        return self.always(name, remembered)

    def always(self, name: str, function: Callable[..., Value], /, **inputs: Any) -> Value:
        """For a stage that looks at the outside world, or keeps a cache of its own."""

        def timed() -> Value:
            start = time.perf_counter()
            with progress(name):
                value = function(**inputs)
            self.timings[name] = round(time.perf_counter() - start, 3)
            outcome = "reused" if name in self.reused else "done"
            log.info("%s: %s in %.1f s", name, outcome, self.timings[name])
            return value

        return self.runner(name, timed)


def remember(
    cache: Cache, name: str, function: Callable[..., Value], inputs: dict[str, Any], reuse: bool
) -> tuple[Value, bool]:
    entry = f"{slug(name)}-{fingerprint(inputs, code_version())[:32]}"
    compute = partial(function, **inputs)
    return cache.remember("stages", entry, "pickle", compute, _dump, _load, reuse)


def _dump(value: object, path: Path) -> None:
    with path.open("wb") as file:
        pickle.dump(value, file, protocol=5)


def _load(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)
