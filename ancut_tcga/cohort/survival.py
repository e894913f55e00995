"""Survival times, events and entry times from clinical columns."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..study.cells import simplified
from ..study.clinical import Clinical, ClinicalTable

MIN_EVENTS = 10
FEW_EVENTS = 50
SAMPLED_TOO_LATE = "sampled at or after the end of follow-up"

_DAYS = {"days": 1.0, "months": 365.25 / 12, "years": 365.25}
_ENTRY_COLUMN = "SUBMITTED_TUMOR_DX_DAYS_TO"
# cBioPortal's code, then its web export's names, then Xena's and TCGA-CDR's.
_ENDPOINTS = {
    "OS": ("OS", "Overall Survival"),
    "DFS": ("DFS", "Disease Free", "Disease Free Survival", "DFI", "RFS"),
    "PFS": (
        "PFS",
        "Progress Free Survival",
        "Progression Free",
        "Progression Free Survival",
        "PFI",
    ),
    "DSS": ("DSS", "Disease-specific Survival"),
}
_TIME_FORMS = ("{} months", "months of {}", "{} time", "{} days", "{} years")
_EVENT_FORMS = ("{} status", "{} event", "{}")
_PLAIN_TIMES = (
    *("time", "survival time", "days", "months", "years", "time days", "time months"),
    *("survival days", "survival months"),
)
_PLAIN_EVENTS = ("event", "vital status", "status", "death")
_EVENT_WORDS = {
    **dict.fromkeys(("1", "TRUE", "YES", "EVENT", "DECEASED", "DEAD", "DEADWITHTUMOR"), 1.0),
    **dict.fromkeys(("RECURREDPROGRESSED", "RECURRED", "PROGRESSION", "PROGRESSED"), 1.0),
    **dict.fromkeys(("0", "FALSE", "NO", "CENSORED", "LIVING", "ALIVE", "DISEASEFREE"), 0.0),
    **dict.fromkeys(("ALIVEORDEADTUMORFREE", "PROGRESSIONFREE"), 0.0),
}


@dataclass(frozen=True)
class Outcome:
    """Which survival to use; the fields are those of `Settings`."""

    endpoint: str
    time_column: str
    event_column: str
    entry_column: str
    time_unit: str


def read_survival(
    clinical: Clinical, samples: pd.DataFrame, outcome: Outcome
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Each sample's time, event and entry (NaN where unknown), and the columns they came from."""
    scope, time_name, event_name = _columns(clinical, outcome)
    time = scope.lookup(time_name, samples, ClinicalTable.numbers, per_patient=True)
    event = scope.lookup(event_name, samples, _events, per_patient=True)
    survival = pd.DataFrame({"time": time, "event": event, "entry": 0.0}, dtype=float)
    columns = {"time": time_name, "event": event_name}
    if outcome.entry_column.lower() == "none":
        return survival, columns
    automatic = outcome.entry_column.lower() == "auto"
    entry_name = (
        clinical.find(_ENTRY_COLUMN) if automatic else clinical.require(outcome.entry_column)
    )
    if entry_name is None:
        return survival, columns
    entry = clinical.lookup(entry_name, samples, ClinicalTable.numbers).astype(float)
    if automatic and entry.isna().all():
        return survival, columns
    if entry_unit := _unit(entry_name):
        time_unit = _unit(time_name) if outcome.time_unit == "auto" else outcome.time_unit
        if not time_unit:
            raise InputError(
                f"{entry_name} is in {entry_unit}, but the unit of {time_name} is not known. "
                "Pass --time-unit, or --entry-column none."
            )
        entry = entry * _DAYS[entry_unit] / _DAYS[time_unit]
    sampled_later = samples.type.isin(["metastatic", "recurrent"])
    survival["entry"] = entry.where(entry.notna() | sampled_later, 0).clip(lower=0)
    return survival, columns | {"entry": entry_name}


def unusable(survival: pd.DataFrame) -> dict[str, pd.Series]:
    """Each reason that a sample cannot enter the Cox model, and the samples that it applies to."""
    return {
        "no survival time": survival.time.isna(),
        "no survival status": survival.event.isna(),
        "survival time is zero or negative": survival.time <= 0,
        "no day of sampling": survival.entry.isna(),
        SAMPLED_TOO_LATE: survival.entry >= survival.time,
    }


def check_events(survival: pd.DataFrame, endpoint: str) -> None:
    events = int(survival.event.sum())
    if events < MIN_EVENTS:
        kind = "deaths" if endpoint == "OS" else endpoint
        raise InputError(
            f"{f'Only {events}' if events else 'No'} events ({kind}) among {len(survival)} "
            f"patients; the Cox screen needs {MIN_EVENTS}.\n"
            "Try another --endpoint (OS, DFS, PFS, DSS), or --screen variance."
        )


def _columns(clinical: Clinical, outcome: Outcome) -> tuple[Clinical, str, str]:
    """The time and event columns, both from the user's tables if those have them."""
    stems = _ENDPOINTS[outcome.endpoint]
    pairs = [
        (
            [form.format(x) for form in _TIME_FORMS for x in stems],
            [f.format(x) for f in _EVENT_FORMS for x in stems],
        )
    ]
    if outcome.endpoint == "OS":
        pairs.append(([*pairs[0][0], *_PLAIN_TIMES], [*pairs[0][1], *_PLAIN_EVENTS]))
    named_time = outcome.time_column and [clinical.require(outcome.time_column)]
    named_event = outcome.event_column and [clinical.require(outcome.event_column)]
    for scope in (Clinical(clinical.own, []), clinical):
        for times, events in pairs:
            time, event = scope.find(*(named_time or times)), scope.find(*(named_event or events))
            if time and event:
                return scope, time, event
    raise InputError(
        f"Found no {outcome.endpoint} time and status in {clinical.labels or 'the study'}.\n"
        "Name them with --time-column and --event-column, or use another --endpoint or "
        "--screen variance."
    )


def _unit(column: str) -> str:
    name = simplified(column)
    if unit := next((unit for unit in _DAYS if unit[:-1].upper() in name), ""):
        return unit
    # Xena and TCGA-CDR count in days.
    return "days" if re.fullmatch(r"(OS|DSS|DFI|PFI|RFS)\.time", column, re.IGNORECASE) else ""


def _events(table: ClinicalTable, column: pd.Series) -> pd.Series:
    def parse(text: str) -> float:
        coded = re.fullmatch(r"([01])(\s*:.*|[.,]0*)?", text)
        return _EVENT_WORDS.get(coded[1] if coded else simplified(text).lstrip("01"), np.nan)

    events = column.map(parse, na_action="ignore")
    if (unknown := (events.isna() & column.notna()).to_numpy()).any():
        at = int(unknown.argmax())
        raise InputError(
            f"{table.place(column, at)}: {column.iloc[at]!r} is not a survival status. "
            "Use 1 for an event and 0 for a censored time."
        )
    return events
