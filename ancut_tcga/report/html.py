"""HTML pages from templates. Every value is escaped."""

import base64
import math
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from .colours import colour
from .plain_names import plain
from .public_pages import gene_page, term_page
from .words import assay_name, counted, percent, rounded_down


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def png_url(path: Path) -> str:
    return data_url(path.read_bytes())


def data_url(png: bytes) -> Markup:
    return Markup("data:image/png;base64," + base64.b64encode(png).decode())


def number(value: float | None, spec: str = ".2f") -> str:
    return (
        "\N{EN DASH}"
        if value is None or math.isnan(value)
        else format(value, spec if spec == "d" else f"z{spec}")
    )


def typeset(text: str) -> str:
    """Sentences are written for a terminal too, so they come with plain signs and spaces."""
    text = text.replace("p <= ", "p \N{LESS-THAN OR EQUAL TO}\N{NO-BREAK SPACE}")
    return text.replace("r = ", "r\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")


def _inline(*names: str) -> Markup:
    """The page's own styles or scripts, which are no templates."""
    folder = Path(__file__).with_name("templates")
    return Markup("\n".join((folder / name).read_text(encoding="utf-8") for name in names))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # each template is used once, so compiling it is most of its cost
    )
    environment.filters.update(
        number=number,
        percent=percent,
        counted=counted,
        rounded_down=rounded_down,
        assay=assay_name,
        plain=plain,
        typeset=typeset,
    )
    environment.globals.update(
        colour=colour, inline=_inline, gene_page=gene_page, term_page=term_page
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment
