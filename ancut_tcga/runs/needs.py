"""What a batch will need: downloads, and memory."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import psutil

from .. import limits
from ..errors import InputError
from ..formats.gene_list import read_gene_list
from ..formats.source import local_source
from ..settings import Settings
from ..sources import tcga
from ..sources.sites import Sites
from ..sources.study import read_gene_names

# The peak of the largest TCGA cohort at default settings, with room to spare.
GB_PER_COHORT = 2.5
GB_PER_MILLION_GENE_PAIRS = 0.06
GB_PER_THOUSAND_GENES = 0.04  # five copies of their values in a thousand patients
_GENES_IN_A_STUDY = 20_500
_REQUESTS_AT_ONCE = 8


def describe_downloads(each: Iterable[Settings], sites: Sites) -> str:
    """A sentence on the studies that are not in the cache yet; empty if there is none."""
    if sites.offline:
        return ""
    studies = {_study_of(settings): (settings.cohort, settings.family) for settings in each}
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as threads:
        sizes = list(threads.map(lambda study: sites.download_bytes(*study), studies.values()))
    known, unknown = [size for size in sizes if size], sizes.count(None)
    parts = [f"{_amount(sum(known))} for {_studies(len(known))}"] if known else []
    if unknown:
        parts.append(f"{_studies(unknown)} of unknown size")
    return f"To download: {', and '.join(parts)}." if parts else ""


def _study_of(settings: Settings) -> str:
    """COAD and READ share one."""
    code = tcga.code_of(settings.cohort)
    return tcga.study_id(code, settings.family) if code else settings.cohort


def _amount(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def _studies(count: int) -> str:
    return "1 study" if count == 1 else f"{count} studies"


def workers_within(memory_gb: float, settings: Settings, sites: Sites) -> int:
    """How many cohorts fit at once; a budget of 0 stands for the memory that is free now."""
    from joblib import cpu_count

    needed = gb_per_cohort(settings, sites)
    if 0 < memory_gb < needed:
        raise InputError(f"--memory must be at least {needed:.1f} GB, what one cohort may need.")
    budget = memory_gb or psutil.virtual_memory().available / 1e9
    return max(1, min(cpu_count(), int(budget / needed)))


def gb_per_cohort(settings: Settings, sites: Sites) -> float:
    genes = _genes_to_cluster(settings, sites)
    paired = min(genes, limits.LANDMARKS if settings.resolved().scales else limits.GENES_IN_PAIRS)
    return (
        GB_PER_COHORT
        + GB_PER_THOUSAND_GENES * max(0, genes / 1e3 - 1)
        + GB_PER_MILLION_GENE_PAIRS * max(0, paired**2 / 1e6 - 1)
    )


def _genes_to_cluster(settings: Settings, sites: Sites) -> int:
    if settings.gene_list:
        listed = local_source("gene list", settings.gene_list)
        names = read_gene_names(sites.gene_names(settings.hgnc_file), sites.cache)
        return len(read_gene_list(listed, names))
    return _GENES_IN_A_STUDY if settings.takes_every_gene else settings.top_genes
