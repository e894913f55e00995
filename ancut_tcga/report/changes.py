"""What differs between two results, in plain sentences: for a scheduled run, and for `compare`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ..cluster.graph import MIN_CLUSTER_SIZE
from ..describe.matching import BY_FOLLOWERS, BY_GENES
from ..record.comparison import MOVED, ONLY_A, ONLY_B, SAME, ComparisonRecord
from ..study.sample_ids import identify
from .earlier_method import is_earlier, method_changes
from .words import counted

_SHOWN = 8


def change_lines(comparison: ComparisonRecord) -> list[str]:
    """From A to B."""
    before, after = comparison.a, comparison.b
    old, new = before.manifest, after.manifest
    checksums = {source.sha256 for source in old.inputs}
    sources = [source.name for source in new.inputs if source.sha256 not in checksums]
    lines = [
        f"Changed {kind}: {', '.join(names)}."
        for kind, names in (("sources", sources), ("settings", changed_settings(comparison)))
        if names
    ]
    if is_earlier(old) and not is_earlier(new):
        lines += method_changes(old)
    elif old.code_version != new.code_version:
        lines.append("The code or its libraries changed.")
    old_samples, new_samples = (
        {identify(sample).key: sample for sample in x.expression.index} for x in (before, after)
    )
    gained = sorted(new_samples[key] for key in new_samples.keys() - old_samples)
    lost = sorted(old_samples[key] for key in old_samples.keys() - new_samples)
    genes, terms = comparison.genes.set_index("gene"), comparison.terms.set_index("term")
    return [
        *lines,
        f"Samples gained: {_some(gained)}; lost: {_some(lost)}.",
        f"K: {after.k}, as before." if before.k == after.k else f"K: {before.k} to {after.k}.",
        f"Genes {_gained_and_lost(genes)}.",
        f"Genes that moved to another cluster: {_some(genes.index[genes.status == MOVED])}.",
        f"Enriched terms {_gained_and_lost(terms)}.",
    ]


def changed_settings(comparison: ComparisonRecord) -> dict[str, list[str]]:
    a, b = dict(comparison.a.settings), dict(comparison.b.settings)
    return {name: [setting_text(x[name]) for x in (a, b)] for name in a if a[name] != b[name]}


def setting_text(value: object) -> str:
    """Reports get passed around, so they show no folders."""
    if isinstance(value, list):
        return ", ".join(map(setting_text, value))
    return "=".join(Path(x).name if Path(x).is_absolute() else x for x in str(value).split("="))


def comparison_cautions(comparison: ComparisonRecord) -> Iterator[str]:
    a, b = comparison.a, comparison.b
    if a.manifest.simulated or b.manifest.simulated:
        yield "Some of these data are simulated. They say nothing about any cancer."
    if (shared := _clustered_by_both(comparison)) < min(len(a.clusters), len(b.clusters)) / 2:
        yield (
            f"The results have {counted(shared, 'clustered gene')} in common, so a cluster without "
            "a match may still exist in the other cohort. The score command tests that."
        )


def overview_lines(comparison: ComparisonRecord) -> list[str]:
    matched = int((comparison.matches.basis != "").sum())
    shared, status = _clustered_by_both(comparison), comparison.genes.status
    line = f"Both clustered {counted(shared, 'gene')}"
    if shared:
        line += f", and {(status == SAME).sum():,} of them are in matching clusters"
    if shared >= 2 * MIN_CLUSTER_SIZE and not np.isnan(comparison.agreement):
        line += f" (adjusted Rand index {comparison.agreement:z.2f})"
    return [
        f"A has {counted(comparison.a.k, 'cluster')} and B has {comparison.b.k}; "
        f"{counted(matched, 'pair')} of them {'matches' if matched == 1 else 'match'}.",
        f"{line}. They have {counted(comparison.shared_samples, 'sample ID')} in common.",
    ]


def comparison_lines(comparison: ComparisonRecord) -> list[str]:
    """What `compare` prints."""
    lines = [f"Note: {text}" for text in comparison_cautions(comparison)]
    for side, record in (("A", comparison.a), ("B", comparison.b)):
        lines.append(
            f"{side}: {record.manifest.cohort}, of {record.manifest.created[:10]}: "
            f"{len(record.clusters):,} genes in {len(record.expression):,} samples."
        )
    lines += overview_lines(comparison)
    lines += [f"  {_match_line(row)}" for _, row in comparison.matches.iterrows()]
    return [*lines, "From A to B:", *(f"  {line}" for line in change_lines(comparison))]


def _match_line(row: pd.Series) -> str:
    a, b = (
        f"{x.upper()} {row[f'cluster_{x}']} ({row[f'name_{x}']}, {row[f'size_{x}']} genes)"
        for x in "ab"
    )
    if not row.basis:
        return f"{b if pd.isna(row.cluster_a) else a} has no match."
    evidence = f"{counted(row.shared, 'gene')} shared"
    if row.basis == BY_GENES:
        evidence += f", Jaccard {row.jaccard:.2f}"
    if row.basis == BY_FOLLOWERS:
        evidence += ", and the same genes follow both"
    if not np.isnan(row.score_r):
        evidence += f"; scores correlate at {row.score_r:z.2f}"
    return f"{a} matches {b}: {evidence}."


def _clustered_by_both(comparison: ComparisonRecord) -> int:
    return int(comparison.overlap.shared.sum())


def _gained_and_lost(table: pd.DataFrame) -> str:
    gained, lost = (table.index[table.status == status] for status in (ONLY_B, ONLY_A))
    return f"gained: {_some(gained)}; lost: {_some(lost)}"


def _some(items: Iterable[str]) -> str:
    names = list(items)
    more = ", ..." if len(names) > _SHOWN else ""
    return f"{len(names):,} ({', '.join(names[:_SHOWN])}{more})" if names else "none"
