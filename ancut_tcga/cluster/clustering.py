"""All that the clustering of one cohort found."""

from dataclasses import dataclass

import numpy as np

from .choice import Choice
from .graph import Partition
from .regulation import Regulation
from .stability import Resampling, Stability


@dataclass(frozen=True)
class Clustering:
    partition: Partition
    regulation: Regulation | None  # as the cut used it; None without regulators
    regulated_weight: float
    choice: Choice | None  # None if K was given
    stability: Stability | None
    resampling: Resampling  # what the checks saw: always without the screen's direction

    @property
    def labels(self) -> np.ndarray:
        return self.partition.labels

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def assisted(self) -> bool:
        return self.regulation is not None and self.regulation.assisted
