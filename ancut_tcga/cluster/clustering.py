"""All that the clustering of one cohort found."""

from dataclasses import dataclass, field

import numpy as np

from .choice import Choice
from .graph import Partition
from .stability import Stability


@dataclass(frozen=True)
class Contender:
    labels: np.ndarray
    stability: float  # mean adjusted Rand index with its own clusters in the halves, or NaN


@dataclass(frozen=True)
class RegulatorFit:
    association_p: float
    regulated: np.ndarray | None  # the standardized prediction; None if the cut did not use it
    # The rest are the elastic net's, which modules do without.
    alpha: float | None = None
    penalty: float | None = None
    r2: np.ndarray | None = None
    weight: float = 0.0


@dataclass(frozen=True)
class Clustering:
    partition: Partition
    fit: RegulatorFit | None  # None if no regulator was tried
    choice: Choice | None  # None if K was given
    stability: Stability | None
    rivals: dict[str, Contender] = field(default_factory=dict)
    # These two are for modules, which are cut by landmarks.
    core: np.ndarray | None = None
    coherence: np.ndarray | None = None

    @property
    def labels(self) -> np.ndarray:
        return self.partition.labels

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def assisted(self) -> bool:
        return self.fit is not None and self.fit.regulated is not None

    @property
    def by_landmarks(self) -> bool:
        return self.core is not None
