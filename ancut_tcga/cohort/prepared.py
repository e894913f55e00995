"""A cohort that is ready for the screen."""

from dataclasses import dataclass

import pandas as pd

from ..study.clinical import Clinical
from ..study.gene_names import GeneNames
from ..study.study import StudyNotes
from .depth import Levelled
from .merge import Cohort
from .pairing import PairingAccount
from .transform import Expression


@dataclass(frozen=True)
class Prepared:
    names: GeneNames
    study: StudyNotes
    cohort: Cohort
    levelled: Levelled
    expression: Expression
    pairing: PairingAccount | None  # None without enough copy number
    input_genes: pd.Index  # before any was dropped
    clinical: Clinical
