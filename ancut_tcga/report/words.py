"""Small pieces of English."""

import math
from typing import Any

from ..study.study import regulator_kind

ENDPOINTS = {
    "OS": "overall survival",
    "DFS": "disease-free survival",
    "PFS": "progression-free survival",
    "DSS": "disease-specific survival",
}


def assay_name(name: str) -> str:
    kind = regulator_kind(name)
    return name if kind == "other" else kind


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Any) -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def percent(share: float) -> str:
    """A held-out R2 below zero explains nothing."""
    return f"{max(share, 0):z.0%}"


def permutation_p(p: float, permutations: int) -> str:
    """At the floor, all that is known is a bound."""
    floor = 1 / (permutations + 1)
    return f"p {'<=' if p < 1.5 * floor else '='} {p:.2g}"


def rounded_down(value: float) -> str:
    """Two decimals, so that a value just under a bound does not seem to reach it."""
    return f"{math.floor(value * 100 + 1e-9) / 100:.2f}"
