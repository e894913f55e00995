"""The pixels and outlines of the pictures that the page draws itself."""

import io

import numpy as np
from PIL import Image

from .heatmap import LIMIT
from .html import data_url

_STEPS = 15  # of colour, on each side of zero
# Zero is clear, so it takes the page's own colour, light or dark.
_BLUE, _RED = (31, 110, 190), (208, 48, 40)
_PALETTE = bytes(
    part
    for step in range(-_STEPS, _STEPS + 1)
    for part in (*(_BLUE if step < 0 else _RED), 255 * abs(step) // _STEPS)
)


def expression_url(values: np.ndarray) -> str:
    steps = np.rint(_STEPS * (1 + np.clip(values / LIMIT, -1, 1)))
    image = Image.fromarray(steps.astype("u1"))
    image.putpalette(_PALETTE, "RGBA")
    return _url(image)


def bar_url(pixels: np.ndarray) -> str:
    return _url(Image.fromarray(pixels[None]))


def _url(image: Image.Image) -> str:
    png = io.BytesIO()
    image.save(png, "png", compress_level=1)
    return data_url(png.getvalue())


def outline(heights: np.ndarray) -> str:
    """An SVG path around bars of width 1, which rise from y = 0 by hundredths."""
    tops = np.rint(-100 * heights).astype(int)
    changes = np.flatnonzero(np.diff(tops, prepend=0))
    return "M0 0" + "".join(f"H{x}V{tops[x]}" for x in changes) + f"H{len(tops)}V0z"
