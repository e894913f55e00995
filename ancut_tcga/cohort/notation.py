"""Whether expression is logged, and whether whole numbers lie beneath it."""

import math
from dataclasses import dataclass

import numpy as np

LOGS_REACH = 32  # no gene has 2**32 reads
_BASES = (2.0, math.e, 10.0)
_FRACTIONS_SHOW_BELOW = 100  # larger values are often written without decimals
_WIDEST_TOLERANCE = 0.05  # so that at most a tenth of other values are whole by chance
_MIN_VALUES = 20
_MOSTLY_WHOLE = 0.3  # estimated counts are whole wherever no read is shared with another gene


@dataclass(frozen=True)
class Notation:
    """A value is log(x + offset), or x itself if there is no base."""

    base: float | None = None
    offset: float = 0.0
    rounding: float = 0.0  # the most that writing a log down has changed it

    def unlogged(self, values: np.ndarray) -> np.ndarray:
        """x, made whole again where only the rounding of its log says otherwise."""
        if self.base is None:
            return values
        plain = np.maximum(np.exp(values * math.log(self.base)) - self.offset, 0)
        whole = plain.round()
        np.copyto(plain, whole, where=np.abs(plain - whole) <= self._tolerance(plain))
        return plain

    def written(self, plain: np.ndarray) -> np.ndarray:
        return plain if self.base is None else np.log(plain + self.offset) / math.log(self.base)

    def whole_share(self, values: np.ndarray) -> float:
        """Among the values small enough to tell. Zeros and ones may be a floor, so say nothing."""
        plain = self.unlogged(values)
        plain = plain[(plain > 1.5) & (self._tolerance(plain) <= _WIDEST_TOLERANCE)]
        if len(plain) < _MIN_VALUES:
            return 0.0
        small = plain[plain < _FRACTIONS_SHOW_BELOW]
        if len(small) < _MIN_VALUES:
            small = plain
        return float((small == small.round()).mean())

    def is_whole(self, values: np.ndarray) -> bool:
        return self.whole_share(values) >= _MOSTLY_WHOLE

    def _tolerance(self, plain: np.ndarray) -> np.ndarray:
        return (plain + self.offset) * ((self.base or 1) ** self.rounding - 1)


def log_notation(values: np.ndarray, lowest: float) -> Notation:
    """The base that gives whole numbers, or else 2. A `lowest` below 0 is the offset, logged."""
    known = values[~np.isnan(values)]
    rounding = 0.51 * 10.0 ** -_decimals(known)
    zero = float(np.clip(lowest, -LOGS_REACH, 0))
    candidates = [Notation(base, base**zero, rounding) for base in _BASES]
    return next((each for each in candidates if each.is_whole(known)), candidates[0])


def _decimals(values: np.ndarray) -> int:
    """How many were written, up to the five that single precision is sure to keep."""
    for decimals in range(5):
        if np.allclose(values, values.round(decimals), rtol=0, atol=2e-6):
            return decimals
    return 5
