"""A result for a notebook: a short HTML summary, and an AnnData."""

import shlex
import sys
from typing import TYPE_CHECKING

import pandas as pd

from ..errors import InputError
from ..record.record import Record
from .cautions import cautions
from .findings import findings
from .html import render

if TYPE_CHECKING:
    from anndata import AnnData


def summary_html(record: Record) -> str:
    return render(
        "notebook.html",
        manifest=record.manifest,
        cautions=cautions(record),
        findings=findings(record),
        clusters=record.tables["cluster_summary"].to_dict("records"),
    )


def as_anndata(record: Record) -> "AnnData":
    try:
        from anndata import AnnData
    except ImportError:
        raise InputError(
            "An AnnData needs the anndata extra. In your clone of ancut-tcga, run: "
            f'{shlex.quote(sys.executable)} -m pip install --editable ".[anndata]"'
        ) from None
    samples, genes = record.expression.axes
    scores = record.tables["scores"].set_index("sample").loc[samples]
    about = record.tables["samples"].query("used").set_index("sample")[["patient", "type"]]
    return AnnData(
        X=record.expression.to_numpy(copy=True),
        obs=_storable(about.loc[samples].join(scores)),
        var=_storable(record.clusters.set_index("gene").loc[genes]),
        obsm={"scores": scores.to_numpy(copy=True)},
        layers={"regulated": record.regulated.to_numpy(copy=True)},
        uns={
            "cluster_summary": _storable(record.tables["cluster_summary"]),
            "manifest": record.manifest.model_dump_json(),
        },
    )


def _storable(table: pd.DataFrame) -> pd.DataFrame:
    """anndata cannot write pandas' own type of text to a file."""
    categories = {
        name: pd.CategoricalDtype(pd.Index(column.unique(), dtype=object))
        for name, column in table.select_dtypes("str").items()
    }
    return table.astype(categories).set_axis(table.index.astype(str).astype(object))
