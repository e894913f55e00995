"""The files that name genes and their functions, for a cohort or for a saved result."""

from ..formats.source import InputFile
from ..settings import Settings, is_local_study
from . import demo
from .sites import DEMO, Sites


def is_demo(settings: Settings) -> bool:
    return settings.cohort.lower() == DEMO and not is_local_study(settings.cohort)


def fetch_gene_names(settings: Settings, sites: Sites) -> InputFile:
    bundled = str(demo.GENE_NAMES) if is_demo(settings) else ""
    return sites.gene_names(settings.hgnc_file or bundled)


def fetch_gene_ontology(settings: Settings, sites: Sites) -> tuple[InputFile, InputFile]:
    bundled = str(demo.DATA) if is_demo(settings) else ""
    return sites.gene_ontology(settings.go_release, settings.go_folder or bundled)
