"""Where each gene lies: one of Xena's probe maps, or the user's own table."""

import pandas as pd

from .. import limits
from ..errors import InputError
from ..study.builds import NO_CHROMOSOME
from ..study.cells import is_mostly_words, simplified
from ..study.gene_names import GeneNames
from ..study.genome import CHROMOSOMES
from .coordinates import coordinate_columns, read_coordinates
from .grid import Grid
from .headings import names_genes

# These may as well hold row numbers, so they count only if they hold words.
_MAY_NAME_GENES = ("", "ID", "NAME", "NAME2", "GENESTABLEID", "EXTERNALGENENAME")


def read_gene_positions(grid: Grid, names: GeneNames, build: str) -> pd.DataFrame:
    """By approved symbol, sorted: start and stop, on the line of all chromosomes."""
    if len(grid.rows) > limits.GENE_POSITIONS:
        raise InputError(
            f"{grid.label} has over the limit of {limits.GENE_POSITIONS:,} rows. "
            "Give each gene one row."
        )
    columns = coordinate_columns(grid.header)
    naming = [
        at
        for at, heading in enumerate(grid.header)
        if names_genes(heading)
        or (simplified(heading) in _MAY_NAME_GENES and is_mostly_words(grid.columns[at]))
    ]
    if not columns or not naming:
        raise InputError(
            f"{grid.label} is not a table of gene positions. It needs a header that names the "
            "columns gene, chrom, start and end."
        )
    table = read_coordinates(grid, columns, build).on_one_line()
    labels = list(zip(*map(grid.text, naming), strict=True))
    resolved = {label: names.resolve(label) for label in set(labels)}
    table[["gene", "sureness"]] = pd.DataFrame([resolved[label] for label in labels])
    table = table[table.gene.notna() & (table.chromosome != NO_CHROMOSOME)]
    if table.empty:
        raise InputError(
            f"No gene in {grid.label} is recognized; {labels[0][0][:60]!r} is not. "
            "Use human gene symbols, Entrez IDs or Ensembl IDs."
        )
    return _one_place_each(table)


def _one_place_each(table: pd.DataFrame) -> pd.DataFrame:
    """The span of a gene's surest rows. A name that is on several chromosomes has no place."""
    table = table[table.sureness == table.groupby("gene").sureness.transform("max")]
    # The genes that X and Y share are measured on X.
    on_x = table.gene[table.chromosome == CHROMOSOMES.index("X")]
    table = table[~((table.chromosome == CHROMOSOMES.index("Y")) & table.gene.isin(on_x))]
    genes = table.groupby("gene")
    spans = pd.DataFrame({"start": genes.start.min(), "stop": genes.stop.max()})
    return spans[genes.chromosome.nunique() == 1].rename_axis(None)
