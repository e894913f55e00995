"""report.html: one file that works offline."""

from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from ..cluster.stability import STABLE_FROM
from ..record.record import Record
from .account import Account
from .bands import band_profiles
from .cautions import cautions
from .cluster_views import cluster_views
from .departures import departures
from .drawing import Drawing
from .earlier_method import is_earlier
from .figures import FURTHER, PLOTS
from .findings import discoveries, evidence, significant
from .grids import MOST_TRAITS, relation_grid, trait_grid
from .heatmap import LIMIT, Heatmap
from .html import png_url, render
from .levels import split_levels
from .listings import listings
from .methods import methods_paragraphs
from .page_data import page_data
from .page_pictures import bar_url, expression_url, outline
from .plain_names import capitalized
from .spots import Spots
from .terms import enriched_terms
from .trait_words import effect_words, trait_label, trait_phrase

_HELPERS = (
    *(bar_url, expression_url, outline),
    *(capitalized, effect_words, trait_label, trait_phrase),
)


def write_report(record: Record, folder: Path, drawing: Drawing) -> None:
    spots = drawing.save(folder / "figures")
    page = _page(record, folder / "figures", spots)
    (folder / "report.html").write_text(page, encoding="utf-8")


def _page(record: Record, figures: Path, spots: dict[str, list[Spots]]) -> str:
    terms, drivers = enriched_terms(record), significant(record, "drivers")
    tables = listings(record, terms, drivers)
    heatmap, profiles = Heatmap.of(record), band_profiles(record)
    return render(
        "report.html",
        manifest=record.manifest,
        modules=record.by_landmarks,
        earlier=is_earlier(record.manifest),
        tables=record.tables.keys(),
        cautions=cautions(record),
        discoveries=discoveries(record),
        evidence=evidence(record),
        views=cluster_views(record, terms, drivers),
        relations=relation_grid(record),
        traits=trait_grid(record),
        heatmap=heatmap,
        profiles=profiles,
        levels=split_levels(record),
        listings=tables,
        limits={"expression": LIMIT, "traits": MOST_TRAITS, "stable": STABLE_FROM},
        plots={name: PLOTS[name] for name in spots},
        further=[plot for plot in FURTHER if plot.name in spots],
        figure_url=lambda name: png_url(figures / f"{name}.png"),
        comparison=record.tables.get("comparison", pd.DataFrame()).to_dict("records"),
        account=Account.of(record).lines(),
        methods=methods_paragraphs(record),
        departures=departures(record),
        inputs=[x.model_copy(update={"url": _shareable(x.url)}) for x in record.manifest.inputs],
        data=page_data(record, tables, heatmap, profiles, spots),
        **{helper.__name__: helper for helper in _HELPERS},
    )


def _shareable(url: str) -> str:
    """Reports get passed around, so a local file shows its name and not its folders."""
    return unquote(url.rsplit("/", 1)[-1]) if url.startswith("file:") else url
