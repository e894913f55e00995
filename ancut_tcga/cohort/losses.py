"""Losses of samples that depend on the outcome, which would bias every hazard ratio."""

import pandas as pd
import scipy

from ..errors import InputError
from ..study.accounts import SurvivalAccount
from .reasons import UNWANTED, Code, LeftOut

# How far the shares lost may differ between patients with and without an event. Whole batches of
# tumours lack an assay, and batches differ in follow-up, so assays get more room. Late sampling is
# not here: delayed entry is meant to leave those out.
_TOLERATED = {
    (Code.NO_TIME, Code.TIME_NOT_POSITIVE, Code.NO_ENTRY, Code.NO_ATTRIBUTE): 0.25,
    (Code.NO_REGULATOR, Code.SPARSE): 0.5,
}
_CHANCE = 0.001


def check_losses(left_out: LeftOut, survival: pd.DataFrame, account: SurvivalAccount) -> None:
    eligible = ~left_out.codes.isin([*UNWANTED, Code.NO_CLINICAL, Code.NO_EXPRESSION])
    event = survival.event[eligible]
    if event.isna().mean() > 0.1 and set(event.dropna()) == {1}:
        raise InputError(
            f"{account.event} records events, but is empty for the other {event.isna().sum()} "
            "patients. Leaving them out would bias every hazard ratio. "
            "Give the censored patients a 0."
        )
    for codes, tolerated in _TOLERATED.items():
        lost = left_out.codes[eligible].isin(codes)
        with_event, censored = lost[event == 1], lost[event == 0]
        if _differ(with_event, censored, tolerated):
            reasons = left_out.reasons[eligible][lost]
            cause = reasons.value_counts().idxmax()
            raise InputError(
                f"The samples that would be left out ({cause}) depend on the outcome: "
                f"{with_event.sum()} of {len(with_event)} with an event, and {censored.sum()} of "
                f"{len(censored)} without. That would bias every hazard ratio.\n"
                + _mend(left_out.codes[reasons.index[reasons == cause][0]], account)
            )


def _differ(left: pd.Series, right: pd.Series, tolerated: float) -> bool:
    if left.empty or right.empty or abs(left.mean() - right.mean()) <= tolerated:
        return False
    table = [[lost.sum(), (~lost).sum()] for lost in (left, right)]
    return scipy.stats.fisher_exact(table).pvalue < _CHANCE


def _mend(code: str, account: SurvivalAccount) -> str:
    if code in (Code.NO_TIME, Code.TIME_NOT_POSITIVE):
        return (
            f"{account.time} must hold the time of the event, or else of the last follow-up. "
            "Without --time-column, days_to_death and days_to_last_follow_up are combined."
        )
    if code == Code.NO_ENTRY:
        return f"Fill in {account.entry}, or pass --entry-column none."
    return "Fill in what is missing, or leave that column or regulator out."
