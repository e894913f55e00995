"""The time and status columns, chosen as a pair: from one table, and of one endpoint."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd

from ..errors import InputError
from ..settings import Settings
from ..study.accounts import Endpoint
from ..study.cells import MISSING, is_numeral
from ..study.clinical import Clinical, ClinicalTable, matching_headings
from .status import fits_endpoint, is_status, read_events
from .survival_headings import EVENT_SUBJECTS, Heading, unit_of

_MAX_STATUS_LEVELS = 6
_LONGEST_MEDIAN_YEARS = 30  # past this, years are ages or dates


@dataclass(frozen=True)
class SurvivalChoice:
    """Which survival the user asked for; the fields are those of `Settings`."""

    endpoint: str = "OS"
    time_column: str = ""
    event_column: str = ""
    event_value: str = ""
    entry_column: str = "auto"
    time_unit: str = "auto"

    @classmethod
    def of(cls, s: Settings) -> "SurvivalChoice":
        return cls(
            s.endpoint, s.time_column, s.event_column, s.event_value, s.entry_column, s.time_unit
        )


@dataclass(frozen=True)
class Pair:
    time: Heading
    event: Heading
    censored_time: Heading | None = None  # GDC keeps the times of the living apart
    table: ClinicalTable = field(compare=False, kw_only=True)  # that of the time

    @property
    def mixes_endpoints(self) -> bool:
        endpoints = self.time.endpoint, self.event.endpoint
        # Overall and disease-specific survival share their times.
        return None not in endpoints and len(set(endpoints)) > 1 and endpoints != ("OS", "DSS")

    @property
    def endpoint(self) -> Endpoint | None:
        if self.mixes_endpoints or not (self.time.is_known and self.event.is_known):
            return None
        return self.event.endpoint or self.time.endpoint


def choose_pair(clinical: Clinical, choice: SurvivalChoice) -> tuple[Pair, Clinical]:
    """The columns, and the tables to read them from: the user's own, if those have a pair."""
    for name in filter(None, (choice.time_column, choice.event_column)):
        clinical.require(name)
    for tables in (clinical.own, clinical.study):
        if pairs := [pair for table in tables for pair in _pairs_in(table, choice)]:
            pair = _best(pairs, choice)
            # A cohort may be split over several files of one layout.
            alike = [other.table for other in pairs if other == pair]
            return pair, Clinical(alike, [])
    if choice.time_column and choice.event_column:
        time, event = map(clinical.require, (choice.time_column, choice.event_column))
        table = next(table for table in clinical.tables if time in table.cells.columns)
        return Pair(Heading.of(time), Heading.of(event), table=table), clinical
    if choice.time_column or choice.event_column:
        lacking, flag = ("status", "event") if choice.time_column else ("time", "time")
        raise InputError(
            f"Found no {lacking} that surely goes with {choice.time_column or choice.event_column} "
            f"in {clinical.labels}. Name it with --{flag}-column."
        )
    raise InputError(
        f"Found no {choice.endpoint} time and status together in {clinical.labels or 'the study'}."
        "\nName them with --time-column and --event-column, or use another --endpoint or "
        "--screen variance."
    )


def _pairs_in(table: ClinicalTable, choice: SurvivalChoice) -> Iterator[Pair]:
    headings = [Heading.of(name) for name in dict.fromkeys(table.cells.columns)]
    named_times, named_events = (
        [Heading.of(x) for x in matching_headings(name, table.cells.columns)]
        for name in (choice.time_column, choice.event_column)
    )
    subjects = {heading.subject for heading in named_times + named_events}
    relevant = [x for x in headings if x.is_known or (x.subject and x.subject in subjects)]
    times = [x for x in relevant if _holds_times(x, _column(table, x))]
    events = [x for x in relevant if x not in times and _holds_status(x, table, choice)]
    for time in named_times if choice.time_column else times:
        for event in named_events if choice.event_column else events:
            if choice.time_column and choice.event_column:
                fits = True
            elif choice.event_column:
                fits = _goes_with(event, time, events, times, choice.endpoint)
            else:
                wanted = choice.time_column or _is_time_of(time, choice.endpoint)
                fits = bool(wanted) and _goes_with(time, event, times, events, choice.endpoint)
            if fits and not (choice.event_column or event.endpoint):
                fits = fits_endpoint(_column(table, event), time.endpoint)
            if fits and time != event:
                follow_up = None if choice.time_column else _follow_up(time, times)
                yield Pair(time, event, follow_up, table=table)


def _column(table: ClinicalTable, heading: Heading) -> pd.Series:
    return table.cells.iloc[:, table.cells.columns.tolist().index(heading.name)]


def _is_explicit(heading: Heading) -> bool:
    """OS_MONTHS is a time whatever it holds, so that a bad cell is an error and not a detour."""
    return bool(heading.endpoint and heading.role_words) and heading.subject not in EVENT_SUBJECTS


def _holds_times(heading: Heading, column: pd.Series) -> bool:
    if heading.role_words and not heading.says_time:
        return False
    if _is_explicit(heading):
        return True
    filled = column[~column.str.lower().isin(MISSING)].dropna()
    numerals = filled[filled.map(is_numeral).astype(bool)]
    if len(numerals) <= len(filled) / 2 or (not heading.says_time and numerals.nunique() <= 3):
        return False
    whole_part = pd.to_numeric(numerals.str.extract(r"(\d{1,9})")[0], errors="coerce")
    return unit_of(heading.name) != "years" or whole_part.median() <= _LONGEST_MEDIAN_YEARS


def _holds_status(heading: Heading, table: ClinicalTable, choice: SurvivalChoice) -> bool:
    if heading.says_time:
        return False
    column = _column(table, heading)
    # A column called only "status" could be anything. A bad cell in the others is an error later.
    says_event = heading.subject in EVENT_SUBJECTS or heading.role_words == "EVENT"
    if _is_explicit(heading) or (says_event and column.nunique() <= _MAX_STATUS_LEVELS):
        return True
    return is_status(column, choice.event_value)


def _is_time_of(time: Heading, endpoint: str) -> bool:
    """A time that names no endpoint is taken for overall survival only."""
    return time.is_known and (time.endpoint or "OS") == endpoint


def _goes_with(
    first: Heading, partner: Heading, like_first: list[Heading], partners: list[Heading], asked: str
) -> bool:
    """Whether `partner` is the status of the time `first`, or the time of the status `first`."""
    if partner.subject == first.subject:
        return True
    if not partner.is_known or partner.endpoint not in (None, first.endpoint or asked):
        return False
    if first.endpoint and partner.endpoint:
        return first.subject in EVENT_SUBJECTS or partner.subject in EVENT_SUBJECTS
    others = [other for other in like_first if other != first]
    if partner.subject not in ("", *EVENT_SUBJECTS, "follow-up") and any(
        other.subject == partner.subject for other in others
    ):
        return False  # it has a partner of its own
    if first.is_known and first.endpoint in (None, "OS"):
        return True
    if partner.endpoint:
        return not others
    # A bare "status" is that of PFS_MONTHS only if no other time lacks one.
    return all(other.subject and other.subject in {x.subject for x in partners} for other in others)


def _follow_up(time: Heading, times: list[Heading]) -> Heading | None:
    if time.subject != "death":
        return None
    same_unit = [other for other in times if unit_of(other.name) == unit_of(time.name)]
    found = [other for other in same_unit if other.subject == "follow-up"]
    return min(found, key=lambda heading: heading.name, default=None)


def _rank(pair: Pair) -> tuple[bool, int, int, int]:
    """Lowest for the pair whose headings say the most."""
    time, event = pair.time, pair.event
    is_empty = any(_column(pair.table, heading).isna().all() for heading in (time, event))
    if time.subject not in ("", "survival", "follow-up", *EVENT_SUBJECTS):
        time_rank = 0
    elif time.subject == "survival":
        time_rank = 1
    elif not time.subject and "TIME" in time.role_words:
        time_rank = 2
    else:
        time_rank = 3 if pair.censored_time else 4
    if event.subject == time.subject != "":
        event_rank = 1 if event.says_censoring else 0
    elif event.says_censoring:
        event_rank = 4
    else:
        event_rank = 2 if event.subject or "EVENT" in event.role_words else 3
    return is_empty, time_rank, time.preference if time_rank == 0 else 0, event_rank


def _best(pairs: list[Pair], choice: SurvivalChoice) -> Pair:
    def exactness(pair: Pair) -> int:
        return (pair.time.name == choice.time_column) + (pair.event.name == choice.event_column)

    def order(pair: Pair) -> tuple[int, bool, str, str]:
        filled = _column(pair.table, pair.time).count()
        return -filled, unit_of(pair.time.name) != "months", pair.time.name, pair.event.name

    top = min((-exactness(pair), _rank(pair)) for pair in pairs)
    best, *rivals = sorted((x for x in pairs if (-exactness(x), _rank(x)) == top), key=order)
    if _time_may_be_of_another_event(best, choice):
        rivals += [pair for pair in pairs if pair.event == best.event and pair.table is best.table]
    for rival in rivals:
        if rival != best and not _say_the_same(best, rival, choice):
            raise InputError(
                f"Survival could be {best.time.name} with {best.event.name}, or {rival.time.name} "
                f"with {rival.event.name}. Choose with --time-column and --event-column."
            )
    return best


def _time_may_be_of_another_event(pair: Pair, choice: SurvivalChoice) -> bool:
    """A bare `time` is as likely that of `relapse`, if that has no time of its own."""
    if pair.time.subject or pair.endpoint not in ("OS", None):
        return False
    headings = [Heading.of(name) for name in dict.fromkeys(pair.table.cells.columns)]
    timed = {x.endpoint for x in headings if x.endpoint and _holds_times(x, _column(pair.table, x))}
    others = [x for x in headings if x.endpoint in {"DFS", "PFS"} - timed]
    return any(_holds_status(heading, pair.table, choice) for heading in others)


def _say_the_same(left: Pair, right: Pair, choice: SurvivalChoice) -> bool:
    """As days and months do, or 1 and Dead."""

    def read(pair: Pair) -> pd.DataFrame:
        status = _column(pair.table, pair.event)
        values = {
            "time": pair.table.numbers(_column(pair.table, pair.time)),
            "event": read_events(pair.table, status, pair.endpoint, choice.event_value),
        }
        return pd.DataFrame(values).groupby(pair.table.keys).first().dropna()

    a, b = read(left).align(read(right), join="inner")
    if a.empty or a.time.nunique() < 2 or b.time.nunique() < 2:
        return left.table is right.table and a.equals(b)
    return a.event.equals(b.event) and a.time.rank().corr(b.time.rank()) > 0.99
