"""How the inputs were read, in plain sentences."""

from collections.abc import Iterator

import pandas as pd

from ..cohort.reasons import UNWANTED, Code
from ..record.reading import CohortCounts, Reading
from ..settings import Settings
from ..study.accounts import AssayAccount, AttributeAccount, ClinicalAccount, SurvivalAccount
from ..study.sample_types import NORMAL, type_from_text
from .reading_variants import (
    about_carriers,
    carrier_doubts,
    mutation_doubts,
    mutation_facts,
    segment_doubts,
    segment_facts,
)
from .words import ENDPOINTS, assay_name, counted, listed

_SHOWN = 5


def outcome_words(reading: Reading | None, settings: Settings) -> str:
    """What the screen's outcome really was. `reading` is None for a result of format 1."""
    if reading and reading.endpoint:
        return ENDPOINTS[reading.endpoint]
    if reading and reading.survival:
        return f"survival ({reading.survival.time} and {reading.survival.event})"
    named = list(filter(None, (settings.time_column, settings.event_column)))
    return f"survival ({listed(named)})" if named else ENDPOINTS[settings.endpoint]


def reading_lines(
    reading: Reading | None, counts: CohortCounts, samples: pd.DataFrame, settings: Settings
) -> Iterator[str]:
    """A short account of each input. `reading` is None for a result of format 1."""
    if reading:
        for name, assay in reading.assays.items():
            yield _about_assay(name, assay, reading.samples_matched.get(name))
            if name in reading.carriers:
                yield about_carriers(name, reading.carriers[name])
        yield from map(_about_clinical, reading.clinical)
        if genes := reading.gene_list:
            yield f"Gene list ({genes.file}): {genes.recognized:,} of {genes.genes:,} recognized."
        if reading.survival:
            yield _about_survival(reading.survival, counts.events or 0)
        yield from map(_about_attribute, reading.attributes)
        if reading.type_columns:
            yield f"Sample types: from {listed(reading.type_columns)}."
    left_out = f" Left out: {_by_reason(samples[~samples.used])}." if not samples.used.all() else ""
    yield f"Samples: {counts.samples_used:,} of {counts.samples_named:,} are used.{left_out}"


def _about_assay(name: str, assay: AssayAccount, matched: int | None) -> str:
    if assay.segments:
        parts = segment_facts(assay, assay.segments)
    elif assay.mutations:
        parts = mutation_facts(assay, assay.mutations)
    else:
        parts = _matrix_facts(assay)
    if not (assay.own_names or assay.segments):
        # Rounding must not hide that some are not.
        share = min(assay.recognized, 0.99) if assay.recognized < 1 else 1
        parts.append(f"{share:.0%} of the genes recognized")
    if matched is not None:
        parts.append(f"{matched:,} of the samples have expression")
    if ignored := assay.ignored + assay.not_samples:
        parts.append(f"ignored {_some(ignored)}")
    if assay.platforms:
        each = (f"{count:,} on {file}" for file, count in assay.platforms.items())
        parts.append(f"the platform with the most patients was taken ({listed(each)})")
    title = assay_name(name)
    title = title.capitalize() if title.islower() else title
    return f"{title} ({assay.file}): {'; '.join(parts)}."


def _matrix_facts(assay: AssayAccount) -> list[str]:
    features = counted(assay.features, "feature" if assay.own_names else "gene")
    samples = counted(assay.samples, "sample")
    rows, columns = (samples, features) if assay.samples_in_rows else (features, samples)
    return [f"{rows} in rows, named by {_columns(assay.id_columns)}", f"{columns} in columns"]


def _about_clinical(table: ClinicalAccount) -> str:
    ids = counted(table.ids, "patient" if table.by_patient else "sample")
    where = "in columns" if table.transposed else f"in rows, named by {_columns([table.id_column])}"
    return f"Clinical data ({table.file}): {ids} {where}; {table.matched:,} match the matrices."


def _about_survival(survival: SurvivalAccount, events: int) -> str:
    title = ENDPOINTS[survival.endpoint].capitalize() if survival.endpoint else "Survival"
    others = f", or {survival.censored_time} without an event" if survival.censored_time else ""
    unit = f"in {survival.unit}" if survival.unit else "unit not stated"
    entry = f"; entry at {survival.entry}" if survival.entry else ""
    return (
        f"{title} ({survival.file}): time from {survival.time}{others} ({unit}); "
        f"{counted(events, 'event')}, where {survival.event} is "
        f"{' or '.join(survival.event_values[:_SHOWN])}{entry}."
    )


def _about_attribute(attribute: AttributeAccount) -> str:
    use = "Covariate" if attribute.use == "covariate" else "Regressed out"
    way = f"{attribute.levels} categories" if attribute.categories else "a number"
    return f"{use}: {attribute.column}, as {way}."


def reading_cautions(
    reading: Reading | None, counts: CohortCounts, samples: pd.DataFrame, settings: Settings
) -> Iterator[str]:
    yield from _about_losses(samples)
    if dates := counts.inputs["expression"].get("dates_dropped"):
        yield f"Dropped {counted(dates, 'gene')} whose symbol a spreadsheet had turned into a date."
    if not reading:
        return
    yield from _about_unknown_types(samples, reading.type_columns)
    for name, assay in reading.assays.items():
        yield from _doubts_about(assay)
        if assay.segments:
            yield from segment_doubts(assay.file, assay.segments)
        if assay.mutations:
            lost = counts.patients_lost_to_regulator.get(name, 0)
            yield from mutation_doubts(assay.file, assay.mutations, lost)
    for carriers in reading.carriers.values():
        yield from carrier_doubts(carriers)
    for table in reading.clinical:
        if not table.matched:
            yield f"No ID in {table.file} matches the matrices, so nothing in it is used."
    if (survival := reading.survival) and survival.mixed_endpoints:
        yield f"{survival.time} and {survival.event} seem to be of different endpoints."
    for attribute in reading.attributes:
        if attribute.may_be_codes and attribute.use == "regress_out":
            yield (
                f"{attribute.column} holds {attribute.levels} small whole numbers, and was "
                "regressed out as one number. If they are codes, put 'batch' in its heading, "
                "which makes them categories."
            )


def _about_losses(samples: pd.DataFrame) -> Iterator[str]:
    """Every count is one of rows of samples.tsv."""
    tumours = samples[~samples.code.isin(UNWANTED)]
    lost = tumours[~tumours.used]
    if len(lost) > len(tumours) / 10:
        yield (
            f"{len(lost):,} of {len(tumours):,} tumours are left out ({_by_reason(lost)}). "
            "The rest may not stand for the whole cohort; samples.tsv has each one's reason."
        )
    if (late := (lost.code == Code.SAMPLED_TOO_LATE).sum()) > samples.used.sum() / 10:
        yield (
            f"{late} samples were taken at or after the end of follow-up, and are left out. "
            "Check the endpoint and the unit of time."
        )
    for reason, count in lost.reason[lost.code == Code.CONFLICTING].value_counts().items():
        yield f"Left out {counted(count, 'sample')} found {reason}."
    if undecided := (lost.code == Code.TYPE_UNKNOWN).sum():
        yield (
            f"Left out {counted(undecided, 'sample')} of patients who have several, as nothing "
            "says which are tumours. Name a column that does with --type-column."
        )


def _about_unknown_types(samples: pd.DataFrame, type_columns: list[str]) -> Iterator[str]:
    untyped = samples["sample"][samples.used & (samples.type.fillna("") == "")].tolist()
    if named_normal := [name for name in untyped if type_from_text(name) == NORMAL]:
        untyped, doubt = named_normal, "named like normal tissue"
    elif untyped and type_columns:
        doubt = f"of no known type in {listed(type_columns)}"
    else:
        return
    yield (
        f"The tumours include {counted(len(untyped), 'sample')} {doubt} ({_some(untyped)}). "
        "Give each a type with --type-column, or choose the samples with --where."
    )


def _doubts_about(assay: AssayAccount) -> Iterator[str]:
    if assay.mouse_style:
        yield (
            f"The genes in {assay.file} are spelled like mouse genes (Trp53, not TP53). They were "
            "taken as the human genes of the same names, which are not always their orthologues."
        )
    if assay.kind == "copy number" and assay.own_names:
        yield (
            f"Only {assay.recognized:.0%} of the names in {assay.file} are recognized as genes, so "
            "no gene can be paired with its own copy number."
        )
    if assay.contradicted_ids:
        yield (
            f"In {assay.file}, most gene IDs in {_columns(assay.contradicted_ids)} contradict the "
            "symbols. The symbols were used."
        )
    if assay.not_samples:
        yield f"In {assay.file}, left out what is unlike the samples: {_some(assay.not_samples)}."


def _by_reason(left_out: pd.DataFrame) -> str:
    return "; ".join(f"{reason}: {n:,}" for reason, n in left_out.reason.value_counts().items())


def _columns(headings: list[str]) -> str:
    return listed(heading or "the column without a heading" for heading in headings)


def _some(names: list[str]) -> str:
    more = [f"{len(names) - _SHOWN} more"] if len(names) > _SHOWN else []
    return listed([*names[:_SHOWN], *more])
