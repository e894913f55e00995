"""One assay, from the study or from files, by way of the cache."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import IO

import pandas as pd

from ..errors import InputError
from ..formats.calls import with_calls_recognized
from ..formats.gene_positions import read_gene_positions
from ..formats.glimpse import glimpse
from ..formats.grid import Grid
from ..formats.layout import Hints
from ..formats.maf import Batch, grid_batch, holds_mutations, stream_batches
from ..formats.matrix import read_assay
from ..formats.mutations import read_mutations
from ..formats.segments import read_segments
from ..formats.source import InputFile
from ..formats.streams import unpacked
from ..store.cache import Cache
from ..study.accounts import Kind
from ..study.gene_names import GeneNames
from ..study.sample_ids import identify
from ..study.sample_types import NORMAL
from ..study.study import Assay, long_forms
from .cbioportal import Profile
from .parsed import cached_assay, cached_table
from .portal import Portal
from .positions import Positions

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AssayReader:
    role: str
    kind: Kind
    names: GeneNames
    names_source: InputFile
    hints: Hints
    cache: Cache
    cohort: list[str]  # the samples that have expression, which choose between platforms

    def from_study(self, portal: Portal) -> Assay:
        profiles = portal.platforms(self.role)
        return self._widest([partial(self._from_profile, portal, x) for x in profiles])

    def from_files(self, files: list[InputFile]) -> Assay:
        """Files of one name are of one platform: the cohorts that a study joins."""
        names = dict.fromkeys(file.name for file in files)
        platforms = [[file for file in files if file.name == name] for name in names]
        return self._widest([partial(self._from_platform, x) for x in platforms])

    def from_segments(self, file: InputFile, positions: Positions) -> Assay:
        def place_genes() -> pd.DataFrame:
            return read_gene_positions(positions.source.grid(), self.names, positions.build)

        def parse() -> Assay:
            key = positions, self.names_source
            genes = cached_table(self.cache, "gene positions", key, place_genes)
            return read_segments(file.grid(), genes, positions.build)

        assay = self._cached((file, positions), parse, file.file_name)
        assert assay.account.segments
        assay.account.segments.positions = positions.source.file_name
        return assay

    @property
    def _may_be_maf(self) -> bool:
        return self.kind != "expression" and "mutations" in long_forms(self.role)

    def _from_profile(self, portal: Portal, profile: Profile) -> Assay:
        def parse() -> Assay:
            if self.role == "mutations":
                read = partial(read_mutations, names=self.names, label=portal.label_of(profile))
                return portal.mutations(profile, read)
            return self._matrix(portal.grid(profile, portal.contents), self.hints)

        assay = self._cached((portal.source, profile, self.hints), parse, profile.file_name)
        return replace(assay, profile=profile.stable_id)

    def _from_platform(self, files: list[InputFile]) -> Assay:
        hints = self.hints
        if files[0].in_memory and hints.orientation == "auto":
            hints = replace(hints, orientation="genes-in-columns")

        def parse() -> Assay:
            if self._may_be_maf and holds_mutations(glimpse(files[0]).header):
                return read_mutations(_batches(files[0]), self.names, files[0].label)
            first, *rest = (self._matrix(file.grid(), hints) for file in files)
            values = pd.concat([assay.values for assay in (first, *rest)])
            account = first.account.model_copy(update={"samples": len(values)})
            return replace(first, values=values, account=account)

        return self._cached((files, hints), parse, files[0].file_name)

    def _matrix(self, grid: Grid, hints: Hints) -> Assay:
        assay = read_assay(grid, self.names, self.kind, hints)
        return assay if self.kind == "expression" else with_calls_recognized(assay, self.role)

    def _cached(self, inputs: object, parse: Callable[[], Assay], name: str) -> Assay:
        key = (inputs, self.role, self.names_source)
        assay = cached_assay(self.cache, self.role, key, parse)
        # The cache goes by content, so the name that it holds may be another file's.
        return replace(assay, account=assay.account.model_copy(update={"file": name}))

    def _widest(self, platforms: list[Callable[[], Assay]]) -> Assay:
        """The one with the most of the cohort's tumours, or else the first.

        Platforms are never mixed, as their differences would pass for biology.
        """
        assays, errors = [], []
        for read in platforms:
            try:
                assays.append(read())
            except InputError as error:
                errors.append(error)
        if not assays:
            raise errors[0]
        for unreadable in errors:
            log.warning("One %s platform is passed over: %s", self.role, unreadable)
        if len(assays) == 1:
            return assays[0]
        covered = {x.account.file: _patients_in_both(x.values.index, self.cohort) for x in assays}
        best = max(assays, key=lambda assay: covered[assay.account.file])
        return replace(best, account=best.account.model_copy(update={"platforms": covered}))


def _batches(file: InputFile) -> Iterator[Batch]:
    if file.in_memory:
        yield grid_batch(file.in_memory, sequenced=[])
        return

    def read_anew(read: Callable[[IO[bytes]], None]) -> None:
        with unpacked(file.path, file.label) as stream:
            read(stream)

    with unpacked(file.path, file.label) as stream:
        yield from stream_batches(stream, file.label, read_anew)


def _patients_in_both(samples: Iterable[str], cohort: list[str]) -> int:
    """The cohort may name a patient for their tumour."""
    keys = {identify(label).key for label in cohort}
    tumours = (identity for identity in map(identify, samples) if identity.type != NORMAL)
    return len({x.patient or x.key for x in tumours if x.key in keys or x.patient in keys})
