"""The marginal Cox screen."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from ..errors import InputError
from ..numeric.columns import align_samples, finite_matrix
from ..numeric.multiple_testing import benjamini_hochberg
from .cox_newton import RiskSets, fit_genes


def cox_screen(
    expression: ArrayLike,
    time: ArrayLike,
    event: ArrayLike,
    entry: ArrayLike | None = None,
    covariates: ArrayLike | None = None,
) -> pd.DataFrame:
    """Fit a proportional-hazards model to each gene, with Efron's handling of ties.

    Parameters
    ----------
    expression
        Samples x genes, used as given.
    time, event
        Follow-up time, and 1 for an event or 0 for censoring. Pandas objects are matched to a
        DataFrame `expression` by sample, and arrays by position.
    entry
        When each sample joined the risk set, in the unit of `time`.
    covariates
        Samples x numeric columns, included in every gene's model.

    Returns
    -------
    By gene, in the input's order: `coef`, `se`, the Wald `p`, and the Benjamini-Hochberg `fdr`.
    All four are NaN for a gene with no finite estimate: one that is constant, or that orders the
    events perfectly.
    """
    values = finite_matrix(expression, "expression")
    times, events = _column(time, "time", expression), _column(event, "event", expression)
    entries = (
        np.full(len(values), -np.inf) if entry is None else _column(entry, "entry", expression)
    )
    if not np.isin(events, (0, 1)).all():
        raise InputError("event must hold 1 for an event and 0 for a censored time.")
    if not events.any():
        raise InputError("There are no events, so no Cox model can be fitted.")
    if (times < 0).any() or (entries >= times).any():
        raise InputError("Each time must be at least 0, and later than its entry.")
    adjust = None if covariates is None else _rows(covariates, "covariates", expression)
    coef, se = fit_genes(values, RiskSets.of(times, events, entries), adjust)
    p = 2 * ndtr(-np.abs(coef / se))
    genes = pd.Index(getattr(expression, "columns", range(len(p))), name="gene")
    return pd.DataFrame({"coef": coef, "se": se, "p": p, "fdr": benjamini_hochberg(p)}, genes)


def _rows(values: ArrayLike, name: str, expression: ArrayLike) -> np.ndarray:
    values = align_samples(values, expression, name)
    matrix = finite_matrix(np.asanyarray(values).reshape(len(np.atleast_1d(values)), -1), name)
    if len(matrix) != np.shape(expression)[0]:
        raise InputError(
            f"{name} has {len(matrix)} samples; expression has {np.shape(expression)[0]}."
        )
    return matrix


def _column(values: ArrayLike, name: str, expression: ArrayLike) -> np.ndarray:
    matrix = _rows(values, name, expression)
    if matrix.shape[1] != 1:
        raise InputError(f"{name} must hold one value for each sample.")
    return matrix[:, 0]
