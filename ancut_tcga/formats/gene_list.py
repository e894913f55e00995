"""A file of genes: one per line or a table's gene column, by any name that HGNC knows."""

import re

from ..errors import InputError
from ..study.cells import simplified
from ..study.gene_names import GeneNames
from .grid import not_utf8
from .matrix import GENE_HEADINGS
from .source import Source
from .streams import check_is_data, read_bytes
from .tables import read_table, workbook_as_text


def read_gene_list(source: Source, names: GeneNames) -> list[str]:
    """Approved symbols; a name that HGNC does not know stays as it is, to be reported."""
    content = read_bytes(source.path, source.label)
    check_is_data(content, source.label)
    if content.startswith(b"PK\x03\x04"):
        content = workbook_as_text(content, source.label, min_columns=1)
    try:
        text = "" if content.startswith(b"PAR1") else content.decode("utf-8-sig")
    except UnicodeError:
        raise not_utf8(source.label) from None
    lines = [line for line in text.splitlines() if not line.lstrip().startswith("#")]
    rows = [[cell.strip(' "') for cell in re.split(r"[\t,;]", line)] for line in lines]
    rows = [cells for row in rows if (cells := list(filter(None, row)))]
    if not rows or (len(rows) > 2 and len(rows[-1]) > 1):
        # Other columns may hold numbers, which would pass for Entrez IDs.
        grid = read_table(content, source.label)
        columns = [i for i, name in enumerate(grid.header) if simplified(name) in GENE_HEADINGS]
        if not columns:
            raise InputError(
                f"{source.label} has several columns. Head the one to use with 'gene'."
            )
        labels = grid.text(columns[0])
    else:
        labels = [cell for row in rows for cell in row if simplified(cell) not in GENE_HEADINGS]
    return sorted({names.resolve([label])[0] or label for label in labels if label})
