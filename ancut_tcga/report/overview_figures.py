"""The heatmaps, for files and notebooks. The page draws the same layouts in HTML."""

import textwrap

import numpy as np

from ..record.record import Record
from .bands import band_profiles
from .colours import INK, colour
from .grids import Grid, relation_grid, trait_grid
from .heatmap import LIMIT, Heatmap
from .style import WIDTH, Picture, add_image, paint, write, write_key, write_scale

_WIDE = 7.2  # inches: two columns of a journal
_KEY_LETTERS = 72
_MINUS = "\N{MINUS SIGN}"


def heatmap(record: Record) -> Picture:
    shown = Heatmap.of(record)
    values = np.vstack([block.values for block in shown.blocks])
    height = max(3.0, 0.11 * record.k)
    left, width, bottom = 1.3, _WIDE - 1.45, 0.75 + 0.18 * len(shown.bars)
    figure = Picture((_WIDE, bottom + height + 0.15 * len(shown.bars) + 0.2))
    box = (left, bottom, width, height)
    axes = add_image(figure, box, values, cmap="RdBu_r", vmin=-LIMIT, vmax=LIMIT)
    edges = np.cumsum([0, *(len(block.genes) for block in shown.blocks)])
    axes.hlines(edges[1:-1] - 0.5, -0.5, values.shape[1] - 0.5, color="white", linewidth=0.8)
    for block, edge in zip(shown.blocks, edges[1:], strict=True):
        y, tall = (
            bottom + height * (1 - edge / len(values)),
            height * len(block.genes) / len(values),
        )
        paint(figure, left - 0.14, y, 0.11, tall, colour(block.cluster))
        size = 9 if record.k <= 10 else 6
        write(figure, left - 0.2, y + tall / 2, f"Cluster {block.cluster}", size, ha="right")
    if shown.bars:
        box = (left, bottom + height + 0.06, width, 0.15 * len(shown.bars))
        add_image(figure, box, np.array([bar.pixels for bar in shown.bars]))
    for row, bar in enumerate(reversed(shown.bars)):
        label = _shortened(bar.label, 19)
        for y in (bottom + height + 0.135 + 0.15 * row, 0.55 + 0.18 * row):
            write(figure, left - 0.06, y, label, 8, ha="right")
        letters = _KEY_LETTERS // len(bar.key) - 3
        key = [(shade, _shortened(text, letters)) for shade, text in bar.key]
        write_key(figure, left, 0.55 + 0.18 * row, key)
    middle = left + width / 2
    write(figure, middle, bottom - 0.13, f"{len(shown.scores):,} patients", ha="center")
    write_scale(figure, middle, 0.32, "Standardized expression", [f"{_MINUS}{LIMIT}", f"{LIMIT}"])
    return figure


def relations(record: Record) -> Picture | None:
    if not (grid := relation_grid(record)):
        return None
    return _grid(grid, "Correlation of the scores", [f"{_MINUS}1", "1"], 0.8)


def traits(record: Record) -> Picture | None:
    if not (grid := trait_grid(record)):
        return None
    return _grid(grid, "Shaded at FDR < 0.05, deeper as it falls", ["Lower", "Higher"], 2.3)


def _grid(grid: Grid, title: str, ends: list[str], left: float) -> Picture:
    columns, size = len(grid.clusters), 8.5 if grid.has_numbers else 6
    width = max(2.0, columns * (0.62 if grid.has_numbers else 0.14))
    labels = [textwrap.fill(row, 34, max_lines=2, placeholder=" …") for row in grid.rows]
    step = 0.34 if grid.has_numbers or any(len(x) > 3 for x in labels) else 0.14
    height = step * len(labels)
    figure = Picture((max(WIDTH, left + width + 0.2), height + 1.1))
    left = figure.get_figwidth() / 2 + (left - 0.2 - width) / 2
    strengths = [[cell.strength for cell in row] for row in grid.cells]
    box = (left, 0.6, width, height)
    axes = add_image(figure, box, strengths, cmap="RdBu_r", vmin=-1, vmax=1)
    for row, (label, cells) in enumerate(zip(labels, grid.cells, strict=True)):
        write(figure, left - 0.08, 0.6 + height - step * (row + 0.5), label, size, ha="right")
        for column, cell in enumerate(cells if grid.has_numbers else []):
            shade = "white" if abs(cell.strength) > 0.6 else INK
            axes.text(column, row, cell.text, size=size, color=shade, ha="center", va="center")
    for column, cluster in enumerate(grid.clusters):
        x = left + width * (column + 0.5) / columns
        write(figure, x, height + 0.7, str(cluster), size, ha="center")
    write(figure, left + width / 2, height + 0.92, "Cluster", ha="center")
    write_scale(figure, left + width / 2, 0.38, title, ends)
    return figure


def bands(record: Record) -> Picture | None:
    if not (profiles := band_profiles(record)):
        return None
    step, limit = (0.3 if record.k <= 10 else 0.12), profiles.limit
    left, width, height = 0.85, _WIDE - 1, step * record.k
    figure = Picture((_WIDE, height + 1.1))
    box = (left, 0.95, width, height)
    rows = np.repeat(profiles.r, 12, axis=0)  # or a PDF's viewer blurs one cluster into the next
    axes = add_image(figure, box, rows, cmap="RdBu_r", vmin=-limit, vmax=limit)
    starts = [stretch.start - 0.5 for stretch in profiles.chromosomes[1:]]
    axes.vlines(starts, -0.5, len(rows) - 0.5, color=INK, linewidth=0.3)
    for stretch in profiles.chromosomes:
        if stretch.has_room_for_label:
            x = left + width * (stretch.start + stretch.bands / 2) / len(profiles.names)
            write(figure, x, 0.85, stretch.chromosome, 7, ha="center")
    for row in range(record.k):
        y = 0.95 + height - step * (row + 0.5)
        write(figure, left - 0.06, y, f"Cluster {row + 1}", 9 if step > 0.2 else 7, ha="right")
    write(figure, left + width / 2, 0.67, "Chromosome", ha="center")
    title = "Correlation of the score with copy number"
    write_scale(figure, left + width / 2, 0.38, title, [f"{_MINUS}{limit:g}", f"{limit:g}"])
    return figure


def _shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: letters - 1]}…"
