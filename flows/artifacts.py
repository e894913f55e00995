"""What the Prefect UI shows of a result. Names from users' files stay text."""

import re
from pathlib import Path

import pandas as pd
from prefect.artifacts import create_markdown_artifact, create_table_artifact

from ancut_tcga.numeric.multiple_testing import FDR_LEVEL
from ancut_tcga.record.record import Record, read_record
from ancut_tcga.report.account import Account
from ancut_tcga.report.cautions import cautions
from ancut_tcga.report.findings import findings
from ancut_tcga.report.html import png_url
from ancut_tcga.runs.batch import BatchOutcome
from ancut_tcga.runs.job import RunOutcome
from ancut_tcga.runs.simulate import SimulationOutcome
from ancut_tcga.store.cache import slug

_FIGURES = ("enrichment", "similarity", "gap", "coherence", "survival")
_ROWS_PER_MODULE = 25


def escape(text: object) -> str:
    """Markdown lets a backslash disarm any ASCII punctuation, which covers HTML and links."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))


def markdown_table(table: pd.DataFrame) -> str:
    rows = [table.columns, *_rounded(table).to_numpy()]
    lines = [f"| {' | '.join(map(escape, row))} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * table.shape[1], *lines[1:]])


def cohort_markdown(result: Record, outcome: RunOutcome) -> str:
    clusters = result.tables["cluster_summary"][["cluster", "name", "size", "verdict", "hubs"]]
    figures = [outcome.folder / "figures" / f"{name}.png" for name in _FIGURES]
    blocks = [f"# {escape(result.manifest.cohort)} gene clusters"]
    if not outcome.computed:
        blocks.append(f"**{escape(' '.join(outcome.lines))}**")
    blocks += [f"> **Note:** {escape(text)}" for text in cautions(result)]
    blocks += [escape(" ".join(findings(result))), markdown_table(clusters)]
    if outcome.changes:
        blocks += ["## Since the last result", "\n".join(f"- {escape(x)}" for x in outcome.changes)]
    account = Account.of(result).lines()
    blocks += ["## How the inputs were read", "\n".join(f"- {escape(x)}" for x in account)]
    blocks.append(f"Full report: {escape(outcome.folder / 'report.html')}")
    if outcome.computed:
        blocks += [_image(path) for path in figures if path.exists()]
    return "\n\n".join(blocks)


def publish_cohort(outcome: RunOutcome) -> None:
    result = read_record(outcome.folder)
    key = f"ancut-{slug(result.manifest.cohort)}"
    about = f"K = {result.k}, {len(result.clusters)} genes" if outcome.computed else "No new result"
    create_markdown_artifact(cohort_markdown(result, outcome), f"{key}-summary", about)
    if not outcome.computed:
        return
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
        create_table_artifact(
            _rounded(table).to_dict("records"), f"{key}-{name}", description + scope
        )


def publish_batch(outcome: BatchOutcome) -> None:
    for cohort in outcome.done.values():
        publish_cohort(cohort)
    lines = "\n".join(f"- {escape(line)}" for line in outcome.text.splitlines())
    about = f"{len(outcome.done)} done, {len(outcome.failures)} failed"
    create_markdown_artifact(f"# Batch\n\n{lines}", "ancut-batch", about)


def publish_simulation(outcome: SimulationOutcome) -> None:
    folder, scope = outcome.folder, f"Simulated data; mean percentages over {outcome.scope}."
    blocks = ["# Simulation study", scope, markdown_table(outcome.overview)]
    blocks += [
        f"Every setting: {escape(folder / 'simulation.tsv')}",
        _image(folder / "simulation.png"),
    ]
    create_markdown_artifact("\n\n".join(blocks), "ancut-simulation", "Error and instability")


def _image(path: Path) -> str:
    return f"![{path.stem}]({png_url(path)})"


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    """The UI shows every digit of a float."""
    floats = table.select_dtypes(float).map(lambda value: float(f"{value:.3g}"))
    return table.assign(**floats).astype(object).fillna("")
