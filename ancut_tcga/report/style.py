"""One look for every figure, at sizes that read on a phone.

Everything is placed by hand, in inches: matplotlib's layout, legends and colour bars measure their
text several times over, which takes longer than drawing it.
"""

import io
import textwrap
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.image import BboxImage
from matplotlib.patches import Rectangle
from matplotlib.transforms import Bbox, TransformedBbox

from .colours import colour
from .png import as_png
from .spots import Spots

WIDTH = 5.0
_SCREEN_DPI, _FILE_DPI = 120, 200
_LETTER = 0.07  # inches, at the size of a key's text
_SETTINGS: dict[Any, Any] = {
    "font.family": ["DejaVu Sans Basic", "DejaVu Sans"],
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.handlelength": 1.0,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.0,
    "savefig.dpi": _FILE_DPI,
    "pdf.fonttype": 42,  # journals ask for text that stays text
    "pdf.compression": 1,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
}
_lock = threading.Lock()


class Picture(Figure):
    """A figure that shows itself in Jupyter, also where pyplot has not been imported."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.spots: list[Spots] = []

    def name_spots(
        self, axes: Axes, x: Any, y: Any, names: Iterable[str], reach: tuple[float, float]
    ) -> None:
        """What the page says within `reach` inches of each point."""
        axes.autoscale_view()
        points = np.column_stack(np.broadcast_arrays(x, y))
        across, up = (axes.transData - self.transFigure).transform(points).T
        self.spots.append(Spots.of(across, 1 - up, names, reach / self.get_size_inches()))

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=_SCREEN_DPI)
        return image.getvalue()


@contextmanager
def styled() -> Iterator[None]:
    """matplotlib's settings are global, so one thread draws at a time."""
    with _lock, matplotlib.style.context(["default", _SETTINGS]):
        _add_font()
        yield


@cache
def _add_font() -> None:
    fontManager.addfont(Path(__file__).with_name("data") / "DejaVuSansBasic.ttf")


def panel(
    height: float, left: float = 0.7, bottom: float = 0.55, top: float = 0.15, right: float = 0.15
) -> tuple[Picture, Axes]:
    """A plot area of `height`, with margins."""
    figure = Picture((WIDTH, bottom + height + top))
    return figure, add_panel(figure, left, bottom, WIDTH - left - right, height)


def add_panel(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    x, y = figure.get_size_inches()
    axes = figure.add_axes((left / x, bottom / y, width / x, height / y))
    axes.xaxis.set_label_coords(0.5, -0.3 / height)
    axes.yaxis.set_label_coords((0.22 - min(left, 0.85)) / width, 0.5)
    return axes


def add_image(
    figure: Figure, box: tuple[float, float, float, float], values: Any, **scale: Any
) -> Axes:
    """A cell for each value, with the first row at the top, and no axes around them."""
    axes = add_panel(figure, *box)
    axes.set_axis_off()
    axes.imshow(values, aspect="auto", interpolation="none", interpolation_stage="data", **scale)
    return axes


def write(figure: Figure, x: float, y: float, text: str, size: float = 9, **options: Any) -> None:
    width, height = figure.get_size_inches()
    figure.text(x / width, y / height, text, fontsize=size, va="center", **options)


def paint(figure: Figure, x: float, y: float, width: float, height: float, shade: Any) -> None:
    across, up = figure.get_size_inches()
    corner = (x / across, y / up)
    figure.add_artist(Rectangle(corner, width / across, height / up, facecolor=shade, linewidth=0))


def write_key(figure: Figure, x: float, y: float, entries: Iterable[tuple[Any, str]]) -> None:
    """A row of colours, each before its meaning."""
    for shade, meaning in entries:
        paint(figure, x, y - 0.055, 0.11, 0.11, shade)
        write(figure, x + 0.15, y, meaning)
        x += 0.27 + _LETTER * len(meaning)


def write_scale(figure: Figure, x: float, y: float, title: str, ends: Sequence[str]) -> None:
    """The key to blue and red, centred on `x`, with its title below."""
    corners = [(x - 0.6, y - 0.045), (x + 0.6, y + 0.045)] / figure.get_size_inches()
    scale = BboxImage(TransformedBbox(Bbox(corners), figure.transFigure), cmap="RdBu_r")
    scale.set_data([np.linspace(0, 1, 64)])
    figure.add_artist(scale)
    write(figure, x - 0.66, y, ends[0], ha="right")
    write(figure, x + 0.66, y, ends[1])
    write(figure, x, y - 0.17, title, ha="center")


def legend_height(k: int) -> float:
    return 0.2 + 0.2 * -(-k // 10)


def cluster_legend(figure: Figure, k: int) -> None:
    width, height = figure.get_size_inches()
    left = (width - 0.41 * min(k, 10)) / 2 + 0.3
    write(figure, left - 0.08, height - 0.17, "Cluster", ha="right")
    for cluster in range(1, k + 1):
        row, column = divmod(cluster - 1, 10)
        entry = colour(cluster), str(cluster)
        write_key(figure, left + 0.41 * column, height - 0.17 - 0.2 * row, [entry])


def row_labels(texts: Iterable[str], width: int = 36) -> tuple[list[str], float]:
    """The labels, wrapped, and the height in inches of a panel with a row for each."""
    lines = [textwrap.wrap(text, width, max_lines=4, placeholder=" …") for text in texts]
    tallest = max(2, *map(len, lines))
    return list(map("\n".join, lines)), 0.1 + len(lines) * (0.07 + 0.15 * tallest)


def write_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Label the rows from the top down. Ticks would take three times as long."""
    axes.set(yticks=[], ylim=(len(labels) - 0.4, -0.6))
    beside = axes.get_yaxis_transform()
    for row, label in enumerate(labels):
        axes.text(-0.03, row, label, size=9, ha="right", va="center", transform=beside)


def save(figure: Figure, stem: Path) -> None:
    for suffix, content in as_files(figure).items():
        stem.with_suffix(suffix).write_bytes(content)


def as_files(figure: Figure) -> dict[str, bytes]:
    """By suffix."""
    figure.set_dpi(_FILE_DPI)
    canvas, pdf = FigureCanvasAgg(figure), io.BytesIO()
    canvas.draw()
    png = as_png(np.asarray(canvas.buffer_rgba()), _FILE_DPI)
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {".png": png, ".pdf": pdf.getvalue()}
