"""Why a sample is left out: a code for programs, and a sentence for people."""

from enum import StrEnum

import pandas as pd

from ..errors import InputError
from ..numeric.resampling import MIN_SAMPLES


class Code(StrEnum):
    NORMAL = "normal"
    OTHER_CANCER = "other_cancer"
    OTHER_TYPE = "other_type"
    NO_CLINICAL = "no_clinical"
    FILTERED = "filtered"
    NO_EXPRESSION = "no_expression"
    CONFLICTING = "conflicting"
    NO_TIME = "no_time"
    NO_STATUS = "no_status"
    TIME_NOT_POSITIVE = "time_not_positive"
    NO_ENTRY = "no_entry"
    SAMPLED_TOO_LATE = "sampled_too_late"
    NO_ATTRIBUTE = "no_attribute"
    NO_REGULATOR = "no_regulator"
    SPARSE = "sparse"
    TYPE_UNKNOWN = "type_unknown"
    SECOND_TUMOUR = "second_tumour"


# These samples were never wanted, so leaving them out is no loss.
UNWANTED = (Code.NORMAL, Code.OTHER_CANCER, Code.OTHER_TYPE, Code.FILTERED)


class LeftOut:
    """Each sample's first reason to be left out; empty while it has none."""

    def __init__(self, samples: pd.Index) -> None:
        self.codes = pd.Series("", samples, dtype="str")
        self.reasons = pd.Series("", samples, dtype="str")

    @property
    def remaining(self) -> pd.Series:
        return self.codes == ""

    def add(self, code: Code, reason: str, failing: pd.Series) -> int:
        """Returns how many samples this reason takes."""
        taken = self.remaining & failing.reindex(self.codes.index, fill_value=False)
        self.codes = self.codes.mask(taken, code.value)
        self.reasons = self.reasons.mask(taken, reason)
        return int(taken.sum())

    def counts(self) -> dict[str, int]:
        return self.reasons[~self.remaining].value_counts().to_dict()

    def check_enough_remain(self) -> None:
        if (count := self.remaining.sum()) < MIN_SAMPLES:
            causes = [f"{reason}: {count}" for reason, count in self.counts().items()]
            raise InputError(
                f"Only {count} of {len(self.codes)} samples can be used, and {MIN_SAMPLES} are "
                f"needed.\nLeft out: {'; '.join(causes[:3]) or 'none'}."
            )
