"""Clinical tables, by sample or by patient, in the spellings that TCGA's distributors use."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from .cells import numbers, simplified
from .sample_ids import identify

_SPELLINGS = {
    "AGE": ("DIAGNOSISAGE", "AGEATINITIALPATHOLOGICDIAGNOSIS", "AGEATINDEXDEMOGRAPHIC"),
    "SEX": ("GENDER", "GENDERDEMOGRAPHIC"),
    "RACE": ("RACECATEGORY", "RACEDEMOGRAPHIC"),
    "STAGE": (
        *("AJCCPATHOLOGICTUMORSTAGE", "NEOPLASMDISEASESTAGEAMERICANJOINTCOMMITTEEONCANCERCODE"),
        *("PATHOLOGICSTAGE", "PATHSTAGE", "AJCCPATHOLOGICSTAGE", "CLINICALSTAGE"),
    ),
    "PURITY": ("ABSOLUTEPURITY", "TUMORPURITY"),
}


@dataclass(frozen=True)
class ClinicalTable:
    cells: pd.DataFrame  # text, NaN where missing; indexed by row number; headings may repeat
    ids: list[str]  # each row's sample or patient, as spelled
    patients: list[str]  # each row's patient; empty where the table does not say
    by_patient: bool
    semicolons: bool
    label: str = field(compare=False)

    def columns(self, name: str) -> list[pd.Series]:
        matching = [simplified(heading) == simplified(name) for heading in self.cells.columns]
        return [column for _, column in self.cells.loc[:, matching].items()]

    def place(self, column: pd.Series, position: int) -> str:
        return f"{self.label}, row {column.index[position]}, column {column.name}"

    def numbers(self, column: pd.Series) -> pd.Series:
        cells = pa.array(column, pa.string())
        values = numbers(cells, self.semicolons, lambda at: self.place(column, at))
        return pd.Series(values, column.index)


Parser = Callable[[ClinicalTable, pd.Series], pd.Series]


def as_text(_: ClinicalTable, column: pd.Series) -> pd.Series:
    return column.str.upper()


@dataclass(frozen=True)
class Clinical:
    own: list[ClinicalTable]  # the user's, which override the study's column by column
    study: list[ClinicalTable]

    @property
    def tables(self) -> list[ClinicalTable]:
        return self.own + self.study

    @property
    def labels(self) -> str:
        return " and ".join(table.label for table in self.tables)

    def covers(self, samples: pd.DataFrame) -> pd.Series:
        keys = {identify(label).key for table in self.tables for label in table.ids}
        return samples.patient_key.isin(keys) | samples.index.isin(keys)

    def find(self, *names: str) -> str | None:
        """The first of these columns that has any value, else the first that exists."""
        spellings = [x for name in names for x in (name, *_SPELLINGS.get(simplified(name), ()))]
        found = [c for table in self.tables for name in spellings for c in table.columns(name)]
        return next((str(c.name) for c in sorted(found, key=lambda c: c.isna().all())), None)

    def require(self, name: str) -> str:
        if not self.tables:
            raise InputError(f"The column {name!r} needs a clinical table. Pass --clinical.")
        if (found := self.find(name)) is None:
            headings = {h.upper(): h for table in self.tables for h in table.cells.columns}
            near = difflib.get_close_matches(name.upper(), headings, 1)
            hint = f" Did you mean {headings[near[0]]}?" if near else ""
            raise InputError(f"There is no column {name!r} in {self.labels}.{hint}")
        return found

    def lookup(
        self, name: str, samples: pd.DataFrame, parse: Parser = as_text, per_patient: bool = False
    ) -> pd.Series:
        """A column's value for each of `samples` (indexed by key, with a `patient_key`).

        Rows may repeat, but not disagree. With `per_patient`, a patient's samples must agree too.
        """
        found: dict[str, object] = {}
        seen: dict[str, tuple[object, str, str]] = {}
        patient_of = samples.patient_key.to_dict()
        samples_of = samples.groupby("patient_key").groups
        for table in [table for table in self.own if table.columns(name)] or self.study:
            keys = [identify(label).key for label in table.ids]
            for column in table.columns(name):
                values = parse(table, column).tolist()
                for at in np.flatnonzero(pd.notna(values)).tolist():
                    own = [keys[at]] if keys[at] in patient_of and not table.by_patient else []
                    for sample in own or samples_of.get(keys[at], []):
                        owner = patient_of[sample] if per_patient else sample
                        here = (values[at], column.iloc[at], table.place(column, at))
                        if (other := seen.setdefault(owner, here))[0] != values[at]:
                            raise InputError(
                                f"Conflicting clinical rows for {table.ids[at]}: {other[1]!r} "
                                f"({other[2]}) and {here[1]!r} ({here[2]}). Keep one."
                            )
                        found[sample] = values[at]
        return pd.Series(found, samples.index, dtype=object)
