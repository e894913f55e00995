"""The two matrices that are clustered: the kept genes' expression, and their stacked regulators."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..cluster.own_copy_number import NO_COLUMN
from ..errors import InputError
from ..numeric.columns import residuals, standardize
from ..numeric.threads import blocks, serial_blas, thread_map
from ..study.study import Kind
from .carriers import has_enough_carriers
from .impute import fill_with_means, impute

MAX_OTHER_FEATURES = 2000
_COPY_CORRELATION = 0.99


@dataclass(frozen=True)
class Matrices:
    expression: pd.DataFrame  # standardized
    regulators: np.ndarray  # standardized
    features: pd.DataFrame  # per regulator column: assay, kind, feature
    own: np.ndarray  # per gene, the column of its own copy number
    amplitude: np.ndarray | None  # per sample, the spread of its copy number over the genome
    removed: np.ndarray | None  # the columns that were regressed out of both matrices
    imputed: dict[str, int]  # values, by assay

    def without(self, direction: np.ndarray) -> "Matrices":
        """These matrices with one more direction among the samples regressed out."""
        removed = np.column_stack(
            [direction] if self.removed is None else [self.removed, direction]
        )
        y = residuals(self.expression.to_numpy(), removed)
        return replace(
            self,
            expression=pd.DataFrame(y, *self.expression.axes),
            regulators=residuals(self.regulators, removed),
            removed=removed,
        )


@serial_blas()
def build_matrices(
    expression: pd.DataFrame,
    assays: dict[str, pd.DataFrame],
    kinds: dict[str, Kind],
    to_remove: np.ndarray | None,
    own_only: bool = False,
) -> Matrices:
    """`expression` holds the kept genes, and `assays` every feature.

    `own_only` takes the genes' own copy number and nothing else, as modules need.
    """
    copy_number = first_copy_number(assays, kinds)
    if own_only:
        assays = {name: assay for name, assay in assays.items() if assay is copy_number}
    parts, imputed = [np.empty((len(expression), 0))], {}
    features: list[tuple[str, Kind, str]] = []
    for name, assay in assays.items():
        values = assay.to_numpy()
        is_calls = kinds[name] == "0/1"
        columns = _commonest(values) if is_calls else _useful_columns(assay, expression.columns)
        if not len(columns):
            raise InputError(f"No {name} feature varies between the samples. Leave {name} out.")
        imputed[name] = int(np.isnan(values[:, columns]).sum())
        # Finding neighbours for every gene would take time in the square of their number, and one
        # gene's mutations say nothing of another's.
        by_means = own_only or is_calls
        parts.append(fill_with_means(values[:, columns]) if by_means else impute(values, columns))
        _check_not_a_copy(name, pd.DataFrame(parts[-1], columns=assay.columns[columns]), expression)
        features += [(name, kinds[name], feature) for feature in assay.columns[columns]]
    y, x = (residuals(m, to_remove) for m in (expression.to_numpy(), np.hstack(parts)))
    amplitude = None if copy_number is None else _spreads(copy_number.to_numpy())
    table = pd.DataFrame(features, columns=["assay", "kind", "feature"])
    copies = table.feature[table.kind == "copy number"].drop_duplicates()
    own = pd.Series(copies.index, copies)
    return Matrices(
        pd.DataFrame(y, expression.index, expression.columns),
        x,
        table,
        own.reindex(expression.columns, fill_value=NO_COLUMN).to_numpy(int),
        amplitude,
        to_remove,
        imputed,
    )


def _spreads(values: np.ndarray) -> np.ndarray:
    """Of each sample. A few at a time stay in the processor's cache."""
    parts = thread_map(lambda rows: np.nanstd(values[rows], axis=1), blocks(len(values), 8))
    return np.concatenate(parts)


def first_copy_number(
    assays: dict[str, pd.DataFrame], kinds: dict[str, Kind]
) -> pd.DataFrame | None:
    return next((values for name, values in assays.items() if kinds[name] == "copy number"), None)


def _useful_columns(assay: pd.DataFrame, genes: pd.Index) -> np.ndarray:
    """The kept genes' own columns if the assay measures most of them; else its most variable."""
    own = assay.columns.get_indexer(genes)
    gene_level = (own >= 0).mean() >= 0.5
    columns = own[own >= 0] if gene_level else np.arange(assay.shape[1])
    values = assay.to_numpy()[:, columns]
    varies = np.fmax.reduce(values) > np.fmin.reduce(values)
    return columns[varies] if gene_level else _most_variable(assay.to_numpy(), columns[varies])


def _commonest(calls: np.ndarray) -> np.ndarray:
    """A driver acts on other genes, so it counts whether or not it is clustered itself."""
    return _most_variable(calls, np.flatnonzero(has_enough_carriers(calls)))


def _most_variable(values: np.ndarray, columns: np.ndarray) -> np.ndarray:
    # Rounded, so that the order of the samples does not break ties.
    variances = np.nanvar(values[:, columns], axis=0).astype(np.float32)
    return np.sort(columns[np.argsort(-variances, kind="stable")[:MAX_OTHER_FEATURES]])


def _check_not_a_copy(name: str, assay: pd.DataFrame, expression: pd.DataFrame) -> None:
    """Ranks catch the same data under another scale, such as RSEM beside its z-scores."""
    shared = assay.columns.intersection(expression.columns)[:100]
    if len(shared):
        left, right = (
            standardize(frame[shared].rank().to_numpy()) for frame in (assay, expression)
        )
        if np.median((left * right).sum(axis=0) / (len(left) - 1)) > _COPY_CORRELATION:
            raise InputError(
                f"The {name} regulator holds the same matrix as the expression. "
                "Pass another assay, such as copy number."
            )
