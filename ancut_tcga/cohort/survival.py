"""Survival times, events and entry times from clinical columns."""

from functools import partial

import pandas as pd

from ..errors import InputError
from ..study.accounts import SurvivalAccount
from ..study.clinical import Clinical, ClinicalTable
from .losses import check_losses
from .reasons import Code, LeftOut
from .status import read_events
from .survival_columns import SurvivalChoice, choose_pair
from .survival_headings import DAYS_IN, unit_of

MIN_EVENTS = 10
FEW_EVENTS = 50

_ENTRY_COLUMN = "SUBMITTED_TUMOR_DX_DAYS_TO"


class TooFewEvents(InputError):
    """The endpoint cannot carry a Cox screen, though another might."""

    def __init__(self, message: str, events: int = 0) -> None:
        super().__init__(message)
        self.events = events


def read_survival(
    clinical: Clinical, samples: pd.DataFrame, choice: SurvivalChoice
) -> tuple[pd.DataFrame, SurvivalAccount]:
    """Each sample's time, event and entry (NaN where unknown), and where they came from."""
    pair, scope = choose_pair(clinical, choice)
    endpoint = pair.event.endpoint or pair.time.endpoint
    as_events = partial(read_events, endpoint=endpoint, event_value=choice.event_value)
    time = scope.lookup(pair.time.name, samples, ClinicalTable.numbers, per_patient=True)
    event = scope.lookup(pair.event.name, samples, as_events, per_patient=True)
    if pair.censored_time:
        last_seen = scope.lookup(pair.censored_time.name, samples, _latest, per_patient=True)
        time = time.where((event == 1) | (time.astype(float) > 0), last_seen)
    survival = pd.DataFrame({"time": time, "event": event}, dtype=float)
    if (survival.time.isna() | survival.event.isna()).all():
        if not pair.table.account.matched:
            raise InputError(
                f"No ID in {pair.table.label} is a sample's or a patient's. Make them match, or "
                "name its column of IDs with --id-column."
            )
        raise TooFewEvents(
            f"The endpoint is empty for the whole cohort: no sample has both {pair.time.name} and "
            f"{pair.event.name}. Try another --endpoint, or --screen variance."
        )
    unit = unit_of(pair.time.name) if choice.time_unit == "auto" else choice.time_unit
    entry_name, survival["entry"] = _read_entry(clinical, samples, choice, pair.time.name, unit)
    account = SurvivalAccount(
        file=pair.table.account.file,
        endpoint=pair.endpoint,
        mixed_endpoints=pair.mixes_endpoints,
        time=pair.time.name,
        censored_time=pair.censored_time.name if pair.censored_time else "",
        unit=unit,
        event=pair.event.name,
        event_values=sorted(
            {
                value
                for table in scope.tables
                for column in table.columns(pair.event.name)
                if pair.event.name == column.name
                for value in column[as_events(table, column) == 1]
            }
        ),
        entry=entry_name,
    )
    return survival, account


def read_usable_survival(
    clinical: Clinical, samples: pd.DataFrame, choice: SurvivalChoice
) -> tuple[pd.DataFrame, SurvivalAccount]:
    """The survival of those samples alone that can enter a Cox model, by sample."""
    samples = samples[clinical.covers(samples)]
    survival, account = read_survival(clinical, samples, choice)
    left_out = LeftOut(samples.index)
    leave_out_unusable(survival, left_out)
    check_losses(left_out, survival, account)
    return survival.set_axis(samples["sample"])[left_out.remaining.to_numpy()], account


def _latest(table: ClinicalTable, column: pd.Series) -> pd.Series:
    """GDC gives a patient a row for each diagnosis or visit."""
    return table.numbers(column).groupby(table.keys).transform("max")


def _read_entry(
    clinical: Clinical, samples: pd.DataFrame, choice: SurvivalChoice, time_name: str, unit: str
) -> tuple[str, pd.Series | float]:
    """The column's name (empty for none), and the time of sampling in the survival's unit."""
    if choice.entry_column.lower() == "none":
        return "", 0.0
    automatic = choice.entry_column.lower() == "auto"
    name = clinical.find(_ENTRY_COLUMN) if automatic else clinical.require(choice.entry_column)
    if name is None:
        return "", 0.0
    entry = clinical.lookup(name, samples, ClinicalTable.numbers).astype(float)
    if automatic and entry.isna().all():
        return "", 0.0
    if entry_unit := unit_of(name):
        if not unit:
            raise InputError(
                f"{name} is in {entry_unit}, but the unit of {time_name} is not known. "
                "Pass --time-unit, or --entry-column none."
            )
        entry = entry * DAYS_IN[entry_unit] / DAYS_IN[unit]
    sampled_later = samples.type.isin(["metastatic", "recurrent"])
    return name, entry.where(entry.notna() | sampled_later, 0).clip(lower=0)


def leave_out_unusable(survival: pd.DataFrame, left_out: LeftOut) -> None:
    """The samples that cannot enter the Cox model."""
    too_late = survival.entry >= survival.time
    left_out.add(Code.NO_TIME, "no survival time", survival.time.isna())
    left_out.add(Code.NO_STATUS, "no survival status", survival.event.isna())
    left_out.add(Code.TIME_NOT_POSITIVE, "survival time is zero or negative", survival.time <= 0)
    left_out.add(Code.NO_ENTRY, "no day of sampling", survival.entry.isna())
    left_out.add(Code.SAMPLED_TOO_LATE, "sampled at or after the end of follow-up", too_late)


def check_events(survival: pd.DataFrame, account: SurvivalAccount) -> None:
    events = int(survival.event.sum())
    if events < MIN_EVENTS:
        kind = "deaths" if account.endpoint == "OS" else f"in {account.event}"
        raise TooFewEvents(
            f"{f'Only {events}' if events else 'No'} events ({kind}) among {len(survival)} "
            f"patients; the Cox screen needs {MIN_EVENTS}.\n"
            "Try another --endpoint (OS, DFS, PFS, DSS), or --screen variance.",
            events,
        )
