"""Whether the regulators tell anything about expression at all."""

import numpy as np

from ..numeric.columns import centred
from ..numeric.kernels import kernel
from ..numeric.resampling import sample_orders
from ..numeric.threads import blocks, thread_map

PERMUTATIONS = 999
# The test's time grows with the square of the samples, and what this many cannot see is of no use.
SAMPLES_TESTED = 1000


def association_p(y: np.ndarray, x: np.ndarray, seed: int, removed: np.ndarray | None) -> float:
    """Permutation p-value of the inner product of the two sample-by-sample Gram matrices.

    The regulated part is a linear map of expression, so it resembles expression even when the
    regulators are noise. This test does not share that flaw.
    """
    if len(y) > SAMPLES_TESTED:
        rows = np.random.default_rng(seed).permutation(len(y))[:SAMPLES_TESTED]
        y, x, removed = (
            centred(y[rows]),
            centred(x[rows]),
            None if removed is None else removed[rows],
        )
    if removed is not None:
        # Residuals of one design look alike; in a basis of the residual space they do not.
        design = np.column_stack([np.ones(len(y)), removed])
        basis = np.linalg.svd(design)[0][:, np.linalg.matrix_rank(design) :]
        y, x = basis.T @ y, basis.T @ x
    left, right = ((m @ m.T).astype(np.float32) for m in (y, x))
    orders = sample_orders(len(y), PERMUTATIONS, seed)
    products = np.concatenate(
        thread_map(lambda part: _products(left, right, orders[part]), blocks(len(orders), 250))
    )
    return float(np.mean(products >= products[0]))


@kernel(fastmath=True)
def _products(left: np.ndarray, right: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """For each order of the samples of `right`, the inner product below the diagonal."""
    products = np.empty(len(orders))
    for index, order in enumerate(orders):
        products[index] = 0
        for i in range(len(order)):
            left_row, right_row = left[i], right[order[i]]
            total = np.float32(0)
            for j in range(i):
                total += left_row[j] * right_row[order[j]]
            products[index] += total
    return products
