"""The matrices that are given to `ANCut`, checked and paired."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import limits
from ..errors import InputError
from ..numeric.columns import align_samples, finite_matrix
from ..numeric.resampling import MIN_SAMPLES


def checked_expression(expression: ArrayLike) -> np.ndarray:
    y = finite_matrix(expression, "expression")
    samples, genes = y.shape
    if not MIN_SAMPLES <= samples <= limits.SAMPLES or not 2 <= genes <= limits.GENES_TO_CLUSTER:
        raise InputError(
            f"expression has {samples} samples (rows) and {genes} genes (columns). The limits are "
            f"{MIN_SAMPLES} to {limits.SAMPLES:,} samples, "
            f"and 2 to {limits.GENES_TO_CLUSTER:,} genes."
        )
    if (constant := np.flatnonzero(np.ptp(y, axis=0) == 0)).size:
        name = getattr(expression, "columns", range(genes))[constant[0]]
        raise InputError(f"The gene in column {name} is constant, so it has no cluster. Drop it.")
    return y


def genes_in_order(expression: pd.DataFrame, genes: pd.Index) -> pd.DataFrame:
    if expression.columns.equals(genes):
        return expression
    if len(absent := genes.difference(expression.columns, sort=False)):
        raise InputError(
            f"expression lacks {len(absent)} of the fitted genes, such as {absent[0]!r}."
        )
    if genes.has_duplicates:
        raise InputError("A gene was named twice in the fit, so keep the fit's order of columns.")
    return expression[genes]


def stacked_regulators(regulators: Any, expression: ArrayLike, samples: int) -> np.ndarray:
    if regulators is None:
        return np.empty((samples, 0))
    if isinstance(regulators, Mapping):
        regulators = list(regulators.values())
    several = isinstance(regulators, list | tuple) and regulators and np.ndim(regulators[0]) == 2
    parts = [
        finite_matrix(align_samples(part, expression, "regulators"), "regulators")
        for part in (regulators if several else [regulators])
    ]
    if wrong := [len(part) for part in parts if len(part) != samples]:
        raise InputError(f"regulators has {wrong[0]} samples (rows), and expression has {samples}.")
    if sum(part.shape[1] for part in parts) > limits.REGULATORS:
        raise InputError(
            f"There are over {limits.REGULATORS:,} regulators, the limit. Select some."
        )
    return np.hstack(parts)
