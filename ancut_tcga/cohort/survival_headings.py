"""What a heading says about survival: its endpoint, its unit, and whether it is a time."""

import re
from dataclasses import dataclass

from ..study.accounts import Endpoint
from ..study.cells import field_name

DAYS_IN = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}

# Each subject's endpoint and spellings, the preferred first. A time pairs with its own subject's
# status: DFS_MONTHS never with RFS_STATUS.
_SUBJECTS: dict[str, tuple[Endpoint | None, str]] = {
    "OS": ("OS", "OS|OVERALL(SURVIVAL)?"),
    "DFS": ("DFS", "DFS|DISEASEFREE(SURVIVAL)?"),
    "DFI": ("DFS", "DFI|DISEASEFREEINTERVAL"),
    "RFS": ("DFS", "RFS|(RELAPSE|RECURRENCE)FREE(SURVIVAL)?"),
    "PFS": ("PFS", "PFS|PROGRESS(ION)?FREE(SURVIVAL)?"),
    "PFI": ("PFS", "PFI|PROGRESSIONFREEINTERVAL"),
    "DSS": ("DSS", "DSS|DISEASESPECIFIC(SURVIVAL)?"),
    "death": ("OS", "DEATH(OBSERVED)?|(IS)?(DEAD|DECEASED|ALIVE)|DIED|(PATIENTS?)?VITAL|LIVING"),
    "relapse": ("DFS", "RELAPSED?|RECURRENCE|RECURRED"),
    "progression": ("PFS", "PROGRESSION|PROGRESSED"),
    "survival": (None, "SURV(IVAL)?"),
    "follow-up": (None, "FU|(LAST)?FOLLOWUP|LASTCONTACT"),
    "": (None, ""),
}
# These name the event itself, which is the status of any time of their endpoint.
EVENT_SUBJECTS = ("death", "relapse", "progression")
_TIME = "TIME(?:TO)?|(?:IN)?(?:DAY|WEEK|MONTH|YEAR)S?(?:OF|TO)?"
_STATUS = "STAT(?:US)?|EVENT|IND(?:ICATOR)?|CENS(?:OR(?:ED|ING|SHIP)?)?|CNSR"
_PARTS = re.compile(f"((?:{_TIME}|{_STATUS})*)(.*?)((?:{_TIME}|{_STATUS})*)")

_SHORT_UNITS = {
    "days": r"\(d\)",
    "months": r"\(m\)|(?<![a-z])(mos?|mths?)(?![a-z])",
    "years": r"\(y\)|(?<![a-z])yrs?(?![a-z])",
}


@dataclass(frozen=True)
class Heading:
    name: str
    subject: str  # a key of _SUBJECTS, or else the heading's own words
    role_words: str  # such as MONTHS or STATUS

    @classmethod
    def of(cls, name: str) -> "Heading":
        without_legend = re.sub(r"\(.*[=:].*\)", "", name[:100])
        parts = _PARTS.fullmatch(_spelled_out(without_legend))
        before, words, after = parts.groups() if parts else ("", name, "")
        known = (key for key, (_, spelled) in _SUBJECTS.items() if re.fullmatch(spelled, words))
        return cls(name, next(known, words), before + after)

    @property
    def is_known(self) -> bool:
        return self.subject in _SUBJECTS and bool(self.subject or self.role_words)

    @property
    def endpoint(self) -> Endpoint | None:
        return _SUBJECTS[self.subject][0] if self.is_known else None

    @property
    def preference(self) -> int:
        """Among the subjects of one endpoint; lowest is best."""
        return list(_SUBJECTS).index(self.subject) if self.is_known else 0

    @property
    def says_time(self) -> bool:
        return re.search(_TIME, self.role_words) is not None

    @property
    def says_censoring(self) -> bool:
        return re.search("CENS|CNSR", self.role_words) is not None


def _spelled_out(heading: str) -> str:
    """Simplified, with its unit in full, and without the channel that GEO adds."""
    for unit, short in _SHORT_UNITS.items():
        heading = re.sub(short, unit, heading, flags=re.IGNORECASE)
    return field_name(re.sub(r"[:.]ch1$", "", heading))


def unit_of(heading: str) -> str:
    """Empty if the heading does not say."""
    if unit := next((unit for unit in DAYS_IN if unit[:-1].upper() in _spelled_out(heading)), ""):
        return unit
    # Xena and TCGA-CDR count in days.
    return "days" if re.fullmatch(r"(OS|DSS|DFI|PFI|RFS)\.time", heading, re.IGNORECASE) else ""
