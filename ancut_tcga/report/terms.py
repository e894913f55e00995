"""The enriched terms of every collection, in one table."""

import pandas as pd

from ..gene_sets.collections import collection_name
from ..numeric.multiple_testing import FDR_LEVEL
from ..record.record import Record
from .plain_names import plain_set

PROCESSES = "GO process"
_COLLECTIONS = {
    "hallmark": "Hallmark",
    "reactome": "Reactome",
    "go-mf": "GO function",
    "go-cc": "GO component",
}
_COLUMNS = [
    *("term", "cluster", "collection", "fdr", "fold_enrichment", "overlap", "term_size", "genes"),
    *("id", "p", "repeats"),
]


def enriched_terms(record: Record) -> pd.DataFrame:
    """By cluster, best first. A term `repeats` if a better one has much the same genes."""
    processes = record.enrichment[record.enrichment.fdr < FDR_LEVEL]
    repeats = processes.go_id != processes.representative
    tables = [processes.assign(id=processes.go_id, collection=PROCESSES, repeats=repeats)]
    if (sets := record.tables.get("gene_sets")) is not None:
        sets = sets[sets.fdr < FDR_LEVEL]
        tables.append(
            sets.assign(
                id=sets.set_id,
                term=sets["set"].map(plain_set),
                term_size=sets.set_size,
                collection=sets.collection.replace(_COLLECTIONS),
                repeats=False,
            )
        )
    terms = pd.concat([table[_COLUMNS] for table in tables], ignore_index=True)
    return terms.sort_values(["cluster", "p"], kind="stable")


def collections(record: Record) -> list[str]:
    """Those that were tested, whether or not anything was found."""
    names = dict.fromkeys(map(collection_name, record.settings.gene_sets))
    return [PROCESSES, *(_COLLECTIONS.get(name, name) for name in names)]
