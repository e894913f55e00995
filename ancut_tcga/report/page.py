"""report.html: one file that works offline."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd

from ..numeric.multiple_testing import FDR_LEVEL
from ..record.record import Record
from .account import Account
from .cautions import cautions
from .departures import departures
from .earlier_method import is_earlier
from .figures import draw_figures
from .findings import findings
from .html import png_url, render
from .methods import methods_paragraph
from .style import colour

# Among thousands of genes, the page shows this much of each cluster. The tables have the rest.
_GENES_PER_MODULE, _TERMS_PER_MODULE = 20, 5


def write_report(record: Record, folder: Path) -> None:
    plots = draw_figures(record, folder / "figures")
    terms = _folded_terms(record)
    page = render(
        "report.html",
        manifest=record.manifest,
        cautions=cautions(record),
        findings=findings(record),
        account=Account.of(record).lines(),
        clusters=record.tables["cluster_summary"].to_dict("records"),
        regions=record.tables["regulators"].to_dict("records"),
        comparison=record.tables.get("comparison", pd.DataFrame()).to_dict("records"),
        genes=_shown_genes(record).to_dict("records"),
        core_genes=record.clusters[record.clusters.core]
        .groupby("cluster")
        .gene.agg(" ".join)
        .to_dict(),
        pairs=_shown_pairs(record).to_dict("records"),
        modules=record.by_landmarks,
        most={"genes": _GENES_PER_MODULE, "terms": _TERMS_PER_MODULE},
        earlier=is_earlier(record.manifest),
        terms=terms,
        figures=[(plot, png_url(folder / "figures" / f"{plot.name}.png")) for plot in plots],
        methods=methods_paragraph(record),
        departures=departures(record),
        inputs=[
            source.model_copy(update={"url": _shareable(source.url)})
            for source in record.manifest.inputs
        ],
        colour=colour,
    )
    (folder / "report.html").write_text(page, encoding="utf-8")


def _shown_genes(record: Record) -> pd.DataFrame:
    genes = record.clusters
    return (
        genes[genes.core].groupby("cluster").head(_GENES_PER_MODULE)
        if record.by_landmarks
        else genes
    )


def _shown_pairs(record: Record) -> pd.DataFrame:
    pairs = record.tables["correlations"]
    return pairs[pairs.relation != ""] if record.by_landmarks else pairs


def _folded_terms(record: Record) -> list[dict[str, Any]]:
    """The representative terms, each with the names of those that it stands for."""
    heads: dict[tuple[int, str], dict[str, Any]] = {}
    terms = record.enrichment[record.enrichment.fdr < FDR_LEVEL]
    if record.by_landmarks:
        terms = (
            terms[terms.go_id == terms.representative].groupby("cluster").head(_TERMS_PER_MODULE)
        )
    for row in terms.to_dict("records"):
        head = heads.setdefault((row["cluster"], row["representative"]), row | {"folded": []})
        if row["go_id"] != head["go_id"]:
            head["folded"].append(f"{row['term']} ({row['go_id']})")
    return list(heads.values())


def _shareable(url: str) -> str:
    """Reports get passed around, so a local file shows its name and not its folders."""
    return unquote(url.rsplit("/", 1)[-1]) if url.startswith("file:") else url
