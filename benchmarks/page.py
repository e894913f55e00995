"""The report of full SKCM in Chromium: its size, and how soon it opens and answers a search."""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import pandas as pd
from harness import COMMAND, show
from playwright.sync_api import Browser, sync_playwright

_VISITS = 5
_QUERIES = ["CD45", "PMEL", "NOSUCH1", "TYR, BAP1", "6q", "chr1", "T cell", "c", "cluster 1"]
_PASTED_GENES = 500

# Searches, and gives the seconds since the page was opened: before, and once the answer is painted.
_SEARCH = """async query => {
    const box = document.getElementById("search"), start = performance.now();
    box.value = query;
    box.dispatchEvent(new Event("input"));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    if (!document.getElementById("found-summary").innerText) throw Error(`No answer to ${query}`);
    return [start / 1000, performance.now() / 1000];
}"""


def visit(browser: Browser, report: Path, queries: list[str]) -> tuple[float, float]:
    """The seconds from opening the page to its first answer, and those of its slowest search."""
    with browser.new_page() as page:
        page.goto(report.absolute().as_uri())
        times = [page.evaluate(_SEARCH, query) for query in queries]
    return times[0][1], max(end - start for start, end in times)


def measure(browser: Browser, folder: Path) -> dict[str, float]:
    """Each time is the median of the visits."""
    report = folder / "report.html"
    pasted = " ".join(pd.read_csv(folder / "clusters.tsv", sep="\t").gene[:_PASTED_GENES])
    visits = [visit(browser, report, [*_QUERIES, pasted]) for _ in range(_VISITS)]
    usable, slowest = map(statistics.median, zip(*visits, strict=True))
    return {
        "MB": report.stat().st_size / 1e6,
        "seconds until usable": usable,
        "slowest search, seconds": slowest,
    }


def main(data: Path) -> None:
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        sys.exit("This part needs Chromium on the PATH.")
    cohort = str(data / "cohorts" / "skcm_genome.tar.gz")
    options = {"default": [], "whole transcriptome": ["--screen", "none"]}
    for name, flags in options.items():
        command = [*COMMAND, "run", cohort, "--no-prefect", "--out", f"pages/{name}", *flags]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        rows = {name: measure(browser, Path("pages", name)) for name in options}
    show(pd.DataFrame(rows).T)
