"""Rows of traits.tsv in words. A row is as `itertuples` gives it."""

from typing import Any

from .plain_names import capitalized, plain
from .words import ENDPOINTS


def trait_label(row: Any) -> str:
    if row.kind == "survival":
        return f"Hazard, {ENDPOINTS.get(row.level, 'survival')}"
    name = capitalized(plain(row.trait))
    if row.kind != "category":
        return name
    return f"{name}: {plain(row.level)} {unit_words(row.unit)}"


def unit_words(unit: str) -> str:
    other_level = unit.removeprefix("against ")
    return unit if other_level == unit else f"against {plain(other_level)}"


def trait_phrase(row: Any) -> str:
    """What a cluster's score does: "falls with age"."""
    if row.kind == "survival":
        outcome = ENDPOINTS.get(row.level, "survival")
        return f"goes with {'shorter' if row.effect > 0 else 'longer'} {outcome}"
    side = "higher" if row.effect > 0 else "lower"
    if row.kind == "category":
        return f"is {side} where {plain(row.trait)} is {plain(row.level)}"
    return f"{'rises' if row.effect > 0 else 'falls'} with {plain(row.trait)}"


def effect_words(row: Any) -> str:
    if row.kind == "survival":
        interval = f"{row.hazard_low:.2f} to {row.hazard_high:.2f}"
        return f"hazard ratio {row.hazard_ratio:.2f} ({interval}) per SD of the score"
    unit = "" if row.kind == "category" else f" {row.unit}"
    return f"{row.effect:z.2f} SD ({row.low:z.2f} to {row.high:z.2f}){unit}"
