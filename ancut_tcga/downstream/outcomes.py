"""What `Result.validate` and `Result.compare` return."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..record.comparison import CompareManifest, ComparisonRecord, write_comparison_tables
from ..record.derived import Origin, derived_folder
from ..record.scoring import ScoreRecord
from ..report.changes import comparison_lines
from ..report.score_findings import score_lines


@dataclass(frozen=True, repr=False, eq=False)
class Validation:
    """A result's clusters, tested in other patients. docs/other-patients.md explains the tables."""

    record: ScoreRecord

    @property
    def table(self) -> pd.DataFrame:
        """One row per cluster, as in validation.tsv."""
        return self.record.validation

    @property
    def scores(self) -> pd.DataFrame:
        """Samples x clusters."""
        return self.record.scores.set_index("sample")

    @property
    def samples(self) -> pd.DataFrame:
        """Every sample: whether it was scored, whether it was in the result, and its survival."""
        return self.record.samples

    def __repr__(self) -> str:
        return self.summary()

    def summary(self) -> str:
        """The findings, warnings first, in a few plain sentences."""
        return "\n".join(score_lines(self.record))

    def save(self, folder: str | Path, overwrite: bool = False) -> Path:
        """Write the tables and the report, whole or not at all, and return the folder."""
        from ..report.score_page import write_score_report

        manifest = self.record.manifest
        with derived_folder(Path(folder), manifest, overwrite, manifest.inputs) as draft:
            self.record.write_tables(draft)
            write_score_report(self.record, draft)
        return Path(folder)


class Comparison(ComparisonRecord):
    """Two results, A and B, side by side. docs/compare-and-export.md explains the tables."""

    def __repr__(self) -> str:
        return self.summary()

    def summary(self) -> str:
        """Which clusters match, and what changed from A to B."""
        return "\n".join(comparison_lines(self))

    def save(self, folder: str | Path, overwrite: bool = False) -> Path:
        """Write the tables and a page, whole or not at all, and return the folder."""
        from ..report.compare_page import write_compare_report

        manifest = CompareManifest(a=Origin.of(self.a.manifest), b=Origin.of(self.b.manifest))
        with derived_folder(Path(folder), manifest, overwrite) as draft:
            write_comparison_tables(self, draft)
            write_compare_report(self, draft)
        return Path(folder)
