"""What a result says, in plain sentences. The report, the terminal and the UI all show these."""

from collections.abc import Iterator

import pandas as pd

from ..describe.relations import MIRROR, SHADES
from ..numeric.multiple_testing import FDR_LEVEL
from ..record.record import Record
from ..record.tables import SCHEMAS
from .account import Account
from .cautions import SURVIVAL_LEVEL, cautions
from .reading import outcome_words
from .trait_words import trait_phrase
from .words import assay_name, counted, listed, percent, permutation_p

_PAIRS_SHOWN = 4
_REGIONS_SHOWN = 3
_LEADS_SHOWN = 3
_CLUSTERS_SHOWN = 15
_RELATIONS = {
    MIRROR: "mirror images, one programme seen from both ends",
    SHADES: "shades of one programme, and not separate ones",
}


def summary_lines(record: Record) -> list[str]:
    notes = [f"Note: {text}" for text in cautions(record)]
    clusters = _cluster_lines(record) if record.k > 1 else []
    inputs = [f"  {line}" for line in Account.of(record).lines()]
    return [*notes, *findings(record), *clusters, "How the inputs were read:", *inputs]


def findings(record: Record) -> list[str]:
    return [*discoveries(record), *evidence(record), *_traits(record), *_drivers(record)]


def discoveries(record: Record) -> list[str]:
    """What was found, the headline first."""
    return [_headline(record), *_relations(record), *_screen(record)]


def evidence(record: Record) -> list[str]:
    """How far that can be trusted."""
    return [*_cores(record), *_held_out_survival(record), *_regulators(record)]


def significant(record: Record, table: str) -> pd.DataFrame:
    """The rows at FDR < 0.05 of a table that a result may lack."""
    rows = record.tables.get(table, pd.DataFrame(columns=list(SCHEMAS[table].columns)))
    return rows[rows.fdr < FDR_LEVEL]


def _headline(record: Record) -> str:
    m, settings = record.manifest, record.settings
    if settings.k != "gap":
        chosen = "as set"
    elif record.by_landmarks:
        chosen = "chosen by coherence in held-out patients"
    elif not record.chosen_by_stability:
        chosen = "chosen by GAP"
    else:
        chosen = "the most that are all stable" if record.k > 1 else "K = 1"
    if m.model.close_k:
        chosen += f"; K = {' or '.join(map(str, m.model.close_k))} was close"
    outcome = f"form {record.k} clusters" if record.k > 1 else "are not split"
    return (
        f"{m.cohort}: {m.counts.genes_clustered:,} genes from {m.counts.samples_used:,} samples "
        f"{outcome} ({chosen})."
    )


def _cores(record: Record) -> Iterator[str]:
    if not record.by_landmarks or record.k == 1:
        return
    yield (
        f"{record.clusters.core.mean():.0%} of the genes are core. The rest lie between clusters, "
        "so judge and use each cluster by its core."
    )
    if "coherence" in (clusters := record.tables["cluster_summary"]):
        yield (
            "In held-out patients, core genes correlate with their cluster at a median of "
            f"{clusters.coherence.median():.2f}. The cores of "
            f"{(clusters.verdict == 'stable').sum()} of the {record.k} clusters are stable."
        )


def _relations(record: Record) -> Iterator[str]:
    table = record.tables["correlations"].sort_values("r", key=abs, ascending=False)
    for relation, meaning in _RELATIONS.items():
        pairs = table[table.relation == relation]
        if len(pairs) == 1:
            (pair,) = pairs.itertuples()
            yield (
                f"Clusters {pair.cluster} and {pair.other} are {meaning}: their scores correlate "
                f"at r = {pair.r:.2f}."
            )
        elif len(pairs):
            yield f"By their scores, these clusters are {meaning}: {_pairs(pairs)}."


def _pairs(pairs: pd.DataFrame) -> str:
    shown = [
        f"{x.cluster} and {x.other} (r = {x.r:.2f})" for x in pairs[:_PAIRS_SHOWN].itertuples()
    ]
    if len(pairs) > len(shown):
        shown.append(f"and {len(pairs) - len(shown)} more in correlations.tsv")
    return "; ".join(shown)


def _screen(record: Record) -> Iterator[str]:
    counts, settings = record.manifest.counts, record.settings
    if counts.genes_passing_fdr:
        yield (
            f"{counts.genes_passing_fdr:,} of {counts.genes_usable:,} genes are linked to "
            f"{outcome_words(record.manifest.reading, settings)} at FDR < {FDR_LEVEL} "
            f"({counts.events} events)."
        )


def _held_out_survival(record: Record) -> Iterator[str]:
    model, settings = record.manifest.model, record.settings
    if model.survival_p is not None and model.survival_p <= SURVIVAL_LEVEL:
        yield (
            "The screened genes predict survival in held-out patients "
            f"(permutation {permutation_p(model.survival_p, settings.permutations)})."
        )


def _regulators(record: Record) -> Iterator[str]:
    model, names = record.manifest.model, record.settings.regulator_files
    if not names:
        yield "No regulator was given, so the genes were clustered on expression alone."
    if model.assisted and model.mean_r2 is not None and record.by_landmarks:
        yield (
            f"Each gene's own copy number predicts {percent(model.mean_r2)} of its variance in "
            "held-out patients, on average, and was taken out before clustering."
        )
    elif model.assisted and model.mean_r2 is not None:
        yield (
            f"The regulators ({listed(map(assay_name, names))}) predict "
            f"{percent(model.mean_r2)} of these genes' variance in held-out patients."
            f"{_purity_caveat(record, model.mean_r2)}"
        )
    if any((costs := record.manifest.counts.patients_lost_to_regulator).values()):
        each = (f"{lost} for {assay_name(name)}" for name, lost in costs.items())
        yield f"Samples left out for lack of a regulator: {listed(each)}."


def _purity_caveat(record: Record, by_regulators: float) -> str:
    """Where most of what the regulators predict may be no regulation at all."""
    by_amplitude = record.clusters.r2_amplitude.mean()
    if not by_amplitude > by_regulators / 2 > 0:
        return ""
    return (
        " That may largely be tumour purity: how much each sample's copy number varies predicts "
        f"{percent(by_amplitude)} on its own."
    )


def _traits(record: Record) -> Iterator[str]:
    found = significant(record, "traits").sort_values("p", kind="stable")
    leading = found.drop_duplicates(["trait", "kind"])[:_LEADS_SHOWN]
    if len(leading):
        each = (f"cluster {x.cluster} {trait_phrase(x)}" for x in leading.itertuples())
        yield f"Leading traits, at FDR < {FDR_LEVEL}: {'; '.join(each)}."


def _drivers(record: Record) -> Iterator[str]:
    best = significant(record, "drivers").drop_duplicates("cluster")
    leading = best.sort_values("p", kind="stable")[:_LEADS_SHOWN].sort_values("cluster")
    if len(leading):
        each = (f"{x.gene} ({x.location}) for cluster {x.cluster}" for x in leading.itertuples())
        yield (
            f"Leading candidate drivers, at FDR < {FDR_LEVEL}: {listed(each)}. "
            "drivers.tsv has their neighbours."
        )


def _cluster_lines(record: Record) -> Iterator[str]:
    regions = record.tables["regulators"]
    table = record.tables["cluster_summary"]
    if record.k > _CLUSTERS_SHOWN:
        yield f"The {_CLUSTERS_SHOWN} firmest of the {record.k}, from cluster_summary.tsv:"
        table = table.sort_values(["stability", "core_genes"], ascending=False)[
            :_CLUSTERS_SHOWN
        ].sort_index()
    for row in table.itertuples():
        facts = [counted(row.size, "gene"), f"{row.core_genes:,} core"]
        if row.verdict != "not assessed":
            facts.append(row.verdict)
        line = f"  Cluster {row.cluster}: {row.name} ({', '.join(facts)})"
        if len(own := regions.region[regions.cluster == row.cluster]):
            line += f"; goes with {listed(own[:_REGIONS_SHOWN])}"
        yield line
