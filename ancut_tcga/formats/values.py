"""A grid's columns as one array of numbers."""

from functools import partial

import numpy as np
import pyarrow as pa

from ..errors import InputError
from ..numeric.threads import blocks, thread_map
from ..study.cells import Cells
from ..study.numbers import Block, has_decimal_commas, parse_numbers, plain_numbers
from .grid import Grid

_BLOCK_CELLS = 200_000


def read_values(grid: Grid, columns: list[int]) -> np.ndarray:
    """Columns x rows, NaN where missing."""
    height = len(grid.rows)
    values = np.empty((len(columns), height))

    def place(positions: list[int], cell: int) -> str:
        column, row = columns[positions[cell // height]], cell % height
        heading = grid.header[column] or column + 1
        return f"{grid.label}, row {grid.rows[row]} ({grid.cell(row, 0)[:60]}), column {heading}"

    as_text = []
    for position, column in enumerate(columns):
        if pa.types.is_string(grid.columns[column].type):
            as_text.append(position)
            continue
        values[position] = grid.columns[column].to_numpy(zero_copy_only=False)
        if (infinite := np.isinf(values[position])).any():
            raise InputError(
                f"{place([position], int(infinite.argmax()))} is infinite. "
                "Correct it, or make it missing."
            )

    parts = [as_text[part] for part in blocks(len(as_text), max(1, _BLOCK_CELLS // height))]
    text = [
        Block(_joined([grid.columns[columns[at]] for at in part]), partial(place, part))
        for part in parts
    ]

    def parse_plain(index: int) -> bool:
        if (plain := plain_numbers(text[index].cells)) is not None:
            values[parts[index]] = plain.reshape(-1, height)
        return plain is not None

    is_plain = thread_map(parse_plain, range(len(parts)))
    if grid.semicolons or not all(is_plain):
        decimal_commas = has_decimal_commas(text, grid.semicolons)
        for part, block, plain in zip(parts, text, is_plain, strict=True):
            if decimal_commas or not plain:
                values[part] = parse_numbers(block, decimal_commas).reshape(-1, height)
    return values


def _joined(columns: list[Cells]) -> Cells:
    """End to end, without a copy."""
    chunks = [chunk for cells in columns for chunk in getattr(cells, "chunks", [cells])]
    return pa.chunked_array(chunks, pa.string())
