"""How the inputs were read, in plain sentences."""

from collections.abc import Iterator

import pandas as pd

from ..cohort.survival import SAMPLED_TOO_LATE
from ..record.reading import CohortCounts, Reading
from ..settings import Settings
from .words import counted


def reading_lines(
    reading: Reading | None, counts: CohortCounts, samples: pd.DataFrame, settings: Settings
) -> Iterator[str]:
    """A short account of each input. `reading` is None for a result of format 1."""
    yield f"{counts.samples_used} of {counts.samples_named} samples can be used."


def reading_cautions(
    reading: Reading | None, counts: CohortCounts, samples: pd.DataFrame, settings: Settings
) -> Iterator[str]:
    if (late := counts.samples_left_out.get(SAMPLED_TOO_LATE, 0)) > counts.samples_used / 10:
        yield (
            f"{late} samples were taken at or after the end of follow-up, and are left out. "
            "Check the endpoint and the unit of time."
        )
    if dates := counts.inputs["expression"].get("dates_dropped"):
        yield f"Dropped {counted(dates, 'gene')} whose symbol a spreadsheet had turned into a date."
    for reason, count in counts.samples_left_out.items():
        if reason.startswith("twice"):
            yield f"Left out {counted(count, 'sample')} found {reason}."
