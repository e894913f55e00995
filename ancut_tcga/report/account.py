"""The account of the inputs that every run gives, and that `check` stops at."""

from dataclasses import dataclass

import pandas as pd

from ..cohort.pairing import PairingAccount
from ..record.reading import CohortCounts, Reading
from ..record.record import Record
from ..settings import Settings
from .measured import pairing_cautions, pairing_line, scale_line
from .reading import reading_cautions, reading_lines


@dataclass(frozen=True)
class Account:
    reading: Reading | None  # None for a result of format 1
    pairing: PairingAccount | None
    counts: CohortCounts
    samples: pd.DataFrame
    settings: Settings

    @classmethod
    def of(cls, record: Record) -> "Account":
        m = record.manifest
        return cls(m.reading, m.pairing, m.counts, record.tables["samples"], m.settings)

    def lines(self) -> list[str]:
        lines = list(reading_lines(self.reading, self.counts, self.samples, self.settings))
        if self.reading:
            lines.append(scale_line(self.reading.depth))
            if any(assay.kind == "copy number" for assay in self.reading.assays.values()):
                lines.append(pairing_line(self.pairing))
        return lines

    def cautions(self) -> list[str]:
        about_reading = reading_cautions(self.reading, self.counts, self.samples, self.settings)
        return [*pairing_cautions(self.pairing), *about_reading]
