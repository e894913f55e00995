"""What the Prefect UI shows of a result. Names from users' files stay text."""

import re
from pathlib import Path
from urllib.parse import quote

import pandas as pd
from prefect.artifacts import Artifact, create_markdown_artifact, create_table_artifact

from ancut_tcga.numeric.multiple_testing import FDR_LEVEL
from ancut_tcga.record.folder import read_manifest
from ancut_tcga.record.manifest import Manifest
from ancut_tcga.record.record import Record, read_record
from ancut_tcga.report.account import Account
from ancut_tcga.report.cautions import cautions
from ancut_tcga.report.findings import findings
from ancut_tcga.report.html import png_url
from ancut_tcga.runs.batch import BatchOutcome
from ancut_tcga.runs.job import RunOutcome
from ancut_tcga.runs.simulate import SimulationOutcome
from ancut_tcga.store.cache import slug

from .addresses import RESULTS_PATH
from .links import link_to
from .tasks import worded

_FIGURES = ("enrichment", "similarity", "gap", "coherence", "survival")
_ROWS_PER_MODULE = 25


def escape(text: object) -> str:
    """Markdown lets a backslash disarm any ASCII punctuation, which covers HTML and links."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))


def markdown_table(table: pd.DataFrame) -> str:
    rows = [table.columns, *_rounded(table).to_numpy()]
    lines = [f"| {' | '.join(map(escape, row))} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * table.shape[1], *lines[1:]])


def folder_links(folder: Path, link: str, page: str = "", title: str = "Open the report") -> str:
    """Markdown that leads to a folder's page and its tables; `link` is from `link_to`."""
    if not link:
        return f"The files are in {escape(folder)}, which cannot be opened from this dashboard."
    places = [f"**[{title}]({link}{page})**"] if page else []
    places += [f"[All files]({link})", f"[All results]({RESULTS_PATH})"]
    tables = [f"[{escape(x.name)}]({link}{quote(x.name)})" for x in sorted(folder.glob("*.tsv"))]
    downloads = f"\n\nDownload: {', '.join(tables)}" if tables else ""
    return " \N{MIDDLE DOT} ".join(places) + downloads


def written_links(path: Path) -> str:
    """Markdown that leads to a page with its tables, or to a file to download."""
    link = link_to(path.parent)
    if link and path.suffix != ".html":
        return f"**[Download {escape(path.name)}]({link}{quote(path.name)})**"
    return folder_links(path.parent, link, path.name)


def cohort_markdown(result: Record, outcome: RunOutcome, link: str = "") -> str:
    clusters = result.tables["cluster_summary"][["cluster", "name", "size", "verdict", "hubs"]]
    figures = [outcome.folder / "figures" / f"{name}.png" for name in _FIGURES]
    blocks = [f"# {escape(result.manifest.cohort)} gene clusters"]
    if not outcome.computed:
        blocks.append(f"**{escape(' '.join(outcome.lines))}**")
    blocks.append(folder_links(outcome.folder, link, "report.html"))
    blocks += [f"> **Note:** {escape(worded(text))}" for text in cautions(result)]
    blocks += [escape(" ".join(findings(result))), markdown_table(clusters)]
    if changes := result.manifest.changes:
        blocks += ["## Since the last result", _bullets(changes)]
    blocks += ["## How the inputs were read", _bullets(Account.of(result).lines())]
    if link:
        blocks.append("To score, compare or export it, paste its report's address into that form.")
    return "\n\n".join(blocks + [_image(path) for path in figures if path.exists()])


def publish_cohort(outcome: RunOutcome) -> None:
    """A run without a new result says so, and leaves the cohort's artifacts if they show it."""
    if not _publish_result(outcome):
        links = folder_links(outcome.folder, link_to(outcome.folder), "report.html")
        note = f"**{escape(' '.join(outcome.lines))}**\n\n{links}"
        create_markdown_artifact(note, description="No new result")


def _publish_result(outcome: RunOutcome) -> bool:
    """The summary and the tables, always together, unless they are the latest already."""
    manifest = read_manifest(outcome.folder)
    key, about = f"ancut-{slug(manifest.cohort)}", _identity(manifest)
    if not (outcome.computed or outcome.redrawing):
        latest = Artifact.get(f"{key}-summary")
        if latest and getattr(latest, "description", "") == about:
            return False
    result = outcome.record or read_record(outcome.folder)
    genes, terms = result.clusters, result.enrichment[result.enrichment.fdr < FDR_LEVEL]
    scope = ""
    if result.by_landmarks:  # the UI cannot page through a whole transcriptome
        genes, terms = (x.groupby("cluster").head(_ROWS_PER_MODULE) for x in (genes, terms))
        scope = f"; the best {_ROWS_PER_MODULE} of each cluster"
    genes = genes.filter(["gene", "cluster", "core", "membership", "stability", "coef", "location"])
    terms = terms[["cluster", "go_id", "term", "fdr", "fold_enrichment", "overlap"]]
    for name, table, description in (
        ("clusters", genes, "Each gene's cluster"),
        ("enrichment", terms, f"Enriched processes, FDR below {FDR_LEVEL}"),
    ):
        rows = _rounded(table).to_dict("records")
        create_table_artifact(rows, f"{key}-{name}", f"{description}{scope}. {about}")
    summary = cohort_markdown(result, outcome, link_to(outcome.folder))
    create_markdown_artifact(summary, f"{key}-summary", about)
    return True


def _identity(manifest: Manifest) -> str:
    made = manifest.created[:19].replace("T", " ")
    return f"K = {manifest.model.k}, {manifest.counts.genes_clustered} genes, made {made} UTC"


def publish_batch(outcome: BatchOutcome) -> None:
    for cohort in outcome.done.values():
        _publish_result(cohort)
    blocks, link = ["# Batch"], ""
    if outcome.index:
        link = link_to(outcome.index.parent)
        blocks.append(
            folder_links(outcome.index.parent, link, outcome.index.name, "Open the index")
        )
    items = []
    for name, state in outcome.states.items():
        has_report = link and name in outcome.done
        shown = f"[{escape(name)}]({link}{quote(name)}/report.html)" if has_report else escape(name)
        items.append(f"- {shown}: {escape(worded(state))}")
    about = f"{len(outcome.done)} done, {len(outcome.failures)} failed"
    create_markdown_artifact("\n\n".join([*blocks, "\n".join(items)]), "ancut-batch", about)


def publish_simulation(outcome: SimulationOutcome) -> None:
    folder, scope = outcome.folder, f"Simulated data; mean percentages over {outcome.scope}."
    blocks = ["# Simulation study", folder_links(folder, link_to(folder)), scope]
    blocks += [markdown_table(outcome.overview), _image(folder / "simulation.png")]
    create_markdown_artifact("\n\n".join(blocks), "ancut-simulation", "Error and instability")


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines)


def _image(path: Path) -> str:
    return f"![{path.stem}]({png_url(path)})"


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    """The UI shows every digit of a float."""
    floats = table.select_dtypes(float).map(lambda value: float(f"{value:.3g}"))
    return table.assign(**floats).astype(object).fillna("")
