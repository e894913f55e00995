"""The simulation study in one figure."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .colours import GREY, INK, colour
from .style import save, styled


def draw_simulation(table: pd.DataFrame, stem: Path) -> None:
    """For each part of the study, each method's mean beside the printed one."""
    parts = table.groupby("part", sort=False)
    with styled():
        figure = Figure((8, 0.9 + 2.2 * len(parts)), layout="constrained")
        grid = figure.subplots(len(parts), 2, sharey=True, squeeze=False)
        for row, (part, rows) in zip(grid, parts, strict=True):
            means = rows.groupby("method", sort=False).mean(numeric_only=True)
            places = -np.arange(len(means))
            for axes, measure in zip(row, ("error", "instability"), strict=True):
                shades = [colour(1) if method == "ancut" else GREY for method in means.index]
                axes.barh(places, means[measure], color=shades)
                printed = means[f"printed_{measure}"]
                axes.plot(printed, places, "D", color=INK, markeredgecolor="white", clip_on=False)
                axes.set_yticks(places, means.index)
                axes.set(title=f"{part}: {measure}, %", xlim=(0, None))
        figure.suptitle("Simulated data. Bars: this run. Diamonds: printed in the paper.")
        save(figure, stem)
