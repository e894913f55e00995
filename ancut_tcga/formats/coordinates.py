"""The columns of a table that give a chromosome, a start and an end."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..study.builds import BUILDS, NO_CHROMOSOME, chromosome_lengths, chromosome_number
from ..study.genome import CHROMOSOMES
from .grid import Grid
from .headings import first_headed
from .values import read_values

_CHROMOSOME = ("CHROM", "CHROMOSOME", "CHR", "SEQNAMES", "CONTIG", "CHROMOSOME(SCAFFOLD)?NAME")
_EDGE = "(LOC|CHROM|CHR|SEG|SEGMENT|GENE|TX)?({})(POS|POSITION)?(BP)?"
_GROUPED = r"^ *[1-9]\d{0,2}([,.' ]\d{3})+ *$"
# Callers that count reads in bins let the last bin run past the chromosome's end.
_ROUND, _LARGEST_BIN = 1000, 10**6
_STRIDE = 1 << 30  # longer than any chromosome


@dataclass(frozen=True)
class Coordinates:
    """Each row's stretch of the genome, with both of its ends included."""

    chromosome: np.ndarray  # a place in CHROMOSOMES, or NO_CHROMOSOME
    start: np.ndarray
    end: np.ndarray

    def on_one_line(self) -> pd.DataFrame:
        """start and stop (the first base past it), were the chromosomes laid end to end."""
        offset = self.chromosome * _STRIDE
        return pd.DataFrame(
            {
                "chromosome": self.chromosome,
                "start": offset + self.start,
                "stop": offset + self.end + 1,
            }
        )


def coordinate_columns(header: list[str]) -> tuple[int, int, int] | None:
    chromosome = first_headed(header, _CHROMOSOME)
    start, end = (first_headed(header, [_EDGE.format(x)]) for x in ("START|BEGIN", "END|STOP"))
    if chromosome is None or start is None or end is None:
        return None
    return chromosome, start, end


def read_coordinates(grid: Grid, columns: tuple[int, int, int], build: str) -> Coordinates:
    """Checked against the chromosomes of `build`, unless that is empty."""
    codes, labels = pd.factorize(grid.strings(columns[0]).to_pandas())
    chromosome = np.array(list(map(chromosome_number, labels)), np.int64)[codes]
    placed = chromosome != NO_CHROMOSOME
    if not placed.any():
        raise InputError(
            f"{grid.label} names no human chromosome in {grid.header[columns[0]]}: it has "
            f"{labels[0][:30]!r}. Write 1 to 22, X and Y, with or without chr."
        )
    start, end = np.where(placed, read_values(_ungrouped(grid, columns[1:]), list(columns[1:])), 0)
    sound = (start >= 0) & (start <= end) & (end < _STRIDE - 1) & (start % 1 == 0) & (end % 1 == 0)
    if not sound.all():
        row = int(sound.argmin())
        start_cell, end_cell = (grid.cell(row, column)[:30] for column in columns[1:])
        raise InputError(
            f"{grid.label}, row {grid.rows[row]}: from {start_cell!r} to {end_cell!r} is no "
            "stretch of a chromosome. Give whole numbers of bases, with the start first."
        )
    found = Coordinates(chromosome, start.astype(np.int64), end.astype(np.int64))
    if build:
        _check_build(grid, found, build)
    return found


def _ungrouped(grid: Grid, columns: tuple[int, ...]) -> Grid:
    """A position is whole, so the marks in 1,000,001 or 1.000.001 can only group its digits."""
    cells = list(grid.columns)
    for at in columns:
        if pa.types.is_string(cells[at].type):
            grouped = pc.match_substring_regex(cells[at], _GROUPED)
            digits = pc.replace_substring_regex(cells[at], r"\D", "")
            cells[at] = pc.if_else(grouped, digits, cells[at])
    return replace(grid, columns=cells)


def _check_build(grid: Grid, found: Coordinates, build: str) -> None:
    allowance = np.where(found.end % _ROUND == 0, _LARGEST_BIN, 1)
    beyond = {
        name: found.end > np.array(chromosome_lengths(name))[found.chromosome] + allowance
        for name in BUILDS
    }
    if not beyond[build].any():
        return
    row = int(beyond[build].argmax())
    chromosome = found.chromosome[row]
    fitting = [name for name in BUILDS if not beyond[name].any()]
    hint = f"All of its rows would fit {fitting[0]}." if fitting else "It fits neither build."
    raise InputError(
        f"{grid.label}, row {grid.rows[row]}: {found.end[row]:,} is past the end of chromosome "
        f"{CHROMOSOMES[chromosome]}, which has {chromosome_lengths(build)[chromosome]:,} bases in "
        f"{build}. {hint} Check --genome; another build needs --gene-positions and no --genome."
    )
