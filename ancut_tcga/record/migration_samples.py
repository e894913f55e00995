"""Format 1 gave each sample's reason as a sentence only."""

import re

import pandas as pd

from ..cohort.reasons import Code

# Every sentence that format 1 wrote. The first that fits counts, as some hold the user's words.
_CODES = {
    r"normal tissue or control": Code.NORMAL,
    r"not known to be .*": Code.OTHER_CANCER,
    r"not .* \(see --sample-types\)": Code.OTHER_TYPE,
    r"fails the filter .*": Code.FILTERED,
    r"no expression data": Code.NO_EXPRESSION,
    r"twice in the .*": Code.CONFLICTING,
    r"no survival time": Code.NO_TIME,
    r"no survival status": Code.NO_STATUS,
    r"survival time is zero or negative": Code.TIME_NOT_POSITIVE,
    r"no day of sampling": Code.NO_ENTRY,
    r"sampled at or after the end of follow-up": Code.SAMPLED_TOO_LATE,
    r"no value for .*": Code.NO_ATTRIBUTE,
    r"no .* data": Code.NO_REGULATOR,
    r"over \d+% of the .* values are missing": Code.SPARSE,
    r"another tumour of this patient is used": Code.SECOND_TUMOUR,
}


def add_codes(samples: pd.DataFrame) -> pd.DataFrame:
    """A samples table of format 1, with today's last column."""
    return samples.assign(code=samples.reason.map(_code).astype("str"))


def _code(reason: str) -> str:
    fitting = (code for pattern, code in _CODES.items() if re.fullmatch(pattern, reason, re.DOTALL))
    return str(next(fitting, ""))
