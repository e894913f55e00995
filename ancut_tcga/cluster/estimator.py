"""`ANCut`, the method as a scikit-learn estimator."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from .. import limits
from ..errors import InputError
from ..numeric.columns import align_samples, finite_matrix
from ..numeric.resampling import MIN_SAMPLES
from .gap import choose_k
from .graph import Objective
from .method import Method, Search, cluster_genes
from .partition import Seed, check_choice, check_cluster_count, seed_from
from .regulation import fit_regulation
from .similarity import Similarity


class ANCut(BaseEstimator):
    """Cluster genes by an assisted normalized cut (Teran Hidalgo, Wu and Ma 2017).

    Parameters
    ----------
    n_clusters
        A number, or "gap" to choose it by the GAP statistic, up to `max_clusters`.
    objective
        "regularized", "normalized", or the paper's "published"; see docs/methods.md.
    similarity
        "correlation" (negatives set to 0), "euclidean" (inverse distance), "absolute"
        (correlation) or "gaussian".
    alpha
        The elastic net's mix, from 0 (ridge) to 1 (lasso), or "cv" to cross-validate it.
    search
        "restarts", or the paper's "annealing", with `annealing_steps` as its B and
        `annealing_coefficient` as its L.

    Attributes
    ----------
    labels_, n_clusters_
        Each gene's cluster, from 0 and largest first; and their number.
    objective_, trace_
        The objective reached, and its course during the search.
    regulated_
        Samples x genes: the standardized prediction, or the expression itself if not `assisted_`.
    assisted_, association_p_
        Whether the regulators tell anything about expression, and the p-value of that test.
    regulated_weight_
        The share of the regulated similarity in the volume.
    coef_, alpha_, lambda_, r2_
        Regulators x genes on the standardized scale; the penalty; each gene's held-out R2.
    gap_
        The curve, with columns k, gap, se and threshold; None if `n_clusters` is a number.
    """

    def __init__(
        self,
        n_clusters: int | Literal["gap"] = "gap",
        *,
        objective: Objective = "regularized",
        similarity: Similarity = "correlation",
        alpha: float | Literal["cv"] = "cv",
        search: Search = "restarts",
        annealing_steps: int = 10_000,
        annealing_coefficient: float = 1000.0,
        max_clusters: int = 10,
        gap_references: int = 50,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.objective = objective
        self.similarity = similarity
        self.alpha = alpha
        self.search = search
        self.annealing_steps = annealing_steps
        self.annealing_coefficient = annealing_coefficient
        self.max_clusters = max_clusters
        self.gap_references = gap_references
        self.random_state = random_state

    def fit(self, expression: ArrayLike, regulators: Any) -> Self:
        """Cluster the columns of `expression`, which is samples x genes.

        `regulators` is a samples x features matrix, or a list or dict of them to stack.
        DataFrames are paired by their index, and arrays by position.
        """
        y = _checked_expression(expression)
        x = _stacked(regulators, expression, len(y))
        method, seed = self._method(), seed_from(self.random_state)
        if self.n_clusters != "gap":
            check_cluster_count(self.n_clusters, y.shape[1])

        regulation = fit_regulation(y, x, None if self.alpha == "cv" else float(self.alpha), seed)
        views = method.views(y, regulation)
        if self.n_clusters == "gap":
            choice = choose_k(views, method, self.max_clusters, self.gap_references, seed)
            self.n_clusters_, self.gap_ = choice.k, choice.curve
        else:
            self.n_clusters_, self.gap_ = int(self.n_clusters), None
        found = cluster_genes(views, method, self.n_clusters_, seed)

        self.labels_, self.objective_, self.trace_ = found.labels, found.objective, found.trace
        self.regulated_, self.coef_ = regulation.regulated, regulation.coefficients
        self.alpha_, self.lambda_, self.r2_ = regulation.alpha, regulation.penalty, regulation.r2
        self.assisted_, self.association_p_ = regulation.assisted, regulation.association_p
        self.regulated_weight_ = views.weight if regulation.assisted else 0.0
        self.n_features_in_ = y.shape[1]
        if isinstance(expression, pd.DataFrame):
            self.feature_names_in_ = expression.columns.to_numpy(object)
        return self

    def fit_predict(self, expression: ArrayLike, regulators: Any) -> np.ndarray:
        return self.fit(expression, regulators).labels_

    def _method(self) -> Method:
        check_choice("objective", self.objective, Objective)
        check_choice("similarity", self.similarity, Similarity)
        check_choice("search", self.search, Search)
        if self.alpha != "cv" and not (isinstance(self.alpha, Real) and 0 <= self.alpha <= 1):
            raise InputError(f'alpha must be "cv" or a number from 0 to 1, not {self.alpha!r}.')
        for name, least in (("max_clusters", 2), ("gap_references", 2), ("annealing_steps", 1)):
            if not isinstance(getattr(self, name), Integral) or getattr(self, name) < least:
                raise InputError(f"{name} must be a whole number of at least {least}.")
        if not self.annealing_coefficient > 0:
            raise InputError("annealing_coefficient must be positive.")
        annealing = self.annealing_steps, self.annealing_coefficient
        return Method(self.objective, self.similarity, self.search, *annealing)


def _checked_expression(expression: ArrayLike) -> np.ndarray:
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


def _stacked(regulators: Any, expression: ArrayLike, samples: int) -> np.ndarray:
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
