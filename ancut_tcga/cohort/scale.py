"""Whether expression still holds the sequencing depth. docs/checks.md gives the reasons."""

from typing import Literal

import numpy as np

from .levels import Levels

Evidence = Literal[
    "stated",  # by --expression-scale
    "depth",  # the levels differ as depth makes them
    "level",  # too little of their differences could be depth
    "biology",  # the levels differ, but the ratios between genes predict them
    "equalized",  # the totals or the upper quartiles have been made alike
    "small",  # fractions that are too small to be reads
    "negative",  # too many values are below zero
    "unmeasured",  # too few genes are above zero
]

_PANEL_BELOW = 1000  # expressed genes
_FEW_READS = 50  # a typical gene has hundreds of reads, but about 20 per million
# Depth over a typical gene's standard deviation. Squared, they are 4%, 9% and 25% of its variance.
_SLIGHT, _CLEAR, _GROSS = 0.2, 0.3, 0.5
_SLIGHT_LOG2 = 0.25  # more than this is not slight, however much the genes vary
_MOST_OF_THE_LEVEL = 0.6
_TIMES_THE_NOISE = 1.5


def judge_whole(levels: Levels | None, genes: int) -> Evidence | None:
    """Whole numbers are counts unless their levels say otherwise. None leaves it open."""
    if levels is None:
        return None
    if levels.share < _SLIGHT and levels.depth < _SLIGHT_LOG2:
        return "level"
    if genes >= _PANEL_BELOW:
        return "depth"
    needed = _GROSS if levels.typical_value < _FEW_READS else _SLIGHT  # it may be rounded TPM
    return "depth" if levels.share >= needed and _like_depth(levels) else None


def judge_fractions(levels: Levels | None, genes: int) -> Evidence | None:
    """Fractions are normalized unless their levels say otherwise. None leaves it open."""
    if levels is None:
        return "unmeasured"
    panel = genes < _PANEL_BELOW
    if levels.share < (_CLEAR if panel else _SLIGHT):
        return "level"
    small = levels.typical_value < _FEW_READS
    if small or not _like_depth(levels):
        if not panel and levels.share >= _GROSS:  # no normalization leaves so much
            return None
        return "small" if small else "biology"
    return "depth" if not panel and levels.share >= _CLEAR else None


def equalized(plain: np.ndarray, levels: Levels) -> bool:
    """Whether whole samples bear the mark of a normalization, however their levels differ."""
    plain = plain[(plain > 0).any(axis=1)]
    totals = np.nansum(plain, axis=1, where=plain > 0)
    # Per-million totals fall short of a million where genes have been left out.
    if totals.max() < 1.02e6 and np.median(totals) > 0.7e6:
        return True
    quartiles = [np.quantile(sample[sample > 0], 0.75) for sample in plain]
    # Depth would move both as much as it moves the level.
    return bool(min(np.log2(totals).std(), np.log2(quartiles).std()) < levels.depth / 3)


def _like_depth(levels: Levels) -> bool:
    return levels.depth >= max(_MOST_OF_THE_LEVEL * levels.spread, _TIMES_THE_NOISE * levels.noise)
