"""A column of survival status as events (1) and censored times (0)."""

import re

import numpy as np
import pandas as pd

from ..errors import InputError
from ..study.cells import MISSING, simplified
from ..study.clinical import ClinicalTable

_EVENTS = {
    *("EVENT", "DECEASED", "DEAD", "DEATH", "DIED", "DEADWITHTUMOR", "DIEDOFDISEASE", "DOD"),
    *("RECURREDPROGRESSED", "RECURRED", "RECURRENCE", "RELAPSE", "RELAPSED"),
    *("PROGRESSION", "PROGRESSED", "UNCENSORED"),
}
_CENSORED = {
    *("CENSORED", "CENSOR", "LIVING", "ALIVE", "DISEASEFREE", "PROGRESSIONFREE", "RELAPSEFREE"),
    *("RECURRENCEFREE", "ALIVEORDEADTUMORFREE", "NED"),
    *(f"{denial}{event}" for denial in ("NO", "NOT") for event in _EVENTS),
}
_OTHER_DEATH = "DIEDOFOTHERCAUSES"
_ANSWERS = {
    **dict.fromkeys(("TRUE", "YES", "T", "Y"), "1"),
    **dict.fromkeys(("FALSE", "NO", "F", "N"), "0"),
}
_CODE = re.compile(r"(\d)(?:[.,]0*|\s*:.*|\s*\(.*\))?")
# Under such a heading, some tables mark censoring with 1, and others mark events with it.
_AMBIGUOUS_HEADING = re.compile(r"CENS|CNSR|^(IS)?(ALIVE|LIVING|SURVIVED)$|FREE$")


def is_status(column: pd.Series, event_value: str) -> bool:
    """Whether most of a column's values say that an event did or did not happen."""
    values = _filled(column).dropna()
    if event_value:
        return values.map(_plain).isin(_listed(event_value)).any() and values.nunique() <= 10
    known = {x for x in values.unique() if _meaning(x, "OS") is not None or _code(x) in "012"}
    return values.isin(known).mean() > 0.9


def read_events(
    table: ClinicalTable, column: pd.Series, endpoint: str | None, event_value: str
) -> pd.Series:
    """NaN where unknown. `event_value` is the user's word on which values are events."""
    column = _filled(column)
    levels = column.dropna().unique().tolist()
    if event_value:
        if unknown := sorted(_listed(event_value) - set(map(_plain, levels))):
            raise InputError(
                f"No row of {column.name} has the --event-value {unknown[0]}. "
                f"Its values include: {', '.join(sorted(levels)[:8]) or 'none'}."
            )
        return column.map({x: float(_plain(x) in _listed(event_value)) for x in levels})

    events = {level: _meaning(level, endpoint) for level in levels}
    coded = {level: _code(level) for level in levels if events[level] is None}
    # R's survival package has 1 for censored, and 2 for an event.
    is_r_style = "2" in coded.values() and not any(_code(level) == "0" for level in levels)
    codes = {"1": 0.0, "2": 1.0} if is_r_style else {"0": 0.0, "1": 1.0}
    for level, code in coded.items():
        if code not in codes or (is_r_style and len(coded) < len(levels)):
            raise InputError(
                f"{table.place(column, int(np.argmax(column == level)))}: {level[:60]!r} is not a "
                "survival status. Use 1 for an event and 0 for a censored time, or name the "
                "events with --event-value."
            )
        events[level] = codes[code]
    if coded and _AMBIGUOUS_HEADING.search(simplified(str(column.name))):
        first, last = min(coded), max(coded)
        raise InputError(
            f"The column {column.name} of {table.label} is named for censoring, so {last} may mean "
            f"that there was no event. If so, pass --event-value {first}; if {last} marks an "
            f"event, pass --event-value {last}."
        )
    return column.map(events).astype(float)


def _filled(column: pd.Series) -> pd.Series:
    return column.mask(column.str.lower().isin(MISSING))


def _meaning(text: str, endpoint: str | None) -> float | None:
    """What the words say, whatever number comes before them."""
    words = simplified(text).lstrip("012")
    if words == _OTHER_DEATH and endpoint in ("OS", "DSS"):
        return float(endpoint == "OS")
    if words in _EVENTS:
        return 1.0
    return 0.0 if words in _CENSORED else None


def _code(text: str) -> str:
    """The digit of 1, 1.0, 1:Anything or Yes; "?" if there is none."""
    return coded[1] if (coded := _CODE.fullmatch(text)) else _ANSWERS.get(text.upper(), "?")


def _plain(text: str) -> str:
    return text.upper() if _code(text) == "?" else _code(text)


def _listed(event_value: str) -> set[str]:
    return {_plain(value.strip()) for value in event_value.split("|")}
