"""The gene positions that each segment file needs. Its build is stated, never guessed."""

from dataclasses import dataclass

from ..errors import InputError
from ..formats.glimpse import glimpse
from ..formats.segment_columns import holds_segments
from ..formats.source import InputFile
from ..study.builds import BUILDS, builds_named_in
from ..study.study import long_forms
from .sites import Sites


@dataclass(frozen=True)
class Positions:
    source: InputFile
    build: str  # empty if the positions are the user's own, and nothing states it


def fetch_positions(
    regulators: dict[str, list[InputFile]], genome: str, own: InputFile | None, sites: Sites
) -> dict[str, Positions]:
    """For those of the user's regulators that are segments."""
    glimpses = {name: glimpse(files[0]) for name, files in regulators.items() if files}
    segments = {
        name: regulators[name][0]
        for name, table in glimpses.items()
        if "segments" in long_forms(name) and holds_segments(table)
    }
    # A file that is no table at all gets its reader's message.
    if own and regulators and not segments and all(table.header for table in glimpses.values()):
        raise InputError(
            "--gene-positions places genes on segments, and no regulator is a segment file. "
            "Pass one with --regulator cna=FILE."
        )
    positions = {}
    for name, file in segments.items():
        build = _build_in_name(file, required=not own) if genome == "auto" else genome
        positions[name] = Positions(own or sites.gene_positions(build), build)
    return positions


def _build_in_name(file: InputFile, required: bool) -> str:
    named = builds_named_in(file.file_name)
    if len(named) == 1 and named[0] in BUILDS:
        return named[0]
    if not required:
        return ""
    says = f"its name mentions {' and '.join(named)}" if named else "its name does not say"
    raise InputError(
        f"{file.label} holds segments, whose genome build must be known, and {says}. "
        "Pass --genome GRCh37 or --genome GRCh38; for any other build, pass --gene-positions FILE."
    )
