"""`ANCut`, the method as a scikit-learn estimator."""

from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..errors import InputError
from ..limits import LANDMARKS
from ..numeric.columns import finite_matrix, standardize
from .choice import DEFAULT_MAX_K, choose_by_gap, choose_stable
from .gap import measure_gap
from .graph import MIN_CLUSTER_SIZE, Objective, Partition
from .held_out import K_GRID, choose_by_coherence
from .inputs import check_pairs_fit, checked_expression, genes_in_order, stacked_regulators
from .method import Method, Search, cluster_genes
from .modules import Transcriptome, find_modules
from .partition import Seed, check_choice, check_cluster_count, seed_from
from .regulation import fit_regulation
from .similarity import Similarity
from .stability import Resampling

# The fitted attributes that only some fits have.
_OPTIONAL = (
    "association_p_",
    "coef_",
    "alpha_",
    "lambda_",
    "r2_",
    "gap_",
    "coherence_",
    "levels_",
    "core_",
)


class ANCut(TransformerMixin, BaseEstimator):
    """Cluster genes by an assisted normalized cut (Teran Hidalgo, Wu and Ma 2017).

    Like scikit-learn's `FeatureAgglomeration`, it clusters the columns of a samples x genes matrix.
    Unlike it, `fit` uses its second argument, the regulators.

    Over 2,500 genes, the default objective, similarity and search take a path that is linear in the
    genes. It uses each gene's own copy number in place of the elastic net, and "gap" then chooses K
    by the modules' coherence in held-out samples.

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
        The number of steps in the paper's annealing (its B), and how quickly that cools (its L).
    max_clusters, gap_references
        The largest K that "gap" tries, and the number of reference sets that it draws. None is 10,
        or 100 for over 2,500 genes.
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
        the scale of the input. For over 2,500 genes it is sparse, and holds the own slopes alone.
    alpha_, lambda_, r2_
        The mix and the strength of the penalty, and each gene's held-out R2. They are None where no
        elastic net was fitted; so are `coef_` and `association_p_` where no regulator was tried.
    gap_, levels_
        The curve, with columns k, gap, se, threshold, stability and halves; and the labels at each
        K that was tried. Both are None if `n_clusters` is a number.
    coherence_, core_
        For over 2,500 genes: the curve that takes the place of `gap_`, with columns k and
        coherence; and whether each gene belongs firmly to its module. Otherwise None.
    n_features_in_, feature_names_in_
        The number of genes, and their names if `expression` was a DataFrame.
    """

    association_p_: float | None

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
        max_clusters: int | None = None,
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
            alone. DataFrames are paired by their index, and arrays by position. A gene's own copy
            number is found by its column's name or, among over 2,500 genes, by its position.
        """
        y, method = checked_expression(expression), self._method()
        many_genes = method.scales and y.shape[1] > LANDMARKS
        x, own = stacked_regulators(regulators, expression, y, by_position=many_genes)
        if self.n_clusters != "gap":
            check_cluster_count(
                self.n_clusters, LANDMARKS // MIN_CLUSTER_SIZE if many_genes else y.shape[1]
            )
        for name in _OPTIONAL:
            setattr(self, name, None)
        seed = seed_from(self.random_state)
        if many_genes:
            found = self._fit_modules(y, x, own, seed)
        else:
            check_pairs_fit(y.shape[1], x.shape[1])
            found = self._fit_pairs(y, x, own, method, seed)
        self.labels_, self.n_clusters_ = found.labels, int(found.labels.max()) + 1
        self.objective_, self.trace_ = found.objective, found.trace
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

    def _fit_pairs(
        self, y: np.ndarray, x: np.ndarray, own: np.ndarray, method: Method, seed: int
    ) -> Partition:
        regulation = prediction = None
        if x.size:
            alpha = None if self.alpha == "cv" else float(self.alpha)
            regulation = fit_regulation(y, x, alpha, seed, own=own)
            prediction, self.association_p_ = regulation.prediction, regulation.association_p
            self.coef_, self.r2_ = regulation.coefficients, regulation.r2
            self.alpha_, self.lambda_ = regulation.alpha, regulation.penalty
        views = method.views(y, prediction)
        self.assisted_, self.regulated_weight_ = prediction is not None, views.regulated_weight
        self.regulated_ = prediction.regulated if prediction else views.observed
        if self.n_clusters != "gap":
            return cluster_genes(views, method, int(self.n_clusters), seed)
        gap = measure_gap(
            views, method, self.max_clusters or DEFAULT_MAX_K, self.gap_references, seed
        )
        resampling = Resampling(views.observed, standardize(x), regulation, method, seed)
        choice = choose_stable(gap, resampling) if self.require_stable else choose_by_gap(gap)
        self.gap_ = choice.curve
        self.levels_ = {k: level.labels for k, level in choice.levels.items()}
        return choice.levels[choice.k]

    def _fit_modules(self, y: np.ndarray, x: np.ndarray, own: np.ndarray, seed: int) -> Partition:
        data = Transcriptome.of(y, x, own, seed)
        if self.n_clusters == "gap":
            choice = choose_by_coherence(data, self.max_clusters or K_GRID[-1], seed)
            modules = find_modules(data, choice.k, choice.curve.k.tolist(), seed)
            self.coherence_ = choice.curve
            self.levels_ = {k: level.labels for k, level in modules.levels.items()}
        else:
            modules = find_modules(data, int(self.n_clusters), [], seed)
        self.core_, self.association_p_ = modules.core, data.association_p
        self.assisted_, self.regulated_weight_ = data.assisted, 0.0
        regulated = data.regulated(modules.slopes)
        self.regulated_ = data.expression if regulated is None else regulated
        if modules.slopes is not None:
            genes = np.flatnonzero(modules.slopes)
            self.coef_ = sparse.csc_array(
                (modules.slopes[genes], (own[genes], genes)), (x.shape[1], len(own))
            )
        return modules.partition

    def _method(self) -> Method:
        check_choice("objective", self.objective, Objective)
        check_choice("similarity", self.similarity, Similarity)
        check_choice("search", self.search, Search)
        if self.alpha != "cv" and not (isinstance(self.alpha, Real) and 0 <= self.alpha <= 1):
            raise InputError(f'alpha must be "cv" or a number from 0 to 1, not {self.alpha!r}.')
        for name, least in (("max_clusters", 2), ("gap_references", 2), ("annealing_steps", 1)):
            if name == "max_clusters" and self.max_clusters is None:
                continue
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
