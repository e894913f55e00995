"""HGNC's complete set of approved genes."""

import io

import pandas as pd

from ..errors import InputError
from .source import InputFile
from .streams import check_is_data, read_bytes

_LISTS = ("alias_symbol", "prev_symbol", "uniprot_ids")
_COLUMNS = ("symbol", "location", "entrez_id", "ensembl_gene_id", *_LISTS)


def read_hgnc(source: InputFile) -> pd.DataFrame:
    content = read_bytes(source.path, source.label)
    check_is_data(content, source.label)
    try:
        table = pd.read_csv(
            io.BytesIO(content), sep="\t", usecols=_COLUMNS, dtype=str, keep_default_na=False
        )
    except ValueError as error:
        raise InputError(f"{source.label} is not HGNC's complete set: {error}") from None
    return table.fillna("")
