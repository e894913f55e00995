"""All that `score` finds, and its files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel, field_serializer

from ..formats.source import Provenance
from ..settings import Settings
from ..sources.score_settings import SCORE_SETTINGS
from .derived import DerivedManifest, Origin
from .reading import CohortCounts, Reading
from .tsv import write_tsv

VALIDATION_COLUMNS = [
    *("cluster", "name", "size", "genes", "fidelity", "original_r", "mean_r", "random_r", "z"),
    *("verdict", "expected", "hazard_ratio", "low", "high", "p", "fdr", "patients", "events"),
]


class Tested(BaseModel):
    """Who entered the two tests."""

    in_result: int  # patients who were in the original result
    renamed: int  # of those, the ones that only their expression gave away
    namesakes: int  # others, who only share an ID with someone there
    by_id_alone: bool  # the genes were too few to be sure of recognizing renamed patients
    preservation: int
    preservation_is_independent: bool
    on_a_panel: bool  # the random genes were mostly clustered ones
    survival: int  # new patients with follow-up
    events: int
    no_survival: str  # why the cohort has none, if that needs saying


class ScoreManifest(DerivedManifest):
    kind: Literal["score"] = "score"
    result: Origin
    cohort: str
    simulated: bool
    settings: Settings  # those that the cohort was read with
    inputs: list[Provenance]
    reading: Reading
    counts: CohortCounts
    not_regressed_out: list[str]  # the result's columns that this cohort lacks
    tested: Tested

    @field_serializer("settings")
    def _those_that_apply(self, settings: Settings) -> dict[str, Any]:
        return settings.model_dump(include={*SCORE_SETTINGS, "transform", "seed"})


@dataclass(frozen=True)
class ScoreRecord:
    manifest: ScoreManifest
    scores: pd.DataFrame
    validation: pd.DataFrame
    samples: pd.DataFrame  # a result's columns, then same_as, found_by, time, event and entry

    @property
    def survival(self) -> pd.DataFrame:
        """By sample of the survival test: its time, event, entry and scores."""
        tested = self.samples.dropna(subset="time")[["sample", "time", "event", "entry"]]
        return tested.merge(self.scores, on="sample").set_index("sample")

    def write_tables(self, folder: Path) -> None:
        for name in ("scores", "validation", "samples"):
            write_tsv(getattr(self, name), folder / f"{name}.tsv")
