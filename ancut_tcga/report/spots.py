"""The places in a picture that the page names when they are pointed at."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Spots:
    """Lengths are shares of the picture's width and height, from its top left."""

    x: list[float]
    y: list[float]
    names: list[str]
    reach: list[float]  # across and down

    @classmethod
    def of(cls, x: np.ndarray, y: np.ndarray, names: Iterable[str], reach: np.ndarray) -> "Spots":
        return cls(x.round(4).tolist(), y.round(4).tolist(), list(names), reach.tolist())
