"""Where each input comes from: the real sites, a mirror, or files on this machine."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, SourceUnavailable
from ..formats.source import InputFile, local_source
from ..settings import BUILT_IN_GENE_SETS, is_local_study
from ..store.cache import Cache
from ..store.fingerprint import file_sha256, fingerprint
from . import tcga
from .archive import StudyFiles, is_inside, trim
from .download import fetch, is_cached
from .transfer import NotFound, Remote, stated_size

DEMO = "demo"
_PINNED = {
    "2026-08-05": (
        "b08d45b268b8c24ccb2513dbbbc7d4df9f6521c099b413f79eb31e06e0fa3bcc",
        "a0afba19dfb1f8fa996bc1bdcd61fd0c9bd4cf0d2bf2509d09ac86993c0e70a2",
    )
}
_MSIGDB = "https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2026.1.Hs"
MSIGDB_FILES = {
    "hallmark": ("h.all.v2026.1.Hs.symbols.gmt", "367eec875967c2cfbf664a1a065b7b8d"),
    "reactome": ("c2.cp.reactome.v2026.1.Hs.symbols.gmt", "1516b5d15611415d1996c92b7cb6d1cc"),
}
_LAST_RELEASE_WITH_OLD_GAF_NAME = "2026-05-19"
_STUDY_ID = re.compile(r"[a-z0-9]+(_[a-z0-9-]+)+")


@dataclass(frozen=True)
class Sites:
    """The cache and the sites. It travels with a job, as Dask workers lack our environment."""

    cache: Cache
    offline: bool = False
    datahub: str = "https://datahub.assets.cbioportal.org"
    go: str = ""
    hgnc: str = (
        "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt"
    )
    xena: str = "https://tcga.xenahubs.net"
    msigdb: str = ""

    @classmethod
    def from_environment(cls, offline: bool = False) -> "Sites":
        mirrors = {
            site: url.rstrip("/")
            for site in ("datahub", "go", "hgnc", "xena", "msigdb")
            if (url := os.environ.get(f"ANCUT_TCGA_{site.upper()}_URL"))
        }
        return cls(Cache.from_environment(), offline, **mirrors)

    def study(self, cohort: str, family: str) -> InputFile:
        if is_local_study(cohort):
            return _local_study(Path(cohort))
        remote = self._study_remote(cohort, family)
        try:
            return self._fetch(remote)
        except NotFound:
            hint = remote.mend if tcga.code_of(cohort) else tcga.suggestion(cohort)
            raise InputError(f"There is no study at {remote.shown_url}.\n{hint}") from None

    def download_bytes(self, cohort: str, family: str) -> int | None:
        """What fetching a study would download: 0 if it is local or cached, None if unknown."""
        if cohort.strip().lower() in ("", DEMO) or is_local_study(cohort):
            return 0
        remote = self._study_remote(cohort, family)
        if is_cached(remote, self.cache):
            return 0
        return None if self.offline else stated_size(remote)

    def gene_names(self, file: str) -> InputFile:
        if file:
            return local_source("gene names", file)
        mend = "Download it by hand, and pass it with --hgnc-file."
        return self._fetch(Remote("gene names", self.hgnc, mend, rb".*\bsymbol\b"))

    def gene_ontology(self, release: str, folder: str) -> tuple[InputFile, InputFile]:
        """The ontology and the human annotations, of one release."""
        if folder:
            ontology = _only_file("ontology", folder, "*.obo*")
            return ontology, _only_file("annotations", folder, "*.gaf*")
        base = self.go or f"https://release.geneontology.org/{release}"
        obo_sha, gaf_sha = ("", "") if self.go else _PINNED.get(release, ("", ""))
        old = not self.go and release <= _LAST_RELEASE_WITH_OLD_GAF_NAME
        gaf = "goa_human.gaf.gz" if old else "gaf/HUMAN-uniprot.gaf.gz"
        mend = "Download go-basic.obo and the human GAF by hand, and pass --go-folder."
        obo = Remote("ontology", f"{base}/ontology/go-basic.obo", mend, b"format-version", obo_sha)
        annotations = Remote("annotations", f"{base}/annotations/{gaf}", mend, b"!", gaf_sha)
        return self._fetch(obo), self._fetch(annotations)

    def gene_sets(self, collection: str) -> InputFile:
        """One of MSigDB's collections, or a GMT file."""
        if collection not in MSIGDB_FILES:
            if not Path(collection).exists():
                raise InputError(
                    f"There is no file {collection}. Gene sets are a GMT file, or one of "
                    f"{', '.join(BUILT_IN_GENE_SETS)}."
                )
            return local_source("gene sets", collection)
        file, md5 = MSIGDB_FILES[collection]
        url = f"{self.msigdb or _MSIGDB}/{file}"
        mend = "Download it by hand, and pass the file with --gene-sets."
        starts = rb"(HALLMARK|REACTOME)_"
        return self._fetch(Remote(collection, url, mend, starts, md5="" if self.msigdb else md5))

    def mirna(self, code: str) -> InputFile:
        url = f"{self.xena}/download/TCGA.{code}.sampleMap/miRNA_HiSeq_gene"
        mend = "Download the miRNA matrix by hand, and pass it with --regulator mirna=FILE."
        try:
            return self._fetch(Remote("mirna", f"{url}.gz", mend, rb".*TCGA"))
        except SourceUnavailable:  # Xena serves some data sets under the bare name
            with suppress(SourceUnavailable):
                return self._fetch(Remote("mirna", url, mend, rb".*TCGA"))
            raise

    def _study_remote(self, cohort: str, family: str) -> Remote:
        code = tcga.code_of(cohort)
        study = tcga.study_id(code, family) if code else cohort.strip().lower()
        mend = f"Download it by hand, and pass the file: ancut-tcga run {study}.tar.gz"
        return Remote("study", f"{self.datahub}/{study}.tar.gz", mend, keep=trim)

    def _fetch(self, remote: Remote) -> InputFile:
        return fetch(remote, self.cache, self.offline)


def check_cohort(cohort: str) -> None:
    """Refuse, without asking any site, what cannot be a cohort."""
    name = cohort.strip().lower()
    if not (
        name in ("", DEMO)
        or tcga.code_of(name)
        or _STUDY_ID.fullmatch(name)
        or is_local_study(cohort)
    ):
        raise InputError(
            f"Unknown cohort {cohort!r}: not a TCGA code, a study id, a study folder or an "
            f"archive.\n{tcga.suggestion(cohort)}"
        )


def _local_study(path: Path) -> InputFile:
    if path.is_file():
        return local_source("study", path)
    files = StudyFiles.scan(path, str(path))
    names = sorted(name for name in files.usable_members() if is_inside(path, name))
    digest = fingerprint(files.meta_files, {name: file_sha256(path / name) for name in names})
    return InputFile("study", digest, path, path.absolute().as_uri())


def _only_file(name: str, folder: str, pattern: str) -> InputFile:
    files = sorted(Path(folder).rglob(pattern))
    if len(files) != 1:
        raise InputError(f"{folder} must hold exactly one {pattern} file, and holds {len(files)}.")
    return local_source(name, files[0])
