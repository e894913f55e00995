"""Parsed tables, kept as Parquet under the checksums of their sources and the code's version."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ..formats.source import Source
from ..store.cache import Cache, slug
from ..store.fingerprint import fingerprint, parsing_version
from ..study.accounts import AssayAccount
from ..study.study import Assay
from .archive import StudyFiles


def cached_table(
    cache: Cache, name: str, key: Any, parse: Callable[[], pd.DataFrame]
) -> pd.DataFrame:
    def write(table: pd.DataFrame, path: Path) -> None:
        table.to_parquet(path)

    return cache.remember("tables", _entry(name, key), "parquet", parse, write, pd.read_parquet)[0]


def cached_files(
    cache: Cache, name: str, key: Any, read: Callable[[], dict[str, bytes]]
) -> dict[str, bytes]:
    """Small members of an archive, so that a warm run need not unpack it."""
    table = cached_table(cache, name, key, lambda: pd.Series(read()).to_frame("content"))
    return table.content.to_dict()


def cached_study_files(cache: Cache, source: Source) -> StudyFiles:
    def scan() -> dict[str, bytes]:
        return StudyFiles.scan(source.path, source.label).meta_files

    return StudyFiles(source.path, source.label, cached_files(cache, "meta files", source, scan))


def cached_assay(cache: Cache, name: str, key: Any, parse: Callable[[], Assay]) -> Assay:
    assay = cache.remember("tables", _entry(name, key), "parquet", parse, _write, _read)[0]
    pa.default_memory_pool().release_unused()  # Arrow would hold on to the text's memory
    return assay


def _entry(name: str, key: Any) -> str:
    return f"{slug(name)}-{fingerprint(key, parsing_version())[:32]}"


def _write(assay: Assay, path: Path) -> None:
    # One long column: Parquet is slow with 20,000 short ones.
    labels = [axis.tolist() for axis in assay.values.axes]
    notes = assay.counts, assay.account.model_dump(), assay.types, assay.profile
    table = pa.table(
        {"value": assay.values.to_numpy().ravel()},
        metadata={"assay": json.dumps([*labels, *notes])},
    )
    pq.write_table(table, path, use_dictionary=False, write_statistics=False, compression="lz4")


def _read(path: Path) -> Assay:
    file = pq.ParquetFile(path)
    stored = json.loads(file.schema_arrow.metadata[b"assay"])
    samples, features, counts, account, types, profile = stored
    values, filled = np.empty(file.metadata.num_rows), 0
    for batch in file.iter_batches(1 << 20):
        values[filled : filled + len(batch)] = batch["value"].to_numpy()
        filled += len(batch)
    frame = pd.DataFrame(values.reshape(len(samples), -1), samples, features, copy=False)
    return Assay(frame, counts, AssayAccount(**account), types, profile)
