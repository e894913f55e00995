"""What changed between two results of one cohort."""

from collections.abc import Iterable

import pandas as pd
from scipy.optimize import linear_sum_assignment

from ..numeric.multiple_testing import FDR_LEVEL
from ..record.record import Record
from ..report.earlier_method import method_changes

_SHOWN = 8


def describe_changes(before: Record, after: Record) -> list[str]:
    old, new = before.manifest, after.manifest
    checksums = {source.sha256 for source in old.inputs}
    sources = [source.name for source in new.inputs if source.sha256 not in checksums]
    settings = [name for name, value in new.settings if getattr(old.settings, name) != value]
    lines = [
        f"Changed {kind}: {', '.join(names)}."
        for kind, names in (("sources", sources), ("settings", settings))
        if names
    ]
    if changed_method := method_changes(old):
        lines += changed_method
    elif old.code_version != new.code_version:
        lines.append("The code or its libraries changed.")
    lines.append(_gained_and_lost("Samples", before.expression.index, after.expression.index))
    lines.append(
        f"K: {after.k}, as before." if before.k == after.k else f"K: {before.k} to {after.k}."
    )
    lines.append(_gained_and_lost("Genes", before.clusters.gene, after.clusters.gene))
    lines.append(f"Genes that moved to another cluster: {_some(moved_genes(before, after))}.")
    old_terms, new_terms = _enriched(before), _enriched(after)
    # GO renames terms, so they are compared by ID.
    gained = [term for go_id, term in new_terms.items() if go_id not in old_terms]
    lost = [term for go_id, term in old_terms.items() if go_id not in new_terms]
    return [*lines, f"Enriched terms gained: {_some(gained)}; lost: {_some(lost)}."]


def moved_genes(before: Record, after: Record) -> list[str]:
    """Clusters are first paired by their overlap, so that a new numbering moves nothing."""
    both = before.clusters.merge(after.clusters, on="gene", suffixes=("_old", "_new"))
    shared = pd.crosstab(both.cluster_old, both.cluster_new)
    rows, columns = linear_sum_assignment(shared.to_numpy(int), maximize=True)
    successor = dict(zip(shared.index[rows], shared.columns[columns], strict=True))
    return sorted(both.gene[both.cluster_old.map(successor) != both.cluster_new])


def _enriched(result: Record) -> dict[str, str]:
    table = result.enrichment[result.enrichment.fdr < FDR_LEVEL].sort_values("p", kind="stable")
    return dict(zip(table.go_id, table.term, strict=True))


def _gained_and_lost(what: str, old: Iterable[str], new: Iterable[str]) -> str:
    old, new = set(old), set(new)
    return f"{what} gained: {_some(sorted(new - old))}; lost: {_some(sorted(old - new))}."


def _some(names: list[str]) -> str:
    more = ", ..." if len(names) > _SHOWN else ""
    return f"{len(names)} ({', '.join(names[:_SHOWN])}{more})" if names else "none"
