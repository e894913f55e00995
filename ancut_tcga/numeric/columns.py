"""Column-wise arithmetic on samples x features matrices."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..errors import InputError


def finite_matrix(values: ArrayLike, name: str) -> np.ndarray:
    """`values` as a two-dimensional float array, or an error that names the first bad cell."""
    try:
        # A masked cell is missing, whatever number lies under the mask.
        if isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(float), np.nan)
        matrix = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers only: {error}") from None
    if matrix.ndim != 2 or matrix.size == 0:
        raise InputError(f"{name} must be a matrix with rows and columns, not {matrix.shape}.")
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise InputError(
            f"{name} has a missing (NaN or masked) or infinite value at row {row}, "
            f"column {column}. Impute or drop it first."
        )
    return matrix


def align_samples(values: ArrayLike, expression: ArrayLike, name: str) -> ArrayLike:
    return align_rows(values, expression, ("expression", name), "sample")


def align_rows(values: ArrayLike, like: ArrayLike, names: tuple[str, str], noun: str) -> ArrayLike:
    """`values` in the order of the rows of `like`, where both name them. `names` is for errors."""
    if not isinstance(like, pd.DataFrame) or not isinstance(values, pd.Series | pd.DataFrame):
        return values
    ours, theirs = like.index, values.index
    if ours.equals(theirs):
        return values
    if ours.has_duplicates or theirs.has_duplicates:
        raise InputError(f"A {noun} is named twice in {' or in '.join(names)}.")
    if len(unshared := ours.symmetric_difference(theirs, sort=False)):
        raise InputError(
            f"{' and '.join(names)} name different {noun}s: {unshared[0]!r} is in only one. "
            f"Select the same {noun}s, or pass arrays to pair them by position."
        )
    return values.loc[ours]


def centred(matrix: np.ndarray, in_place: bool = False) -> np.ndarray:
    # Shifting by a row first makes a constant column exactly zero.
    shifted = np.subtract(matrix, matrix[0].copy(), out=matrix if in_place else None, order="C")
    shifted -= shifted.mean(axis=0)
    return shifted


def standardize(matrix: np.ndarray, in_place: bool = False) -> np.ndarray:
    """Mean 0 and standard deviation 1 (over n - 1); a constant column becomes zeros."""
    result = centred(matrix, in_place)
    spread = np.sqrt(np.einsum("ij,ij->j", result, result) / (len(matrix) - 1))
    result /= np.where(spread > 0, spread, 1)
    return result


def correlations(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Pearson correlation of each left column with each right one; 0 for a constant column."""
    return standardize(left).T @ standardize(right) / (len(left) - 1)


def residuals(matrix: np.ndarray, design: np.ndarray | None) -> np.ndarray:
    """What a linear model on `design` leaves of each column, standardized."""
    matrix = standardize(matrix)
    if design is None:
        return matrix
    basis = orthonormal_basis(design).astype(matrix.dtype)
    matrix -= basis @ (basis.T @ matrix)
    # What is left of a column that the design explains in full is rounding error.
    left = np.einsum("ij,ij->j", matrix, matrix) / len(matrix)
    return standardize(matrix * (left > np.finfo(matrix.dtype).eps))


def orthonormal_basis(design: np.ndarray) -> np.ndarray:
    """Of the centred columns; one that repeats the others adds nothing."""
    vectors, lengths, _ = np.linalg.svd(standardize(design), full_matrices=False)
    return vectors[:, lengths > 1e-6 * np.sqrt(len(design))]
