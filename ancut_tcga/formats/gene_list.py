"""A file of genes: one per line or a table's gene column, by any name that HGNC knows."""

import re

from ..errors import InputError
from ..study.cells import is_numeral
from ..study.clinical import matching_headings
from ..study.gene_names import GeneNames
from .gene_columns import Labels, choose_gene_columns, is_counter
from .grid import Grid, not_utf8
from .headings import is_summary, is_unnamed, names_genes
from .other_kinds import check_is_table
from .source import InputFile
from .streams import check_is_data, read_bytes
from .tables import PARQUET, WORKBOOK, read_table, workbook_as_text


def read_gene_list(source: InputFile, names: GeneNames) -> list[str]:
    """Approved symbols; a name that HGNC does not know stays as it is, to be reported."""
    labels = source.in_memory.text(0) if source.in_memory else _read_labels(source, names)
    if is_counter(labels) and min(map(float, labels)) <= 1:
        raise InputError(f"{source.label} holds row numbers, not genes.")
    genes = [label for label in labels if label and not is_summary(label)]
    return sorted({names.resolve([gene])[0] or gene for gene in genes})


def _read_labels(source: InputFile, names: GeneNames) -> list[str]:
    content = read_bytes(source.path, source.label)
    check_is_data(content, source.label)
    check_is_table(content, source.label)
    if content.startswith(PARQUET):
        return _gene_column(read_table(content, source.label, min_columns=1), names)
    if content.startswith(WORKBOOK):
        content = workbook_as_text(content, source.label, min_columns=1)
    try:
        lines = content.decode("utf-8-sig").splitlines()
    except UnicodeError:
        raise not_utf8(source.label) from None
    rows = [_cells(line) for line in lines if not line.lstrip().startswith("#")]
    rows = [row for row in rows if row]
    if _is_table(rows, names):
        return _gene_column(read_table(content, source.label), names)
    return [cell for row in rows for cell in row if not (names_genes(cell) or is_unnamed(cell))]


def _cells(line: str) -> list[str]:
    cells = (cell.strip().strip('"') for cell in re.split(r'[\t,;]|" "', line))
    return [cell for cell in cells if cell]


def _is_table(rows: list[list[str]], names: GeneNames) -> bool:
    """Lines of several genes are a list. Anything else beside the genes makes a table."""
    wide = [row for row in rows if len(row) > 1]
    if len(rows) < 2 or len(wide) < len(rows) / 2:
        return False
    cells = [cell for row in wide for cell in row]
    genes = sum(not is_numeral(cell) and names.resolve([cell])[0] is not None for cell in cells)
    return any(map(names_genes, wide[0])) or genes < 0.8 * len(cells)


def _gene_column(grid: Grid, names: GeneNames) -> list[str]:
    columns = [Labels(at, heading, grid.text(at), names) for at, heading in enumerate(grid.header)]
    # Scores and ranks would pass for Entrez IDs.
    candidates = [x for x in columns if names_genes(x.heading) or not x.only_numbers]
    plainly_headed = [x for x in candidates if matching_headings("gene", [x.heading]) and x.genes]
    mend = "Head the one to use with 'gene'."
    used = choose_gene_columns(plainly_headed or candidates, grid.label, mend).used
    if not used:
        raise InputError(f"No column of {grid.label} holds gene names. {mend}")
    rows = list(zip(*(column.cells for column in used), strict=True))
    if names.resolve([used[0].heading])[1] >= 2:  # the table has no header
        rows.append(tuple(column.heading for column in used))
    return [names.resolve(labels)[0] or labels[0] for labels in rows]
