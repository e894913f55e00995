"""The number of clusters: GAP sets a ceiling, and K is the largest whose clusters all come back.

GAP measures structure in these patients, and says nothing of whether it would return in others.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..numeric.resampling import draw_halves
from .gap import Gap
from .graph import Partition
from .stability import STABLE_FROM, Resampling, Stability, agreement, jaccard_indices

DEFAULT_MAX_K = 10
MIN_HALVES, MAX_HALVES = 20, 200
# A few halves are enough to rule out most K.
_FIRST_ROUND_ENDS, _HALVES_PER_ROUND = (6, 12, MIN_HALVES), 10
_CONFIDENCE = 0.95  # one-sided
_CLOSE_FACTORS = (0.75, 1.25)


@dataclass(frozen=True)
class Choice:
    k: int
    ceiling: int | None  # what GAP alone would choose; None if it played no part
    close: list[int]  # what another seed might have chosen
    curve: pd.DataFrame  # by K, what the choice rests on
    levels: dict[int, Partition]  # by K
    stability: Stability | None  # at `k`, if the choice measured it


def choose_by_gap(gap: Gap) -> Choice:
    """The paper's choice."""
    k = gap.rule()
    close = sorted({gap.rule(factor) for factor in _CLOSE_FACTORS} - {k})
    return Choice(k, k, close, _curve(gap, {}), gap.partitions, None)


def choose_stable(gap: Gap, resampling: Resampling, min_halves: int = MIN_HALVES) -> Choice:
    """Stability does not fall steadily with K, so each K up to the ceiling is tried."""
    again = _recluster_until_clear(gap, resampling, max(min_halves, MIN_HALVES))
    jaccards = {k: _jaccards(gap, k, labels) for k, labels in again.items()}
    stable = [k for k in sorted(jaccards, reverse=True) if _is_stable(jaccards[k])]
    k, runner_up = [*stable, 1, 1][:2]
    unsure = {other for other, found in jaccards.items() if _is_close(found)}
    close = {other for other in unsure if other > k} | ({runner_up} if k in unsure else set())
    stability = agreement(gap.partitions[k].labels, again[k]) if k > 1 else None
    return Choice(k, gap.rule(), sorted(close), _curve(gap, jaccards), gap.partitions, stability)


def _recluster_until_clear(
    gap: Gap, resampling: Resampling, min_halves: int
) -> dict[int, list[np.ndarray]]:
    """By K, the labels in each half. Further halves go only to a K that could still be chosen."""
    again: dict[int, list[np.ndarray]] = {k: [] for k in range(2, gap.rule() + 1)}
    halves = draw_halves(len(resampling.expression), max(min_halves, MAX_HALVES), resampling.seed)
    while undecided := _undecided(gap, again, min_halves, len(halves)):
        # Those that lag catch up first, so that one fit of a half serves several K.
        done = min(len(again[k]) for k in undecided)
        ks = [k for k in undecided if len(again[k]) == done]
        end = next((end for end in _FIRST_ROUND_ENDS if end > done), done + _HALVES_PER_ROUND)
        for k, labels in resampling.recluster(halves[done:end], ks).items():
            again[k] += labels
    return again


def _undecided(
    gap: Gap, again: dict[int, list[np.ndarray]], min_halves: int, max_halves: int
) -> list[int]:
    """From the ceiling down to the first K that is stable so far, those that need more halves."""
    undecided = []
    for k in sorted(again, reverse=True):
        if not again[k]:
            undecided.append(k)
            continue
        jaccards = _jaccards(gap, k, again[k])
        too_few = _is_stable(jaccards) and len(jaccards) < min_halves
        if too_few or (_is_close(jaccards) and len(jaccards) < max_halves):
            undecided.append(k)
        if _is_stable(jaccards):
            break
    return undecided


def _jaccards(gap: Gap, k: int, again: list[np.ndarray]) -> np.ndarray:
    labels = gap.partitions[k].labels
    return np.array([jaccard_indices(labels, other).max(axis=1) for other in again])


def _is_stable(jaccards: np.ndarray) -> bool:
    return bool(jaccards.mean(axis=0).min() >= STABLE_FROM)


def _is_close(jaccards: np.ndarray) -> bool:
    """Whether other halves might put this K on the other side of the bound."""
    halves, mean = len(jaccards), jaccards.mean(axis=0)
    margin = stdtrit(halves - 1, _CONFIDENCE) * jaccards.std(axis=0, ddof=1) / np.sqrt(halves)
    return bool((mean - margin).min() < STABLE_FROM <= (mean + margin).min())


def _curve(gap: Gap, jaccards: dict[int, np.ndarray]) -> pd.DataFrame:
    least = {k: found.mean(axis=0).min() for k, found in jaccards.items()}
    halves = [len(jaccards.get(k, ())) for k in gap.curve.k]
    return gap.curve.assign(stability=gap.curve.k.map(least).astype(float), halves=halves)
