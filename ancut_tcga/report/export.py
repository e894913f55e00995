"""A result as one file for another program."""

import os
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..record.overwriting import folder_that_wrote
from ..record.record import Record
from ..store.whole import whole
from .changes import setting_text
from .findings import summary_lines
from .network import write_network
from .notebook import as_anndata

SUFFIXES = {"xlsx": ".xlsx", "h5ad": ".h5ad", "cytoscape": ".tsv"}


def export_record(record: Record, to: str, path: Path, overwrite: bool) -> None:
    if to not in SUFFIXES:
        raise InputError(f"Cannot export to {to!r}. Choose from {', '.join(SUFFIXES)}.")
    _check_free(path, overwrite)
    with whole(path.resolve()) as draft:
        if to == "xlsx":
            from .workbook import write_workbook

            write_workbook({"about": _about(record), **record.tables}, draft)
        elif to == "h5ad":
            as_anndata(record).write_h5ad(draft)
        else:
            write_network(record, draft, path.suffix.lower())
        _check_free(path, overwrite)  # a large export takes a while


def _check_free(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file with --out.")
    if not os.path.lexists(path):
        return
    if not overwrite:
        raise InputError(f"{path} already exists. Choose another --out, or pass --overwrite.")
    if owner := folder_that_wrote(path):
        raise InputError(f"{path} is part of the result in {owner}. Choose another --out.")


def _about(record: Record) -> pd.DataFrame:
    """The workbook travels without the report, so it carries the cautions and the provenance."""
    manifest = record.manifest
    settings = {name: setting_text(value) for name, value in manifest.settings}
    rows = [
        *(("summary", line.strip()) for line in summary_lines(record)),
        ("created", manifest.created),
        ("GO release", manifest.go_release),
        *((f"SHA-256 of {source.name}", source.sha256) for source in manifest.inputs),
        *((f"setting {name}", text) for name, text in settings.items() if text),
        *((f"version of {name}", version) for name, version in manifest.packages.items()),
    ]
    return pd.DataFrame(rows, columns=["item", "value"])
