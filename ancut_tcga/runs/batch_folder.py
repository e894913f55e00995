"""What a batch's folder holds already, so that a later batch adds to it and loses none of it."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..record.record import Record, read_record

INDEX, PRESERVATION = "index.html", "preservation.tsv"
_PRESERVATION_COLUMNS = ["cohort", "cluster", "genes", "mean_r", "random_r", "z", "measured_in"]


def check_batch_folder(folder: Path) -> None:
    index = folder / INDEX
    if index.is_file() and b"<title>ancut-tcga batch<" in index.read_bytes():
        return
    for path in (index, folder / PRESERVATION):
        if os.path.lexists(path) and not _is_preservation(path):
            raise InputError(
                f"{path} is not from a batch, and would be lost. Choose another --out."
            )


def results_in(folder: Path) -> dict[str, Record]:
    results = {}
    for path in sorted(folder.glob("[!.]*")):
        with suppress(InputError):
            results[path.name] = read_record(path)
    return results


def updated_preservation(
    folder: Path, measured: dict[str, pd.DataFrame], unchanged: Collection[str]
) -> pd.DataFrame:
    """The new measurements and, for other cohorts, the stored rows about `unchanged` results."""
    tables = [table.assign(measured_in=name) for name, table in measured.items()]
    path = folder / PRESERVATION
    if _is_preservation(path):
        stored = pd.read_csv(path, sep="\t", converters={"cohort": str, "measured_in": str})
        # A plain run, or a batch that was stopped, may have replaced a result since.
        written = path.stat().st_mtime
        valid = {x for x in unchanged if (folder / x / "clusters.tsv").stat().st_mtime <= written}
        kept = stored[stored.cohort.isin(valid) & stored.measured_in.isin(valid - set(measured))]
        if len(kept):
            tables.append(kept)
    return pd.concat(tables) if tables else pd.DataFrame(columns=_PRESERVATION_COLUMNS)


def _is_preservation(path: Path) -> bool:
    header = "\t".join(_PRESERVATION_COLUMNS).encode() + b"\n"
    return path.is_file() and path.read_bytes().startswith(header)
