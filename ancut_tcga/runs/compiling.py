"""Compiles the kernels that every run needs, on toy data, so that a run finds them in the cache."""

import os
from pathlib import Path

_SEARCH = Path(__file__).parents[1] / "cluster" / "search.py"
_SAMPLES, _GENES = 40, 30


def compile_kernels() -> None:
    if not _seem_compiled():
        _use_kernels()


def load_kernels() -> None:
    """For a process that has to wait anyway."""
    if _seem_compiled():
        _use_kernels()


def _use_kernels() -> None:
    """Last needed first: the run compiles from the other end, and the two meet in the middle.

    The argument types must be a run's: numba's cache can mix up two that are written at once.
    """
    import numpy as np

    from ..cluster.method import Method, cluster_genes
    from ..cluster.regulation import fit_regulation
    from ..screen.cox_newton import RiskSets, fit_genes

    rng = np.random.default_rng(0)
    y, x = rng.standard_normal((2, _SAMPLES, _GENES))
    cluster_genes(Method().views(y, None), Method(), k=2, seed=0)
    fit_regulation(y + x, x, alpha=0.5, seed=0)
    fit_genes(y, RiskSets.of(rng.random(_SAMPLES), np.ones(_SAMPLES), np.zeros(_SAMPLES)), None)


def _seem_compiled() -> bool:
    """Loading numba to ask it would take a second. A wrong guess costs time, and nothing else."""
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or _SEARCH.parent)
    indexes = folder.glob("*/search.descend*.nbi")
    return any(index.stat().st_mtime >= _SEARCH.stat().st_mtime for index in indexes)
