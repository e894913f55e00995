"""The matrices that are given to `ANCut`, checked and paired."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import limits
from ..errors import InputError
from ..numeric.columns import align_samples, finite_matrix, standardize
from ..numeric.resampling import MIN_SAMPLES
from .own_copy_number import NO_COLUMN, own_values

_GENES_COMPARED = 1000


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


def stacked_regulators(
    regulators: Any, expression: ArrayLike, y: np.ndarray, by_position: bool
) -> tuple[np.ndarray, np.ndarray]:
    """One matrix, and the column of each gene's own copy number in it.

    Those columns are found by name. `by_position` also tries a matrix that is as wide as `y`.
    """
    own = np.full(y.shape[1], NO_COLUMN)
    if regulators is None:
        return np.empty((len(y), 0)), own
    if isinstance(regulators, Mapping):
        regulators = list(regulators.values())
    several = isinstance(regulators, list | tuple) and regulators and np.ndim(regulators[0]) == 2
    parts: list[np.ndarray] = []
    strongest = -np.inf
    for given in regulators if several else [regulators]:
        part = finite_matrix(align_samples(given, expression, "regulators"), "regulators")
        if len(part) != len(y):
            raise InputError(
                f"regulators has {len(part)} samples (rows), and expression has {len(y)}."
            )
        columns = _same_genes(given, expression, part.shape[1], y.shape[1], by_position)
        # Methylation is named by gene too, but expression rises with copy number alone.
        if columns is not None and (strength := _rise_together(y, part, columns)) > strongest:
            before = sum(earlier.shape[1] for earlier in parts)
            own, strongest = np.where(columns == NO_COLUMN, NO_COLUMN, before + columns), strength
        parts.append(part)
    if sum(part.shape[1] for part in parts) > limits.REGULATORS:
        raise InputError(
            f"There are over {limits.REGULATORS:,} regulators, the limit. Select some."
        )
    return parts[0] if len(parts) == 1 else np.hstack(parts), own


def check_pairs_fit(genes: int, regulators: int) -> None:
    """For a method that holds every pair of genes, and of regulator and gene."""
    if genes > limits.GENES_IN_PAIRS:
        raise InputError(
            f"{genes:,} genes are over the limit of {limits.GENES_IN_PAIRS:,} for this objective, "
            f"similarity and search. The default ones take {limits.GENES_TO_CLUSTER:,}."
        )
    if regulators > limits.REGULATORS_IN_PAIRS:
        raise InputError(
            f"There are over {limits.REGULATORS_IN_PAIRS:,} regulators, the elastic net's limit. "
            "Select some."
        )


def _same_genes(
    part: Any, expression: Any, width: int, genes: int, by_position: bool
) -> np.ndarray | None:
    if _has_names(part) and _has_names(expression):
        first = pd.Series(range(width), part.columns)[~part.columns.duplicated()]
        return first.reindex(expression.columns, fill_value=NO_COLUMN).to_numpy()
    return np.arange(genes) if by_position and width == genes else None


def _has_names(values: Any) -> bool:
    return isinstance(values, pd.DataFrame) and not isinstance(values.columns, pd.RangeIndex)


def _rise_together(y: np.ndarray, part: np.ndarray, columns: np.ndarray) -> float:
    some = slice(None, None, -(-y.shape[1] // _GENES_COMPARED))
    return float(np.vdot(standardize(y[:, some]), standardize(own_values(part, columns[some]))))
