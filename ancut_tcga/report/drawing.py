"""A result's figures as files. Drawing cannot be threaded, so another process may do most."""

from collections.abc import Callable, Collection
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ..record.record import Record
from .spots import Spots

# Starts a picklable call in another process. Its value is None if it failed.
Aside = Callable[[Callable[[], Any]], Future[Any]]

# These need libraries that the analysis has loaded, and that the other process has not.
_DRAWN_HERE = ("relations", "heatmap", "traits", "survival")
# Sending more would take longer than it saves, and double the memory.
_MOST_VALUES_SENT = 15_000_000


@dataclass(frozen=True)
class _Drawn:
    files: dict[str, bytes]  # by suffix
    spots: list[Spots]


class Drawing:
    def __init__(self, record: Record, aside: Aside | None = None) -> None:
        """The other process starts at once."""
        self._record = record
        self._rest = None
        if aside and record.expression.size <= _MOST_VALUES_SENT:
            self._rest = aside(partial(_draw_the_rest, record))

    def save(self, folder: Path) -> dict[str, list[Spots]]:
        """By name, the spots of each figure that had something to show."""
        drawn = _draw(self._record, _DRAWN_HERE)
        rest = self._rest.result() if self._rest else None
        drawn |= _draw_the_rest(self._record) if rest is None else rest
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
