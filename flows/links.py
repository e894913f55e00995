"""Links from the UI to the results that `serve` offers."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from prefect.variables import Variable

from ancut_tcga.runs.job import RESULTS

from .addresses import RESULTS_PATH

_VARIABLE = "ancut_tcga_results"


def announce_results(folder: Path | None) -> None:
    """The server keeps this, so that a run that starts in another folder knows it too."""
    Variable.set(_VARIABLE, str(folder.resolve()) if folder else "", overwrite=True)


def result_folder(given: str) -> str:
    """Someone at the UI can paste the address of a result's report in place of its folder."""
    if not re.match("https?://[^/]+" + RESULTS_PATH, given := given.strip()):
        return given
    path = given.split(RESULTS_PATH, 1)[1].partition("#")[0]
    return str(RESULTS / unquote(path).removesuffix("report.html"))


def link_to(folder: Path) -> str:
    """Empty for a folder that is not on offer. It names no host, to suit any forwarded port."""
    # Before the first `serve`, we expect it to start here, unless the server is someone else's.
    expected = "" if os.environ.get("PREFECT_API_URL") else str(RESULTS.resolve())
    offered = Variable.get(_VARIABLE, default=expected)
    if not offered or not folder.resolve().is_relative_to(str(offered)):
        return ""
    parts = folder.resolve().relative_to(str(offered)).parts
    return RESULTS_PATH + "".join(f"{quote(part)}/" for part in parts)
