"""Progress: one display that updates in place in a terminal, and plain log lines elsewhere."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

Item = TypeVar("Item")

# The environment of a child process, which must not draw over its parent's display.
NO_DISPLAY = {"TERM": "dumb"}
# Marks a log line that the display makes needless in a terminal.
DETAIL = {"detail": True}
_LOG_EVERY_SECONDS = 5
log = logging.getLogger(__name__)


@dataclass
class Bar:
    """One piece of work under way. A total of 0 stands for one that is not known."""

    name: str
    total: int = 0
    done: int = 0
    in_bytes: bool = False
    note: str = ""  # such as the stage that a cohort has reached; the display alone shows it
    _logged: float = field(default_factory=lambda: time.monotonic())

    def advance(self, amount: int = 1) -> None:
        self.done += amount
        if not _display.is_open and time.monotonic() - self._logged > _LOG_EVERY_SECONDS:
            self._logged = time.monotonic()
            log.info("%s: %s so far", self.name, self.amount)

    @property
    def amount(self) -> str:
        if not self.in_bytes:
            return f"{self.done} of {self.total}" if self.total else ""
        return f"{self.done / 1e6:.1f}{f' of {self.total / 1e6:.1f}' if self.total else ''} MB"


@contextmanager
def progress(name: str, total: int = 0, *, done: int = 0, in_bytes: bool = False) -> Iterator[Bar]:
    """Show a row for the length of the block. Any number of threads may do so at once."""
    bar = Bar(name, total, done, in_bytes)
    if not in_terminal():
        yield bar
        return
    row = _display.add(bar)
    try:
        yield bar
    finally:
        _display.remove(row)


def counted_off(items: Sequence[Item], name: str) -> Iterator[Item]:
    """Each item in turn, under a row that counts those that have been dealt with."""
    with progress(name, len(items)) as bar:
        for item in items:
            yield item
            bar.advance()


def in_terminal() -> bool:
    streams = (sys.stdout, sys.stderr)
    return os.environ.get("TERM") != "dumb" and all(x and x.isatty() for x in streams)


class _Display:
    """Open while it has rows. Meanwhile, whatever is printed appears above them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._rows: Progress | None = None

    @property
    def is_open(self) -> bool:
        return self._rows is not None

    def add(self, bar: Bar) -> "TaskID":
        with self._lock:
            if self._rows is None:
                self._rows = _new_rows()
                self._rows.start()
            return self._rows.add_task("", total=bar.total or None, bar=bar)

    def remove(self, row: "TaskID") -> None:
        with self._lock:
            assert self._rows is not None
            self._rows.remove_task(row)
            if not self._rows.tasks:
                self._rows.stop()
                self._rows = None


def _new_rows() -> "Progress":
    from rich.console import Console, RenderableType
    from rich.progress import BarColumn, Progress, Task, TextColumn, TimeElapsedColumn

    class BarOfWork(BarColumn):
        def render(self, task: Task) -> RenderableType:  # type: ignore[override]
            task.completed = task.fields["bar"].done
            return super().render(task)

    def text(attribute: str) -> TextColumn:
        return TextColumn(f"{{task.fields[bar].{attribute}}}", markup=False)

    return Progress(
        text("name"),
        BarOfWork(20),
        text("amount"),
        TimeElapsedColumn(),
        text("note"),
        console=Console(stderr=True, highlight=False),
        refresh_per_second=4,
        transient=True,
    )


_display = _Display()
