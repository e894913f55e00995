"""A result's figures as files. Drawing cannot be threaded, so another process may do most."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..numeric.aside import aside
from ..record.record import Record
from .spots import Spots

# What this process has time for, beside the tables and the page. None needs statsmodels.
_DRAWN_HERE = ("relations", "heatmap", "traits", "hubs", "levels")


@dataclass(frozen=True)
class _Drawn:
    files: dict[str, bytes]  # by suffix
    spots: list[Spots]


class Drawing:
    def __init__(self, record: Record) -> None:
        """The other process starts at once."""
        self._record = record
        self._rest = aside(partial(_draw_the_rest, record), record.expression.size)

    def save(self, folder: Path) -> dict[str, list[Spots]]:
        """By name, the spots of each figure that had something to show."""
        drawn = _draw(self._record, _DRAWN_HERE) | self._rest()
        folder.mkdir()
        for name, figure in drawn.items():
            for suffix, content in figure.files.items():
                (folder / f"{name}{suffix}").write_bytes(content)
        return {name: figure.spots for name, figure in drawn.items()}


def _draw_the_rest(record: Record) -> dict[str, _Drawn]:
    from .figures import PLOTS

    return _draw(record, [name for name in PLOTS if name not in _DRAWN_HERE])


def _draw(record: Record, names: Collection[str]) -> dict[str, _Drawn]:
    from .figures import PLOTS
    from .style import as_files, styled

    with styled():
        figures = ((name, PLOTS[name].of(record)) for name in names)
        return {name: _Drawn(as_files(figure), figure.spots) for name, figure in figures if figure}
