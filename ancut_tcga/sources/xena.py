"""UCSC Xena's files: miRNA on two platforms, and gene positions in two builds."""

from collections.abc import Callable

from ..errors import SourceUnavailable
from ..formats.source import InputFile
from .transfer import NotFound, Remote

TCGA_HUB = "https://tcga.xenahubs.net"
_PROBE_MAPS = {
    "GRCh37": (TCGA_HUB, "probeMap/hugo_gencode_good_hg19_V24lift37_probemap"),
    "GRCh38": ("https://gdc.xenahubs.net", "gencode.v36.annotation.gtf.gene.probemap"),
}
_MIRNA_PLATFORMS = {"mirna": "miRNA_HiSeq_gene", "mirna (GA)": "miRNA_GA_gene"}  # the newer first


def probe_map(hub: str, build: str) -> Remote:
    """A mirror stands in for both hubs. Each file is of one GENCODE release, so it is pinned."""
    own_hub, file = _PROBE_MAPS[build]
    url = f"{own_hub if hub == TCGA_HUB else hub}/download/{file}"
    mend = "Download it by hand, and pass it with --gene-positions."
    return Remote("gene positions", url, mend, rb"#?id\t", pinned=True)


def fetch_mirna(
    hub: str, code: str, fetch: Callable[[Remote], InputFile], is_cached: Callable[[Remote], bool]
) -> list[InputFile]:
    """A file for each platform that the cohort has."""
    mend = "Download the miRNA matrix by hand, and pass it with --regulator mirna=FILE."
    folder = f"{hub}/download/TCGA.{code}.sampleMap"
    # Xena serves some data sets under the bare name.
    platforms = {
        name: [Remote(name, f"{folder}/{file}{end}", mend, rb".*TCGA") for end in (".gz", "")]
        for name, file in _MIRNA_PLATFORMS.items()
    }
    found = {
        name: fetch(cached[0])
        for name, spellings in platforms.items()
        if (cached := list(filter(is_cached, spellings)))
    }
    out_of_reach = any(file.status in ("not checked", "unreachable") for file in found.values())
    absent = []
    for name in [] if out_of_reach else [x for x in platforms if x not in found]:
        try:
            found[name] = _either(platforms[name], fetch)
        except NotFound as error:
            absent.append(error)
    if not found:
        raise absent[0]
    return [found[name] for name in platforms if name in found]


def _either(spellings: list[Remote], fetch: Callable[[Remote], InputFile]) -> InputFile:
    """NotFound only if the site denies having each: a fault must not change the platform."""
    errors = []
    for remote in spellings:
        try:
            return fetch(remote)
        except SourceUnavailable as error:
            errors.append(error)
    raise min(errors, key=lambda error: isinstance(error, NotFound))
