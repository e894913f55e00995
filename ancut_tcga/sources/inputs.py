"""The files that one analysis reads, each fetched and checksummed."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..formats.misplaced import check_place
from ..formats.source import InputFile
from ..settings import GO_COLLECTIONS, Settings
from ..store.fingerprint import code_version, fingerprint
from ..store.stages import Stages
from ..study.study import long_forms
from . import demo, tcga
from .in_memory import InMemory
from .parsed import cached_study_files
from .positions import Positions, fetch_positions
from .references import fetch_gene_names, fetch_gene_ontology, is_demo
from .sites import Sites, check_cohort


@dataclass(frozen=True)
class RunInputs:
    study: InputFile | None
    expression: InputFile | None
    regulators: dict[str, list[InputFile]]  # no source: it is in the study
    clinical: list[InputFile]
    gene_list: InputFile | None
    gene_names: InputFile
    ontology: InputFile
    annotations: InputFile
    gene_sets: dict[str, InputFile]  # the collections that are not part of GO
    positions: dict[str, Positions] = field(default_factory=dict)  # by regulator of segments

    def all(self) -> list[InputFile]:
        regulators = [source for sources in self.regulators.values() for source in sources]
        given = [self.study, self.expression, *regulators, *self.clinical, self.gene_list]
        references = [self.gene_names, self.ontology, self.annotations, *self.gene_sets.values()]
        positions = dict.fromkeys(each.source for each in self.positions.values())
        return [*filter(None, given), *references, *positions]


def cohort_name(settings: Settings) -> str:
    """A short name for folders and headings."""
    if code := tcga.code_of(settings.cohort):
        return code if settings.family == "firehose" else f"{code}_{settings.family}"
    stem = Path(settings.cohort or settings.expression).resolve().name.split(".")[0]
    return re.sub(r"[^\w-]+", "_", stem)[:80].strip("_-") or "cohort"


def run_key(settings: Settings, sources: RunInputs) -> str:
    """Equal for two runs exactly when their inputs, settings and code are."""
    return fingerprint(settings.model_dump(), sources, code_version())


def download(
    settings: Settings, sites: Sites, run: Stages, objects: InMemory | None = None
) -> RunInputs:
    return run.always(
        "Download the sources", fetch_sources, settings=settings, sites=sites, objects=objects
    )


def fetch_sources(settings: Settings, sites: Sites, objects: InMemory | None = None) -> RunInputs:
    """Files of the user's own come first, so that a mistyped path costs no download."""
    if not settings.cohort and not settings.expression:
        raise InputError("Name a cohort, such as SKCM, or pass --expression FILE.")
    check_cohort(settings.cohort)
    own = (objects or InMemory()).source
    expression = own("expression", settings.expression) if settings.expression else None
    gene_list = own("gene list", settings.gene_list) if settings.gene_list else None
    clinical = [own("clinical", file) for file in settings.clinical]
    files = settings.regulator_files
    regulators = {name: [own(name, files[name])] if files[name] else [] for name in files}
    if not settings.cohort and not all(files.values()):
        name = next(name for name in files if not files[name])
        raise InputError(
            f"Without a cohort, each regulator needs a file: --regulator {name}=FILE. "
            "If you have only expression, pass --regulator none."
        )
    if not settings.cohort and settings.needs_survival and not clinical:
        raise InputError("The Cox screen needs --clinical FILE. Or use --screen variance.")
    placing = own("gene positions", settings.gene_positions) if settings.gene_positions else None
    for source in filter(None, [expression, gene_list, *clinical, placing]):
        check_place(source)
    for name, sources in regulators.items():
        for source in sources:
            check_place(source, *long_forms(name))

    positions = fetch_positions(regulators, settings.genome, placing, sites)
    gene_sets = {x: sites.gene_sets(x) for x in settings.gene_sets if x not in GO_COLLECTIONS}
    cohort = str(demo.cached_archive(sites.cache)) if is_demo(settings) else settings.cohort
    from_study = [name for name in files if not files[name]]
    study = sites.study(cohort, settings.family, from_study) if cohort else None
    if study and "mirna" in from_study:
        regulators["mirna"] = _fetch_mirna(cohort, study, sites)
    gene_names, ontology = fetch_gene_names(settings, sites), fetch_gene_ontology(settings, sites)
    return RunInputs(
        study,
        expression,
        regulators,
        clinical,
        gene_list,
        gene_names,
        *ontology,
        gene_sets,
        positions,
    )


def _fetch_mirna(cohort: str, study: InputFile, sites: Sites) -> list[InputFile]:
    identifier = cached_study_files(sites.cache, study).about.get("cancer_study_identifier", "")
    code = tcga.code_of(cohort)
    if not (codes := [code] if code else tcga.codes_in(identifier)):
        raise InputError("Xena has miRNA for TCGA cohorts only. Pass --regulator mirna=FILE.")
    return [file for code in codes for file in sites.mirna(code)]
