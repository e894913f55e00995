"""Compiles the kernels that every run needs, on toy data, so that a run finds them in the cache."""

from pathlib import Path

import numpy as np

from ..cluster import search
from ..cluster.method import Method, cluster_genes
from ..cluster.regulation import fit_regulation
from ..cohort.transform import normal_scores
from ..screen.cox_newton import RiskSets, fit_genes

_SAMPLES, _GENES = 40, 30


def compile_kernels() -> None:
    """Last needed first: the run compiles from the other end, and the two meet in the middle."""
    if _are_compiled():
        return
    rng = np.random.default_rng(0)
    y, x = rng.standard_normal((2, _SAMPLES, _GENES))
    cluster_genes(Method().views(y, None), Method(), k=2, seed=0)
    fit_regulation(y + x, x, alpha=0.5, seed=0)
    fit_genes(y, RiskSets.of(rng.random(_SAMPLES), np.ones(_SAMPLES), np.zeros(_SAMPLES)), None)
    normal_scores(y)


def _are_compiled() -> bool:
    """Whether the cache looks newer than the source. A wrong guess costs time, and nothing else."""
    written = Path(search.__file__).stat().st_mtime
    indexes = Path(str(search.descend.stats.cache_path)).glob("search.descend*.nbi")
    return any(index.stat().st_mtime >= written for index in indexes)
