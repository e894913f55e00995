"""The pixels and outlines of the pictures that the page draws itself."""

import numpy as np

from .heatmap import LIMIT
from .html import data_url
from .png import as_png

_STEPS = 15  # of colour, on each side of zero
# Zero is clear, so it takes the page's own colour, light or dark.
_BLUE, _RED = (31, 110, 190), (208, 48, 40)
_PALETTE = np.array(
    [(*(_BLUE if x < 0 else _RED), 255 * abs(x) // _STEPS) for x in range(-_STEPS, _STEPS + 1)],
    np.uint8,
)


def expression_url(values: np.ndarray) -> str:
    steps = np.rint(_STEPS * (1 + np.clip(values / LIMIT, -1, 1)))
    return data_url(as_png(_PALETTE[steps.astype(int)]))


def bar_url(pixels: np.ndarray) -> str:
    return data_url(as_png(pixels[None]))


def outline(heights: np.ndarray) -> str:
    """An SVG path around bars of width 1, which rise from y = 0 by hundredths."""
    tops = np.rint(-100 * heights).astype(int)
    changes = np.flatnonzero(np.diff(tops, prepend=0))
    return "M0 0" + "".join(f"H{x}V{tops[x]}" for x in changes) + f"H{len(tops)}V0z"
