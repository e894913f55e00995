"""All that the paper's stages produce, for the description and the manifest that follow them."""

from dataclasses import dataclass

import pandas as pd

from .cluster.gap import GapChoice
from .cluster.graph import Partition
from .cluster.method import Views
from .cluster.regulation import Regulation
from .cohort.merge import Cohort
from .cohort.regulators import Matrices
from .cohort.screen import Screen
from .cohort.transform import Expression
from .ontology.annotations import Annotations
from .sources.hgnc import GeneNames
from .sources.study import StudyNotes


@dataclass(frozen=True)
class Clustered:
    names: GeneNames
    study: StudyNotes
    cohort: Cohort
    expression: Expression
    go: Annotations
    screen: Screen | None  # None with a gene list
    prescreen: pd.DataFrame
    data: Matrices
    regulation: Regulation
    views: Views
    gap: GapChoice | None
    clusters: Partition
    enrichment: pd.DataFrame

    @property
    def k(self) -> int:
        return int(self.clusters.labels.max()) + 1
