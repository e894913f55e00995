"""Clinical tables, by sample or by patient, in the spellings that TCGA's distributors use."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from .accounts import ClinicalAccount
from .cells import field_name, simplified
from .numbers import numbers
from .sample_ids import identify

_SPELLINGS = {
    "AGE": (
        *("DIAGNOSISAGE", "AGEATINITIALPATHOLOGICDIAGNOSIS", "AGEATINDEX", "AGEATDIAGNOSIS"),
        *("AGEATDX", "AGEYEARS", "AGEINYEARS", "YEARSTOBIRTH"),
    ),
    "SEX": ("GENDER", "SEXATBIRTH"),
    "RACE": ("RACECATEGORY",),
    "STAGE": (
        *("AJCCPATHOLOGICTUMORSTAGE", "NEOPLASMDISEASESTAGEAMERICANJOINTCOMMITTEEONCANCERCODE"),
        *("PATHOLOGICSTAGE", "PATHSTAGE", "AJCCPATHOLOGICSTAGE", "CLINICALSTAGE"),
        *("TUMORSTAGE", "TUMOURSTAGE", "FIGOSTAGE"),
    ),
    "PURITY": ("ABSOLUTEPURITY", "TUMORPURITY"),
}


def matching_headings(name: str, headings: Iterable[str]) -> list[str]:
    """The headings that are exactly `name`; failing that, those that differ from it least."""
    if not name:
        return []
    headings = list(dict.fromkeys(headings))
    for form in (str.strip, str.casefold, simplified):
        if form(name) and (found := [x for x in headings if form(x) == form(name)]):
            return found
    return [x for x in headings if field_name(x) and field_name(x) == simplified(name)]


def no_such_column(name: str, headings: Iterable[str], where: str) -> InputError:
    spelled = {heading.upper(): heading for heading in headings}
    near = difflib.get_close_matches(name.upper(), spelled, 1)
    hint = f" Did you mean {spelled[near[0]]}?" if near else ""
    return InputError(f"There is no column {name!r} in {where}.{hint}")


@dataclass(frozen=True)
class ClinicalTable:
    cells: pd.DataFrame  # text, NaN where unknown; indexed by row number; headings may repeat
    ids: list[str]  # each row's sample or patient, as spelled
    patients: list[str]  # each row's patient; empty where the table does not say
    semicolons: bool
    account: ClinicalAccount = field(compare=False)
    label: str = field(compare=False)
    remarks: dict[str, str] = field(default_factory=dict)  # by heading, the header rows under it

    @property
    def by_patient(self) -> bool:
        return self.account.by_patient

    @cached_property
    def keys(self) -> list[str]:
        return [identify(label).key for label in self.ids]

    def columns(self, name: str) -> list[pd.Series]:
        headings = self.cells.columns.tolist()
        matching = matching_headings(name, headings)
        return [self.cells.iloc[:, at] for at, x in enumerate(headings) if x in matching]

    def place(self, column: pd.Series, position: int) -> str:
        if self.account.transposed:
            return f"{self.label}, row {column.name}, column {self.ids[position]}"
        return f"{self.label}, row {column.index[position]}, column {column.name}"

    def numbers(self, column: pd.Series) -> pd.Series:
        cells = pa.array(column, pa.string())
        values = numbers(cells, self.semicolons, lambda at: self.place(column, at))
        return pd.Series(values, column.index)


class _Cell(NamedTuple):
    table: ClinicalTable
    column: pd.Series
    position: int

    def __str__(self) -> str:
        place = self.table.place(self.column, self.position)
        return f"{self.column.iloc[self.position]!r} ({place})"


Parser = Callable[[ClinicalTable, pd.Series], pd.Series]


def as_text(_: ClinicalTable, column: pd.Series) -> pd.Series:
    """In capitals; and 2.0 is 2, as pandas writes whole numbers so beside a missing one."""
    return column.str.upper().str.replace(r"^(\d+)\.0$", r"\1", regex=True)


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
        keys = {key for table in self.tables for key in table.keys}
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
            headings = [heading for table in self.tables for heading in table.cells.columns]
            raise no_such_column(name, headings, self.labels)
        return found

    def lookup(
        self, name: str, samples: pd.DataFrame, parse: Parser = as_text, per_patient: bool = False
    ) -> pd.Series:
        """A column's value for each of `samples` (indexed by key, with a `patient_key`).

        Rows may repeat, but not disagree. With `per_patient`, a patient's samples must agree too.
        """
        found: dict[str, object] = {}
        seen: dict[str, tuple[object, _Cell]] = {}
        patient_of = samples.patient_key.to_dict()
        samples_of = defaultdict(list)
        for sample, patient in patient_of.items():
            samples_of[patient].append(sample)
        for table in [table for table in self.own if table.columns(name)] or self.study:
            for column in table.columns(name):
                values = parse(table, column).tolist()
                for at in np.flatnonzero(pd.notna(values)).tolist():
                    key = table.keys[at]
                    names_patient = key in samples_of and (
                        table.by_patient or key not in patient_of
                    )
                    for sample in samples_of[key] if names_patient else patient_of.keys() & {key}:
                        owner = patient_of[sample] if per_patient else sample
                        here = _Cell(table, column, at)
                        value, first = seen.setdefault(owner, (values[at], here))
                        if value != values[at]:
                            raise InputError(
                                f"Conflicting clinical rows for {table.ids[at]}: {first} and "
                                f"{here}. Keep one."
                            )
                        found[sample] = values[at]
        return pd.Series(found, samples.index, dtype=object)
