"""The inputs of `score`: which settings read them, and which of those a saved result decides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..formats.source import InputFile, Provenance
from ..settings import Settings
from . import demo
from .in_memory import InMemory
from .inputs import RunInputs, fetch_sources
from .references import is_demo
from .score_settings import LAYOUT_SETTINGS, SCORE_SETTINGS
from .sites import Sites


@dataclass(frozen=True)
class OtherInputs:
    settings: Settings  # resolved, and without columns to regress out
    sources: RunInputs
    regress_out: list[str]
    regress_out_is_named: bool  # by the user, and not taken over from the result

    def used(self) -> list[InputFile]:
        unread = self.sources.ontology, self.sources.annotations
        return [source for source in self.sources.all() if source not in unread]


def fetch_other_inputs(
    given: Mapping[str, Any], saved: Settings, saved_inputs: Sequence[Provenance], sites: Sites
) -> OtherInputs:
    """`given` holds any of `SCORE_SETTINGS`, with data as `analyze` takes them."""
    if unknown := [name for name in given if name not in SCORE_SETTINGS]:
        raise InputError(
            f"Scoring has no setting {unknown[0]!r}. It takes {', '.join(SCORE_SETTINGS)}."
        )
    changes, objects = _from_result(saved, given) | dict(given), InMemory()
    settings = objects.settings(changes.pop("cohort", ""), changes)
    sources = fetch_sources(settings, sites, objects)
    matrix = sources.expression or sources.study
    if matrix and any(matrix.sha256 == source.sha256 for source in saved_inputs):
        layout = {name: getattr(saved, name) for name in LAYOUT_SETTINGS if name not in given}
        settings = settings.model_copy(update=layout)
    columns = [name for name in settings.regress_out if name.strip().lower() != "none"]
    unadjusted = settings.model_copy(update={"regress_out": []})
    return OtherInputs(unadjusted, sources, columns, "regress_out" in given)


def _from_result(saved: Settings, given: Mapping[str, Any]) -> dict[str, Any]:
    hgnc_file = saved.hgnc_file if Path(saved.hgnc_file).is_file() else ""
    if is_demo(saved) and not given.get("cohort"):
        hgnc_file = hgnc_file or str(demo.GENE_NAMES)
    return {
        **saved.model_dump(include={"transform", "endpoint", "regress_out", "seed"}),
        "hgnc_file": hgnc_file,
        "regulators": ["none"],
        # Neither screen leaves out patients for their survival. Each reads its own profile.
        "screen": "none" if saved.wants_z_scores else "variance",
        # No GO is read. Naming the bundled excerpt spares its download.
        "go_folder": str(demo.DATA),
    }
