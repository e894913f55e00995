"""Where each input comes from: the real sites, a mirror, or files on this machine."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

from ..errors import ExpectedError, InputError, SourceUnavailable
from ..formats.misplaced import check_place
from ..formats.source import InputFile, local_source
from ..settings import BUILT_IN_GENE_SETS, is_local_study
from ..store.cache import Cache
from ..store.fingerprint import file_sha256, fingerprint
from . import tcga, xena
from .archive import StudyFiles, is_inside, trim
from .cbioportal import ON_REQUEST
from .download import fetch, is_cached
from .parsed import cached_study_files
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
    xena: str = xena.TCGA_HUB
    msigdb: str = ""

    @classmethod
    def from_environment(cls, offline: bool = False) -> "Sites":
        mirrors = {
            site: url.rstrip("/")
            for site in ("datahub", "go", "hgnc", "xena", "msigdb")
            if (url := os.environ.get(f"ANCUT_TCGA_{site.upper()}_URL"))
        }
        return cls(Cache.from_environment(), offline, **mirrors)

    def study(self, cohort: str, family: str, regulators: Collection[str] = ()) -> InputFile:
        """`regulators` are those to be read from it, as some files are kept only on request."""
        requested = tuple(role for role in ON_REQUEST if role in regulators)
        if is_local_study(cohort):
            return _local_study(Path(cohort), requested)
        copies = self._study_copies(cohort, family)
        enough = [remote for kept, remote in copies.items() if set(kept) >= set(requested)]
        try:
            if cached := next(filter(self._is_cached, enough), None):
                return self._fetch(cached)
            if self._is_cached(copies[()]):
                plain = self._fetch(copies[()])
                files = cached_study_files(self.cache, plain)
                if files.usable_members(requested) == files.usable_members():
                    return plain
            return self._fetch(copies[requested])
        except NotFound as error:
            raise _no_study(cohort, copies[()], error.status) from None

    def download_bytes(self, cohort: str, family: str) -> int | None:
        """What fetching a study would download: 0 if it is local or cached, None if unknown."""
        if cohort.strip().lower() in ("", DEMO) or is_local_study(cohort):
            return 0
        copies = self._study_copies(cohort, family)
        if any(map(self._is_cached, copies.values())):
            return 0
        return None if self.offline else stated_size(copies[()])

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
            check_place(source := local_source("gene sets", collection), "gene sets")
            return source
        file, md5 = MSIGDB_FILES[collection]
        url = f"{self.msigdb or _MSIGDB}/{file}"
        mend = "Download it by hand, and pass the file with --gene-sets."
        starts = rb"(HALLMARK|REACTOME)_"
        return self._fetch(Remote(collection, url, mend, starts, md5="" if self.msigdb else md5))

    def mirna(self, code: str) -> list[InputFile]:
        """A file for each platform."""
        return xena.fetch_mirna(self.xena, code, self._fetch, self._is_cached)

    def gene_positions(self, build: str) -> InputFile:
        return self._fetch(xena.probe_map(self.xena, build))

    def _study_copies(self, cohort: str, family: str) -> dict[tuple[str, ...], Remote]:
        """The ways to cache one archive, by what each keeps on request; the smallest first."""
        code = tcga.code_of(cohort)
        study = tcga.study_id(code, family) if code else cohort.strip().lower()
        url = f"{self.datahub}/{study}.tar.gz"
        mend = f"Download it by hand, and pass the file: ancut-tcga run {study}.tar.gz"
        return {
            kept: Remote("study", url, mend, keep=partial(trim, requested=kept), extras=kept)
            for count in range(len(ON_REQUEST) + 1)
            for kept in combinations(ON_REQUEST, count)
        }

    def _is_cached(self, remote: Remote) -> bool:
        return is_cached(remote, self.cache)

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


def _no_study(cohort: str, remote: Remote, status: int) -> ExpectedError:
    """The site may answer 403 for a study that it lacks, but it does have TCGA's."""
    is_known = tcga.code_of(cohort) or tcga.codes_in(cohort.strip().lower())
    if is_known and status == 403:
        return SourceUnavailable(
            f"The site refused to send {remote.shown_url} (HTTP 403). A proxy or a firewall may "
            f"be in the way.\n{remote.mend}"
        )
    refusal = ", or the site refuses to send it" if status == 403 else ""
    hint = remote.mend if is_known else tcga.suggestion(cohort)
    return InputError(f"There is no study at {remote.shown_url}{refusal} (HTTP {status}).\n{hint}")


def _local_study(path: Path, requested: Collection[str]) -> InputFile:
    if path.is_file():
        check_place(source := local_source("study", path))
        return source
    files = StudyFiles.scan(path, str(path))
    names = sorted(name for name in files.usable_members(requested) if is_inside(path, name))
    digest = fingerprint(files.meta_files, {name: file_sha256(path / name) for name in names})
    return InputFile("study", digest, path, path.absolute().as_uri())


def _only_file(name: str, folder: str, pattern: str) -> InputFile:
    files = sorted(Path(folder).rglob(pattern))
    if len(files) != 1:
        raise InputError(f"{folder} must hold exactly one {pattern} file, and holds {len(files)}.")
    return local_source(name, files[0])
