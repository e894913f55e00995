"""Modules are found in half of the patients, and judged in the other half.

Most genes lie between modules, so whole modules never come back well, and K cannot be chosen by
that. A gene's correlation with its module in held-out patients can choose it.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..limits import LANDMARKS
from ..numeric.threads import serial_blas, thread_map
from .graph import MIN_CLUSTER_SIZE
from .landmarks import cut_by_landmarks, draw_landmarks
from .modules import CORE_CORRELATION, Modules, Transcriptome, core_genes, correlation_with_the_rest
from .stability import Stability, agreement, jaccard_indices

K_GRID = (1, 2, 3, 4, 5, 7, 10, 14, 20, 28, 40, 56, 80, 100)
# Coherence creeps up as modules are split, so K is the first to reach this share of the best.
ENOUGH_OF_THE_BEST = 0.97
_TIMES_CHANCE = 4
# A match that is less coherent than this in held-out patients came back by chance.
_HOLDS_FROM = CORE_CORRELATION / 2


@dataclass(frozen=True)
class HeldOutChoice:
    k: int
    curve: pd.DataFrame  # k, coherence


@dataclass(frozen=True)
class Assessment:
    stability: Stability  # of the clusters' cores, and of every gene
    coherence: np.ndarray  # per cluster


@serial_blas()
def choose_by_coherence(data: Transcriptome, max_k: int, seed: int) -> HeldOutChoice:
    samples, genes = data.expression.shape
    most = max(1, min(max_k, min(genes, LANDMARKS) // MIN_CLUSTER_SIZE))
    ks = sorted({min(k, most) for k in K_GRID})
    halves = np.array_split(np.random.default_rng([seed, 3]).permutation(samples), 2)
    landmarks = draw_landmarks(genes, seed)

    def prepare(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        corrected = data.corrected(rows)
        return corrected[:, landmarks], data.points(corrected, seed)[landmarks]

    values, points = zip(*thread_map(prepare, halves), strict=True)

    def coherences(half: int) -> list[float]:
        levels = cut_by_landmarks(points[half], ks, seed, thorough=False)
        return [correlation_with_the_rest(values[1 - half], levels[k].labels).mean() for k in ks]

    coherence = np.mean(thread_map(coherences, range(2)), axis=0)
    # The standard deviation of such a mean among unrelated genes, where each pair counts twice.
    chance = np.sqrt(2 / (samples * len(landmarks)))
    enough = min(ENOUGH_OF_THE_BEST * coherence.max(), coherence.max() - _TIMES_CHANCE * chance)
    k = next(k for k, value in zip(ks, coherence, strict=True) if value >= enough)
    return HeldOutChoice(k, pd.DataFrame({"k": ks, "coherence": coherence}))


def assess_modules(
    data: Transcriptome, modules: Modules, halves: list[np.ndarray], seed: int
) -> Assessment:
    """A module is judged by its core, and by the core of its best match in each half."""
    k, core, labels = modules.k, modules.core, modules.partition.labels
    samples = np.arange(len(data.expression))
    # A core of one gene would come back every time.
    too_small = np.bincount(labels[core], minlength=k) < MIN_CLUSTER_SIZE

    def again(number: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        corrected = data.corrected(halves[number])
        points = data.points(corrected, seed)
        found = cut_by_landmarks(points, [k], seed + number + 1, thorough=False)[k].labels
        jaccard = jaccard_indices(labels[core], found[core], (k, k))
        jaccard[too_small] = 0
        held_out = data.corrected(np.setdiff1d(samples, halves[number]))
        coherence = _core_coherence(held_out, found, core_genes(corrected, points, found))
        matched = np.where(jaccard.any(axis=1), coherence[jaccard.argmax(axis=1)], 0)
        return found, jaccard.max(axis=1) * (matched >= _HOLDS_FROM), matched

    each = thread_map(again, range(len(halves)), 4 * data.expression.nbytes)
    found, jaccards, coherences = zip(*each, strict=True)
    stability = replace(agreement(labels, list(found)), jaccards=np.array(jaccards))
    return Assessment(stability, np.mean(coherences, axis=0))


def _core_coherence(values: np.ndarray, labels: np.ndarray, core: np.ndarray) -> np.ndarray:
    """Per cluster, its core genes' mean correlation with the rest of the core; 0 without any."""
    k = labels.max() + 1
    if not core.any():
        return np.zeros(k)
    r = correlation_with_the_rest(values[:, core], labels[core])
    return np.bincount(labels[core], r, k) / np.maximum(np.bincount(labels[core], minlength=k), 1)
