"""`ANCut`, the method as a scikit-learn estimator."""

from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..errors import InputError
from ..numeric.columns import finite_matrix, standardize
from .choice import choose_by_gap, choose_stable
from .gap import measure_gap
from .graph import Objective
from .inputs import checked_expression, genes_in_order, stacked_regulators
from .method import Method, Search, cluster_genes
from .partition import Seed, check_choice, check_cluster_count, seed_from
from .regulation import fit_regulation
from .similarity import Similarity
from .stability import Resampling


class ANCut(TransformerMixin, BaseEstimator):
    """Cluster genes by an assisted normalized cut (Teran Hidalgo, Wu and Ma 2017).

    Like scikit-learn's `FeatureAgglomeration`, it clusters the columns of a samples x genes matrix.
    Unlike it, `fit` uses its second argument, the regulators.

    Parameters
    ----------
    n_clusters
        A number, or "gap" to choose it: the GAP statistic sets a ceiling, and K is the largest at
        which every cluster comes back in random halves of the samples. If none does, K is 1.
    objective
        "regularized", "normalized", or the paper's "published"; see docs/methods.md.
    similarity
        "correlation" (negatives set to 0), "euclidean" (inverse distance), "absolute"
        (correlation) or "gaussian".
    alpha
        The elastic net's mix, from 0 (ridge) to 1 (lasso), or "cv" to cross-validate it. This is
        glmnet's alpha, which scikit-learn calls `l1_ratio`. What scikit-learn calls `alpha`, the
        strength of the penalty, is always cross-validated, and ends up in `lambda_`.
    search
        "restarts", or the paper's "annealing".
    annealing_steps, annealing_coefficient
        The paper's B and L.
    max_clusters, gap_references
        The largest K that "gap" tries, and the number of reference sets that it draws.
    require_stable
        False takes the GAP statistic's own choice, as the paper does.
    random_state
        A seed, a NumPy generator, or None for a fresh seed.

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
    coef_
        Regulators x genes, both standardized. scikit-learn's linear models hold the transpose, on
        the scale of the input.
    alpha_, lambda_, r2_
        The mix and the strength of the penalty, and each gene's held-out R2. Without regulators,
        these, `coef_` and `association_p_` are None.
    gap_, levels_
        The curve, with columns k, gap, se, threshold, stability and halves; and the labels at each
        K that was tried. Both are None if `n_clusters` is a number.
    n_features_in_, feature_names_in_
        The number of genes, and their names if `expression` was a DataFrame.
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
        require_stable: bool = True,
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
        self.require_stable = require_stable
        self.random_state = random_state

    def fit(self, expression: ArrayLike, regulators: Any = None) -> Self:
        """Cluster the genes.

        Parameters
        ----------
        expression
            Samples x genes, without missing values. Each gene is standardized.
        regulators
            A samples x features matrix, a list or dict of them to stack, or None for expression
            alone. DataFrames are paired by their index, and arrays by position.
        """
        y = checked_expression(expression)
        x = stacked_regulators(regulators, expression, len(y))
        method, seed = self._method(), seed_from(self.random_state)
        if self.n_clusters != "gap":
            check_cluster_count(self.n_clusters, y.shape[1])

        alpha = None if self.alpha == "cv" else float(self.alpha)
        regulation = fit_regulation(y, x, alpha, seed) if x.size else None
        prediction = regulation.prediction if regulation else None
        views, choice = method.views(y, prediction), None
        if self.n_clusters == "gap":
            gap = measure_gap(views, method, self.max_clusters, self.gap_references, seed)
            resampling = Resampling(views.observed, standardize(x), regulation, method, seed)
            choice = choose_stable(gap, resampling) if self.require_stable else choose_by_gap(gap)
            found = choice.levels[choice.k]
        else:
            found = cluster_genes(views, method, int(self.n_clusters), seed)

        self.labels_, self.n_clusters_ = found.labels, int(found.labels.max()) + 1
        self.objective_, self.trace_ = found.objective, found.trace
        self.gap_ = choice.curve if choice else None
        self.levels_ = {k: level.labels for k, level in choice.levels.items()} if choice else None
        self.assisted_, self.regulated_weight_ = prediction is not None, views.regulated_weight
        self.regulated_ = prediction.regulated if prediction else views.observed
        self.association_p_ = regulation.association_p if regulation else None
        self.coef_ = regulation.coefficients if regulation else None
        self.alpha_ = regulation.alpha if regulation else None
        self.lambda_ = regulation.penalty if regulation else None
        self.r2_ = regulation.r2 if regulation else None
        self.n_features_in_ = y.shape[1]
        if isinstance(expression, pd.DataFrame):
            self.feature_names_in_ = expression.columns.to_numpy(object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def fit_predict(self, expression: ArrayLike, regulators: Any = None) -> np.ndarray:
        """Fit as `fit` does, and return `labels_`: one label for each gene, not for each sample."""
        return self.fit(expression, regulators).labels_

    def transform(self, expression: ArrayLike, /) -> np.ndarray:
        """Each cluster's mean expression in each sample, as `FeatureAgglomeration` pools it.

        Parameters
        ----------
        expression
            Samples x genes, used as given: standardize it first if the genes differ in scale. If
            the fit saw a DataFrame, a DataFrame's genes are found by name, among any others.

        Returns
        -------
        Samples x clusters.
        """
        check_is_fitted(self, "labels_")
        if isinstance(expression, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            expression = genes_in_order(expression, pd.Index(self.feature_names_in_))
        values = finite_matrix(expression, "expression")
        if values.shape[1] != self.n_features_in_:
            raise InputError(
                f"expression has {values.shape[1]} genes (columns), and the fit had "
                f"{self.n_features_in_}."
            )
        means = [values[:, self.labels_ == c].mean(axis=1) for c in range(self.n_clusters_)]
        return np.column_stack(means)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """The names of the columns of `transform`: ancut0, ancut1, ..., numbered as `labels_`."""
        check_is_fitted(self, "labels_")
        return np.array([f"ancut{cluster}" for cluster in range(self.n_clusters_)], object)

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
        return Method(
            self.objective,
            self.similarity,
            self.search,
            self.annealing_steps,
            self.annealing_coefficient,
        )
