"""What a batch's folder holds already, so that a later batch adds to it and loses none of it."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..record.record import Record, read_record
from ..report.index import INDEX, PRESERVATION

_PRESERVATION_COLUMNS = ["cohort", "cluster", "genes", "mean_r", "random_r", "z", "measured_in"]


def check_batch_folder(folder: Path) -> None:
    for path, is_ours in ((folder / INDEX, _is_index), (folder / PRESERVATION, _is_preservation)):
        if os.path.lexists(path) and not is_ours(path):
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


def _is_index(path: Path) -> bool:
    return path.is_file() and b"<title>ancut-tcga batch<" in path.read_bytes()


def _is_preservation(path: Path) -> bool:
    header = rb"cohort\tcluster\t.*\tmeasured_in\r?\n"
    return path.is_file() and re.match(header, path.read_bytes()) is not None
