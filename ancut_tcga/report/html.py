"""HTML pages from templates. Every value is escaped."""

import base64
import math
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from .words import assay_name, counted, percent, rounded_down


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def png_url(path: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()


def number(value: float | None, spec: str = ".2f") -> str:
    return (
        "\N{EN DASH}"
        if value is None or math.isnan(value)
        else format(value, spec if spec == "d" else f"z{spec}")
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number=number, percent=percent, counted=counted, rounded_down=rounded_down, assay=assay_name
    )
    return environment
