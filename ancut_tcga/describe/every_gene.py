"""Every gene of the input: its cluster, or why it has none and which one it is nearest to."""

import numpy as np
import pandas as pd

from ..cohort.impute import fill_with_means
from ..cohort.merge import MAX_MISSING
from ..cohort.prepared import Prepared
from ..cohort.transform import normal_scores
from ..numeric.columns import residuals
from ..numeric.labels import among
from ..numeric.threads import blocks, thread_map

REASONS = {
    "": "",
    "not_measured": "on the gene list, but not measured",
    "sparse": f"missing in over {MAX_MISSING:.0%} of the samples",
    "flat": "one value in over half of the samples",
    "not_listed": "not on the gene list",
    "no_estimate": "the screen could not rank it",
    "screened_out": "screened out",
    "no_go": "no GO biological process",
}
_GENES_PER_JOB = 1000


def account_for_genes(
    prepared: Prepared, prescreen: pd.DataFrame, members: pd.DataFrame, scores: np.ndarray
) -> pd.DataFrame:
    """`prescreen` is indexed by gene, and `members` is the table of the clustered genes."""
    genes = prepared.input_genes.union(prescreen.index).rename("gene")
    screen = prescreen.reindex(genes)
    first_that_applies = {
        "": among(genes, members.gene),
        "not_measured": ~among(genes, prepared.input_genes),
        "sparse": ~among(genes, prepared.cohort.expression.columns),
        "flat": ~among(genes, prepared.expression.values.columns),
        "not_listed": screen.selected.isna(),
        "no_go": screen.selected.eq(True),
        "no_estimate": screen.strength.isna(),
    }
    codes = np.select(list(first_that_applies.values()), list(first_that_applies), "screened_out")
    table = pd.DataFrame({"code": codes}, genes)
    table["reason"] = table.code.map(REASONS)

    measured = (
        prepared.expression.values,
        _ranked(prepared.cohort.expression[genes[codes == "flat"]]),
    )
    nearest = pd.concat(
        [_nearest(x, scores, prepared.cohort.to_remove) for x in measured if not x.empty]
    )
    own = members.set_index("gene")[["cluster", "membership"]]
    table = table.join(pd.concat([own, nearest[~among(nearest.index, members.gene)]]))

    known = prepared.names.table.drop_duplicates("symbol").set_index("symbol").reindex(genes)
    known = known.fillna("")
    table["location"] = known.location
    # A current symbol means its own gene, even where that gene was not measured.
    not_aliases = {"", *prepared.names.table.symbol.tolist()}
    table["aliases"] = [
        ", ".join(name for name in names.split("|") if name not in not_aliases)
        for names in (known.prev_symbol + "|" + known.alias_symbol).tolist()
    ]
    return table.reset_index()


def _ranked(observed: pd.DataFrame) -> pd.DataFrame:
    """The normal scores of those genes that vary at all."""
    varying = observed.loc[:, observed.max() > observed.min()]
    if varying.empty:
        return varying
    return pd.DataFrame(fill_with_means(normal_scores(varying.to_numpy())[0]), *varying.axes)


def _nearest(
    expression: pd.DataFrame, scores: np.ndarray, to_remove: np.ndarray | None
) -> pd.DataFrame:
    values = expression.to_numpy()

    def correlations(genes: slice) -> np.ndarray:
        return residuals(values[:, genes], to_remove).T @ scores / (len(scores) - 1)

    r = np.vstack(thread_map(correlations, blocks(values.shape[1], _GENES_PER_JOB)))
    found = {"cluster": r.argmax(axis=1) + 1, "membership": r.max(axis=1)}
    return pd.DataFrame(found, expression.columns)
