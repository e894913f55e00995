"""Kaplan-Meier curves with delayed entry, censor marks and the numbers at risk."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .colours import INK

_POINTS_PER_INCH = 72
# In points: from the plot area down to the table's heading, and from one row to the next.
_TABLE_TOP, _ROW = 38, 13


@dataclass(frozen=True)
class Group:
    label: str  # short, as it also heads the group's row of numbers
    survival: pd.DataFrame  # time, event, entry
    colour: str = INK
    line: str = "-"


def margin_below(groups: int) -> float:
    """The inches that the time axis and the numbers at risk need under the plot area."""
    return (_TABLE_TOP + _ROW * (groups + 1) + 10) / _POINTS_PER_INCH


def draw_curves(axes: Axes, groups: Sequence[Group], unit: str, endpoint: str | None) -> None:
    """The area needs `margin_below`, and 0.95 inches on its left. The legend is the caller's.

    `unit` is days, months, years or empty, and `endpoint` is a code such as OS.
    """
    groups = [group for group in groups if len(group.survival)]
    for group in groups:
        times, shares = kaplan_meier(group.survival)
        axes.step(
            times,
            shares,
            where="post",
            color=group.colour,
            linestyle=group.line,
            label=f"{group.label} (n = {len(group.survival):,})",
        )
        censored = group.survival.time[group.survival.event == 0]
        heights = shares[np.searchsorted(times, censored, side="right") - 1]
        axes.plot(censored, heights, "|", color=group.colour, markersize=5, markeredgewidth=0.8)
    end = max(group.survival.time.max() for group in groups)
    ticks = np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, end))
    ticks = ticks[ticks <= end]
    axes.set(
        xlim=(0, end * 1.02),
        xticks=ticks,
        ylim=(0, 1.03),
        xlabel=f"Time in {unit}" if unit else "Time",
        ylabel="Share alive" if endpoint == "OS" else "Share without an event",
    )
    _write_numbers_at_risk(axes, groups, ticks)


def kaplan_meier(survival: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The times at which the curve starts, drops and ends, and its height from each one on."""
    from statsmodels.duration.survfunc import SurvfuncRight

    times, shares = np.zeros(1), np.ones(1)
    if survival.event.any():
        with np.errstate(all="ignore"):  # in the standard errors, which are not used
            curve = SurvfuncRight(survival.time, survival.event, entry=survival.entry)
        times, shares = np.append(0, curve.surv_times), np.append(1, curve.surv_prob)
    return np.append(times, survival.time.max()), np.append(shares, shares[-1])


def at_risk(survival: pd.DataFrame, time: float) -> int:
    """With delayed entry, this can rise as well as fall."""
    entered = (survival.entry < time) | (survival.entry == 0)
    return int((entered & (survival.time >= time)).sum())


def _write_numbers_at_risk(axes: Axes, groups: Sequence[Group], ticks: np.ndarray) -> None:
    def write(text: str, time: float, row: int, align: str, shift: float = 0) -> None:
        axes.annotate(
            text,
            (time, 0),
            (shift, -_TABLE_TOP - _ROW * row),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            annotation_clip=False,
            ha=align,
            va="top",
            fontsize=9,
        )

    write("Number at risk", 0, 0, "left")
    for row, group in enumerate(groups, 1):
        write(group.label, 0, row, "right", shift=-16)
        for time in ticks:
            write(f"{at_risk(group.survival, time):,}", time, row, "center")
