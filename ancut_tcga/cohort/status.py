"""A column of survival status as events (1) and censored times (0)."""

import re

import numpy as np
import pandas as pd

from ..errors import InputError
from ..study.cells import MISSING, simplified
from ..study.clinical import ClinicalTable

_EVENTS = {
    *("EVENT", "DECEASED", "DEAD", "DEATH", "DIED", "DEADWITHTUMOR"),
    *("DIEDOFDISEASE", "DEADOFDISEASE", "DOD"),
    *("RECURREDPROGRESSED", "RECURRED", "RECURRENCE", "RELAPSE", "RELAPSED"),
    *("PROGRESSION", "PROGRESSED", "UNCENSORED"),
}
_CENSORED = {
    *("CENSORED", "CENSOR", "LIVING", "ALIVE", "DISEASEFREE", "PROGRESSIONFREE", "RELAPSEFREE"),
    *("RECURRENCEFREE", "ALIVEORDEADTUMORFREE", "NED"),
    *(f"{denial}{event}" for denial in ("NO", "NOT") for event in _EVENTS),
}
# Whether these are events depends on the endpoint.
_OTHER_DEATH = re.compile(r"DOC|(DIED|DEAD)(OF|FROM)OTHER(CAUSES?)?")
_DEATH = re.compile(r"(DIED|DEAD|DECEASED)(OF|FROM|WITH).+")
_ALIVE = re.compile(r"AWD|(ALIVE|LIVING)(WITH|NO|NED).*")
_ANSWERS = {
    **dict.fromkeys(("TRUE", "YES", "T", "Y"), "1"),
    **dict.fromkeys(("FALSE", "NO", "F", "N"), "0"),
}
_CODE = re.compile(r"(\d)(?:[.,]0*|\s*:.*|\s*\(.*\))?")
# Under such a heading, some tables mark censoring with 1, and others mark events with it.
_AMBIGUOUS_HEADING = re.compile(r"CENS|CNSR|FREE$|^(?!.*(DEAD|DECEASED)).*(ALIVE|LIVING|SURVIVED)")
_LEGEND = re.compile(r"(?<![^\W_])(\d) ?[=:] ?([A-Za-z][A-Za-z ]*)")
_REVERSED_LEGEND = re.compile(r"([A-Za-z]+) ?[=:] ?(\d)\b")


def is_status(column: pd.Series, event_value: str) -> bool:
    """Whether most of a column's values say that an event did or did not happen."""
    values = _filled(column).dropna()
    if event_value:
        return values.map(_plain).isin(_listed(event_value)).any() and values.nunique() <= 10
    known = {x for x in values.unique() if _meaning(x, "OS") is not None or _code(x) in "012"}
    return values.isin(known).mean() > 0.9


def fits_endpoint(column: pd.Series, endpoint: str | None) -> bool:
    """Under a bare heading, Relapsed is no status of overall survival, nor Dead one of relapse."""
    words = simplified(" ".join(column.dropna().unique()))
    relapse = re.search("RELAPS|RECUR|PROGRESS", words) is not None
    death = re.search("DEAD|DEATH|DIED|DECEASED", words) is not None
    return endpoint is None or relapse == death or death == (endpoint in ("OS", "DSS"))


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
    described = f"{column.name}; {table.remarks.get(str(column.name), '')}"
    if legend := _legend(described, set(coded.values()), endpoint):
        return column.map(events | {x: legend[code] for x, code in coded.items()}).astype(float)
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
    heading = simplified(str(column.name))
    answers_survival = heading == "SURVIVAL" and any(x.upper() in _ANSWERS for x in coded)
    if answers_survival or (coded and _AMBIGUOUS_HEADING.search(heading)):
        first, last = min(coded), max(coded)
        raise InputError(
            f"The column {column.name} of {table.label} is named for censoring, so {last} may mean "
            f"that there was no event. If so, pass --event-value {first}; if {last} marks an "
            f"event, pass --event-value {last}."
        )
    return column.map(events).astype(float)


def _legend(heading: str, codes: set[str], endpoint: str | None) -> dict[str, float]:
    """What a heading such as `status (0=dead, 1=alive)` says of the codes, if it settles all."""
    entries = _LEGEND.findall(heading) or [x[::-1] for x in _REVERSED_LEGEND.findall(heading)]
    said = {code: x for code, words in entries if (x := _meaning(words, endpoint)) is not None}
    unsaid = codes - set(said)
    if len(said) == len(unsaid) == 1 and "?" not in unsaid:
        return said | {unsaid.pop(): 1 - sum(said.values())}
    return {} if unsaid else said


def _filled(column: pd.Series) -> pd.Series:
    return column.mask(column.str.lower().isin(MISSING))


def _meaning(text: str, endpoint: str | None) -> float | None:
    """What the words say, whatever number comes before them."""
    words = simplified(text).lstrip("012")
    if endpoint in ("OS", "DSS") and _ALIVE.fullmatch(words):
        return 0.0
    if endpoint in ("OS", "DSS") and _OTHER_DEATH.fullmatch(words):
        return float(endpoint == "OS")
    if words in _EVENTS or (endpoint == "OS" and _DEATH.fullmatch(words)):
        return 1.0
    return 0.0 if words in _CENSORED else None


def _code(text: str) -> str:
    """The digit of 1, 1.0, 1:Anything or Yes; "?" if there is none."""
    return coded[1] if (coded := _CODE.fullmatch(text)) else _ANSWERS.get(text.upper(), "?")


def _plain(text: str) -> str:
    return text.upper() if _code(text) == "?" else _code(text)


def _listed(event_value: str) -> set[str]:
    return {_plain(value.strip()) for value in event_value.split("|")}
