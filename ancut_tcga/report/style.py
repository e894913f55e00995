"""One look for every figure: sizes that read on a phone, and colour-blind safe colours."""

import io
import textwrap
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from .colours import GREY as GREY
from .colours import INK as INK
from .colours import colour as colour

WIDTH = 5.0
_SCREEN_DPI = 120
_SETTINGS: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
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
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # journals ask for text that stays text
    "text.parse_math": False,
}
_lock = threading.Lock()


class Picture(Figure):
    """A figure that shows itself in Jupyter, also where pyplot has not been imported."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=_SCREEN_DPI)
        return image.getvalue()


@contextmanager
def styled() -> Iterator[None]:
    """matplotlib's settings are global, so one thread draws at a time."""
    with _lock, matplotlib.style.context(["default", _SETTINGS]):
        yield


def panel(
    height: float, left: float = 0.7, bottom: float = 0.55, top: float = 0.15, right: float = 0.15
) -> tuple[Figure, Axes]:
    """A plot area of `height`, with margins, all in inches. Automatic layout doubles the time."""
    figure = Picture((WIDTH, bottom + height + top))
    return figure, add_panel(figure, left, bottom, WIDTH - left - right, height)


def add_panel(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    x, y = figure.get_size_inches()
    return figure.add_axes((left / x, bottom / y, width / x, height / y))


def legend_height(k: int) -> float:
    return 0.4 + 0.2 * -(-k // 10)


def cluster_legend(figure: Figure, k: int) -> None:
    rows = -(-k // 10)
    # A legend fills its columns first.
    order = sorted(range(1, k + 1), key=lambda cluster: (cluster - 1) % -(-k // rows))
    handles = [Patch(color=colour(cluster), label=str(cluster)) for cluster in order]
    figure.legend(
        handles=handles,
        title="Cluster",
        loc="upper center",
        ncols=-(-k // rows),
        borderpad=0,
        columnspacing=0.7,
    )


def row_labels(texts: Iterable[str], width: int = 36) -> tuple[list[str], float]:
    """The labels, wrapped, and the height in inches of a panel with a row for each."""
    lines = [textwrap.wrap(text, width, max_lines=4, placeholder=" …") for text in texts]
    tallest = max(2, *map(len, lines))
    return list(map("\n".join, lines)), 0.1 + len(lines) * (0.07 + 0.15 * tallest)


def save(figure: Figure, stem: Path) -> None:
    figure.savefig(stem.with_suffix(".png"), pil_kwargs={"compress_level": 3})
    figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})
