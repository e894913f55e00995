"""A DataFrame or an AnnData as a grid, so that it is read as a file would be."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..study.cells import Cells
from .grid import Grid, check_shape
from .tables import without_blanks


def is_anndata(value: object) -> bool:
    return all(hasattr(type(value), name) for name in ("X", "obs", "obs_names", "var_names"))


def anndata_values(data: Any, label: str) -> pd.DataFrame:
    if data.X is None:
        raise InputError(f"{label} is an AnnData without X. Pass data.to_df(layer).")
    check_shape(len(data.obs_names), len(data.var_names), label)
    values = data.X[:]  # reads an X that is backed by a file
    dense = values.toarray() if hasattr(values, "toarray") else np.asarray(values)
    return pd.DataFrame(dense, data.obs_names, data.var_names, copy=False)


def frame_grid(frame: pd.DataFrame, label: str) -> Grid:
    """The index comes first, as in a file. Columns of several levels give several header rows."""
    check_shape(len(frame), len(frame.columns), label)
    if not len(frame):
        raise InputError(f"{label} has no rows.")
    index = map(frame.index.get_level_values, range(frame.index.nlevels))
    columns = [*map(_cells, index), *(_cells(column) for _, column in frame.items())]
    corner = ["" if name is None else str(name) for name in frame.index.names]
    header, *more_headers = (
        [*corner, *("" if pd.isna(name) else str(name).strip() for name in level)]
        for level in map(frame.columns.get_level_values, range(frame.columns.nlevels))
    )
    rows = np.arange(len(frame)) + 1
    return without_blanks(Grid(label, header, columns, rows, more_headers=more_headers))


def list_grid(items: list[Any], label: str) -> Grid:
    return Grid(label, ["gene"], [_cells(pd.Series(items))], np.arange(len(items)) + 1)


def grid_sha256(grid: Grid) -> str:
    digest = hashlib.sha256(repr([grid.header, grid.more_headers]).encode())
    for cells in grid.columns:
        if pa.types.is_string(cells.type):
            digest.update(repr(cells.to_pylist()).encode())
        else:
            digest.update(cells.to_numpy(zero_copy_only=False).astype("<f8").tobytes())
    return digest.hexdigest()


def _cells(column: pd.Series | pd.Index) -> Cells:
    if column.dtype.kind == "f":
        return pa.array(column.to_numpy(float, na_value=np.nan), from_pandas=True)
    if column.dtype.kind in "iu" and not column.hasnans:
        return pa.array(np.asarray(column))
    # str() loses nothing of a number that sits among other objects.
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    return pa.array([None if absent else str(cell) or None for cell, absent in cells], pa.string())
