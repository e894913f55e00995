"""The sentences of the methods on traits, drivers and further gene sets."""

from collections.abc import Iterator

from ..gene_sets.collections import collection_name
from ..gene_sets.enrichment import MIN_TERM_GENES
from ..record.record import Record
from .words import ENDPOINTS, listed

COLLECTIONS = {
    "hallmark": "MSigDB's Hallmark sets (Liberzon et al. 2015)",
    "reactome": "Reactome's pathways, by way of MSigDB",
    "go-mf": "GO molecular functions",
    "go-cc": "GO cellular components",
}


def description_sentences(record: Record) -> Iterator[str]:
    yield from _gene_sets(record)
    yield from _traits(record)
    yield from _drivers(record)


def _gene_sets(record: Record) -> Iterator[str]:
    if chosen := dict.fromkeys(map(collection_name, record.settings.gene_sets)):
        names = listed(COLLECTIONS.get(name, f"the sets of {name}") for name in chosen)
        yield (
            f"The clusters were also tested against {names}. Each collection had its own "
            f"Benjamini-Hochberg adjustment, over the sets with at least {MIN_TERM_GENES} "
            "clustered genes, and its own background: the clustered genes that it annotates."
        )


def _traits(record: Record) -> Iterator[str]:
    table = record.tables.get("traits")
    if table is None or table.empty:
        return
    is_survival = table.kind == "survival"
    if not is_survival.all():
        names = listed(table.trait[~is_survival].unique())
        yield (
            f"Each cluster's score was regressed on {names}, one at a time: numbers per standard "
            "deviation, stages per step, and categories against the commonest."
        )
        if record.settings.needs_survival:
            yield (
                "As survival chose the genes, each model was fitted with and without the "
                "martingale residuals of the survival times, and the weaker result was reported."
            )
    if is_survival.any():
        endpoint = ENDPOINTS.get(table.level[is_survival].iloc[0], "survival")
        yield (
            f"Hazard ratios for {endpoint} are per standard deviation of the score, from Cox "
            "models with Efron's ties, and with delayed entry where the day of sampling was known."
        )
    yield "These tests were adjusted together by the Benjamini-Hochberg method."


def _drivers(record: Record) -> Iterator[str]:
    if "drivers" in record.tables:
        yield (
            "An autosomal gene was a candidate driver of a cluster if its expression rose with its "
            "own copy number, its copy number went with the score of the cluster's genes on other "
            "chromosomes, and its expression went with that score beyond its copy number. The "
            "largest p-value of the three, with and without each sample's copy-number amplitude, "
            "was adjusted over all genes and clusters by the Benjamini-Hochberg method."
        )
