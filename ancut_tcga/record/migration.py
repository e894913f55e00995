"""Results of earlier formats, brought up to today's as they are read."""

from typing import Any

from .manifest import FORMAT_VERSION


def upgrade_manifest(stored: dict[str, Any]) -> dict[str, Any]:
    return stored | {"format_version": FORMAT_VERSION}
