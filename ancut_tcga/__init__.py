"""Cluster a cancer cohort's genes with the help of their regulators."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .store.places import house_the_libraries

if TYPE_CHECKING:
    from .analysis import analyze
    from .cluster.estimator import ANCut
    from .cluster.partition import cut_score, partition
    from .errors import InputError, SourceUnavailable
    from .result import Result
    from .screen.cox import cox_screen
    from .settings import Settings

__all__ = [
    "ANCut",
    "InputError",
    "Result",
    "Settings",
    "SourceUnavailable",
    "analyze",
    "cox_screen",
    "cut_score",
    "partition",
]

# Imported on first use, so that `--help` does not wait for numba and scikit-learn.
_HOMES = {
    "ANCut": ".cluster.estimator",
    "InputError": ".errors",
    "Result": ".result",
    "Settings": ".settings",
    "SourceUnavailable": ".errors",
    "analyze": ".analysis",
    "cox_screen": ".screen.cox",
    "cut_score": ".cluster.partition",
    "partition": ".cluster.partition",
}

house_the_libraries()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
