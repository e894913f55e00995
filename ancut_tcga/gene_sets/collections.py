"""Collections of gene sets beyond GO's processes, each with its own background and FDR."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..formats.gmt import GeneSet, read_gmt, sets_from_mapping
from ..settings import GO_COLLECTIONS, Settings
from ..sources.inputs import RunInputs
from ..sources.references import fetch_gene_names, fetch_gene_ontology
from ..sources.sites import Sites
from ..sources.study import read_gene_names
from ..store.cache import Cache
from ..store.fingerprint import fingerprint
from ..study.gene_names import GeneNames
from .annotations import COMPONENT, FUNCTION, Annotations, GoFiles, read_annotations
from .enrichment import MIN_TERM_GENES, annotated_sizes, enrich, testable_terms

_BRANCHES = dict(zip(GO_COLLECTIONS, (FUNCTION, COMPONENT), strict=True))
_RENAMED = {"term": "set", "go_id": "set_id", "term_size": "set_size"}
log = logging.getLogger(__name__)


def collection_name(choice: str) -> str:
    """A file goes by its name, without its folder and its endings."""
    return re.sub(r"(?i)(?<=.)(\.(gmt|txt|tsv|csv|xlsx|gz))+$", "", Path(choice).name)


def read_collections(
    sources: RunInputs, names: GeneNames, settings: Settings, cache: Cache
) -> dict[str, Annotations]:
    """Those that the settings ask for, by name."""
    collections = {}
    for choice in dict.fromkeys(settings.gene_sets):
        if (name := collection_name(choice)) in collections:
            raise InputError(f"Two collections of gene sets are named {name}. Rename one file.")
        if choice in _BRANCHES:
            collections[name] = read_annotations(sources, names, settings, cache, _BRANCHES[choice])
        else:
            collections[name] = as_annotations(read_gmt(sources.gene_sets[choice], names))
    return collections


def as_annotations(sets: list[GeneSet]) -> Annotations:
    genes = sorted({gene for one in sets for gene in one.members})
    position = {gene: at for at, gene in enumerate(genes)}
    names = [one.name for one in sets]
    members = [np.array(sorted(map(position.__getitem__, x.members)), np.int32) for x in sets]
    terms = pd.DataFrame({"go_id": names, "term": names, "genes": members})
    return Annotations(terms, genes, release="", key=fingerprint(names, genes, members))


def enrich_collections(
    collections: dict[str, Annotations], genes: pd.Index, labels: np.ndarray, enriched_only: bool
) -> pd.DataFrame:
    """The rows of gene_sets.tsv."""
    tables = []
    for name, sets in collections.items():
        if len(sets.terms) == 1:  # it would be its own background, and p would always be 1
            sets = replace(sets, genes=[*sets.genes, *genes.difference(sets.genes)])
        if not len(testable_terms(sets, genes)[0]):
            log.warning("No set of %s holds %d of the clustered genes.", name, MIN_TERM_GENES)
        sizes = annotated_sizes(sets, genes, labels, labels.max() + 1)
        table = enrich(sets, genes, labels, enriched_only).rename(columns=_RENAMED)
        table["cluster_size"] = sizes[table.cluster - 1]
        table["background"] = sizes.sum()
        tables.append(table.drop(columns="representative").assign(collection=name))
    return pd.concat(tables, ignore_index=True)


def enrich_later(
    collection: str | Path | Mapping[str, Iterable[object]],
    clusters: pd.DataFrame,
    settings: Settings,
    enriched_only: bool,
    offline: bool = False,
) -> pd.DataFrame:
    """Test a finished result's `clusters`, as --gene-sets would have during its run."""
    sites = Sites.from_environment(offline)
    names_file = fetch_gene_names(settings, sites)
    names = read_gene_names(names_file, sites.cache)
    if isinstance(collection, Mapping):
        name, sets = "custom", as_annotations(sets_from_mapping(collection, names))
    elif isinstance(collection, str | Path):
        (choice,) = Settings().changed(gene_sets=collection).anchored(Path.cwd()).gene_sets
        name = collection_name(choice)
        if choice in _BRANCHES:
            go = GoFiles(*fetch_gene_ontology(settings, sites), names_file)
            sets = read_annotations(go, names, settings, sites.cache, _BRANCHES[choice])
        else:
            sets = as_annotations(read_gmt(sites.gene_sets(choice), names))
    else:
        raise InputError("Pass one collection's name, a GMT file, or a dict of lists of genes.")
    by_name = clusters.sort_values("gene")
    # HGNC may have renamed a gene since the run.
    genes = pd.Index([names.resolve([gene])[0] or gene for gene in by_name.gene])
    return enrich_collections({name: sets}, genes, by_name.cluster.to_numpy() - 1, enriched_only)
