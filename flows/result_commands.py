"""The commands that start from a saved result."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., None], ...] = ()
