"""Small pieces of English."""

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
    return f"{max(share, 0):.0%}"
