"""The inputs of one analysis, read into a `Study`."""

from collections.abc import Iterable
from dataclasses import replace

from ..errors import InputError
from ..formats.clinical import (
    ClinicalFile,
    check_id_column,
    check_is_clinical,
    likely_ids,
    read_clinical,
)
from ..formats.gene_list import read_gene_list
from ..formats.hgnc import read_hgnc
from ..formats.layout import Hints
from ..formats.source import InputFile
from ..settings import Settings
from ..store.cache import Cache
from ..study.accounts import GeneListAccount, Kind
from ..study.clinical import Clinical, ClinicalTable, matching_headings
from ..study.gene_names import GeneNames
from ..study.sample_ids import common_spellings
from ..study.study import Assay, Study, regulator_kind
from .assays import AssayReader
from .inputs import RunInputs
from .parsed import cached_table
from .portal import CLINICAL_ROLES, Portal


def read_gene_names(source: InputFile, cache: Cache) -> GeneNames:
    return GeneNames(cached_table(cache, "gene names", source, lambda: read_hgnc(source)))


def read_study(sources: RunInputs, names: GeneNames, settings: Settings, cache: Cache) -> Study:
    """The matrices come first, as their IDs tell which clinical columns hold IDs."""
    own_expression = [sources.expression] if sources.expression else []
    expression_role = "z-scores" if settings.wants_z_scores else "expression"
    wanted = {expression_role: own_expression, **dict(sorted(sources.regulators.items()))}
    roles = [*CLINICAL_ROLES, *(role for role, files in wanted.items() if not files)]
    portal = Portal(sources.study, roles, cache) if sources.study else None
    own_files = _own_clinical_files(sources.clinical, names, settings.id_column)
    essential = settings.needs_survival or bool(
        settings.where or settings.regress_out or settings.named_traits
    )
    clinical_files = own_files + (portal.clinical_files(essential) if portal else [])

    known = {label for file in clinical_files for label in likely_ids(file)}
    assays: dict[str, Assay] = {}
    for role, files in wanted.items():
        kind: Kind = "expression" if role == expression_role else regulator_kind(role)
        hints = Hints(sorted(known), settings.id_column, settings.gene_column, settings.orientation)
        cohort = assays[expression_role].values.index.tolist() if assays else []
        reader = AssayReader(role, kind, names, sources.gene_names, hints, cache, cohort)
        if role in sources.positions:
            assays[role] = reader.from_segments(files[0], sources.positions[role])
        elif portal and not files:
            assays[role] = reader.from_study(portal)
        else:
            assays[role] = reader.from_files(files)
        known.update(assays[role].values.index)
    if settings.gene_column:
        _check_gene_column(settings.gene_column, list(assays.values()))
    samples = [label for assay in assays.values() for label in assay.values.index]
    assays, tables = _with_common_spellings(assays, read_clinical(clinical_files, samples))

    about = portal.files.about if portal else {}
    return Study(
        expression=assays.pop(expression_role),
        regulators=assays,
        clinical=Clinical(own=tables[: len(own_files)], study=tables[len(own_files) :]),
        identifier=about.get("cancer_study_identifier", ""),
        title=about.get("name", ""),
        gene_list=_describe_gene_list(sources.gene_list, names) if sources.gene_list else None,
    )


def _own_clinical_files(
    sources: list[InputFile], names: GeneNames, id_column: str
) -> list[ClinicalFile]:
    files = [ClinicalFile(source.file_name, source.grid(), id_column) for source in sources]
    for file in files:
        check_is_clinical(file.grid, names)
    if id_column:
        check_id_column(files, id_column)
    return files


def _check_gene_column(name: str, assays: list[Assay]) -> None:
    if not any(matching_headings(name, assay.account.id_columns) for assay in assays):
        raise InputError(f"No matrix has a column {name!r} of genes. Check --gene-column.")


def _with_common_spellings(
    assays: dict[str, Assay], tables: list[ClinicalTable]
) -> tuple[dict[str, Assay], list[ClinicalTable]]:
    spelling = common_spellings(
        [
            *(assay.values.index for assay in assays.values()),
            *(labels for table in tables for labels in (table.ids, table.patients)),
        ]
    )

    def respelled(labels: Iterable[str]) -> list[str]:
        return [spelling.get(label, label) for label in labels]

    return {
        role: replace(
            assay,
            values=assay.values.set_axis(respelled(assay.values.index)),
            types=dict(zip(respelled(assay.types), assay.types.values(), strict=True)),
        )
        for role, assay in assays.items()
    }, [replace(x, ids=respelled(x.ids), patients=respelled(x.patients)) for x in tables]


def _describe_gene_list(source: InputFile, names: GeneNames) -> GeneListAccount:
    genes = read_gene_list(source, names)
    recognized = sum(map(names.is_approved, genes))
    return GeneListAccount(file=source.file_name, genes=len(genes), recognized=recognized)
