"""What `score` takes from a cohort besides its expression, none of which it needs to have."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..settings import Settings
from ..study.accounts import SurvivalAccount
from ..study.clinical import Clinical
from ..study.gene_names import GeneNames
from .attributes import design_matrix, read_attributes
from .survival import TooFewEvents, read_usable_survival
from .survival_columns import SurvivalChoice, choose_pair


@dataclass(frozen=True)
class FollowUp:
    survival: pd.DataFrame | None = None  # time, event and entry, of the samples that have them
    account: SurvivalAccount | None = None
    lacking: str = ""  # why there is none


def read_follow_up(clinical: Clinical, samples: pd.DataFrame, s: Settings) -> FollowUp:
    """Survival that is absent is no error. Survival that is there must be readable."""
    choice = SurvivalChoice.of(s)
    try:
        choose_pair(clinical, choice)
    except InputError as error:
        if s.time_column or s.event_column:
            raise
        return FollowUp(lacking=str(error).splitlines()[0] if clinical.tables else "")
    try:
        return FollowUp(*read_usable_survival(clinical, samples, choice))
    except TooFewEvents:
        return FollowUp(lacking="No patient has both a survival time and a status.")


def read_nuisance(
    clinical: Clinical, samples: pd.DataFrame, names: list[str]
) -> tuple[np.ndarray | None, list[str]]:
    """The design of those columns that this cohort has, and the names of the others.

    A patient without a value is not adjusted for that column, and still gets a score.
    """
    absent = [name for name in names if clinical.find(name) is None]
    attributes = read_attributes(clinical, samples, [x for x in names if x not in absent])
    absent += [name for name, column in attributes.items() if column.isna().all()]
    varying = attributes.loc[:, attributes.nunique() > 1]
    fillers = {name: x.mean() if x.dtype == float else "unknown" for name, x in varying.items()}
    return design_matrix(varying.fillna(fillers)), absent


def under_saved_names(expression: pd.DataFrame, saved: pd.Index, names: GeneNames) -> pd.DataFrame:
    """HGNC may have renamed a gene since the result was made."""
    today = {gene: names.resolve([gene])[0] for gene in saved.difference(expression.columns)}
    claims = Counter(today.values())
    renamed = {new: old for old, new in today.items() if claims[new] == 1 and new not in saved}
    return expression.rename(columns=renamed)
