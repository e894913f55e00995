"""Local search over partitions.

Each gene's summed weight to each cluster is kept, in both matrices, so a move is priced in O(1)
and applied in O(genes).
"""

from typing import NamedTuple

import numpy as np

from ..numeric.kernels import inner_kernel, kernel

# Keeps the cost of a cluster without any inner weight finite. Weights arrive scaled near 1.
_TINY = 1e-9
_NEVER = 1e300  # the price of a move that cannot be made; fast maths has no infinity
_MAX_SWEEPS = 200


class State(NamedTuple):
    w: np.ndarray  # genes x genes, float32: the weights that are cut
    v: np.ndarray  # genes x genes, float32: the weights of the volume
    normalized: bool
    min_size: int
    labels: np.ndarray
    sizes: np.ndarray
    degree: np.ndarray  # per gene, its weight in w to all others, plus the leak
    loops: np.ndarray  # per gene, its weight in v to itself
    links_w: np.ndarray  # clusters x genes
    links_v: np.ndarray
    cut: np.ndarray
    volume: np.ndarray


def start(
    w: np.ndarray,
    v: np.ndarray,
    normalized: bool,
    leak: float,
    min_size: int,
    labels: np.ndarray,
    k: int,
) -> State:
    """The state of `labels`, which the search then changes in place.

    `w` has a zero diagonal, and `leak` is a weight that each gene adds to its cluster's cut.
    """
    genes = len(w)
    links_w, links_v = np.zeros((k, genes)), np.zeros((k, genes))
    sizes, degree = np.zeros(k, np.int64), np.full(genes, leak)
    cut, volume, loops = np.zeros(k), np.zeros(k), np.zeros(genes)
    state = State(
        w, v, normalized, min_size, labels, sizes, degree, loops, links_w, links_v, cut, volume
    )
    _add_up(state)
    return state


@kernel(fastmath=True)
def _add_up(s: State) -> None:
    genes = len(s.labels)
    for gene in range(genes):
        cluster = s.labels[gene]
        s.sizes[cluster] += 1
        s.loops[gene] = s.v[gene, gene]
        for other in range(genes):
            s.links_w[cluster, other] += s.w[gene, other]
            s.links_v[cluster, other] += s.v[gene, other]
    for gene in range(genes):
        home = s.labels[gene]
        for cluster in range(len(s.sizes)):
            s.degree[gene] += s.links_w[cluster, gene]
        s.cut[home] += s.degree[gene] - s.links_w[home, gene]
        s.volume[home] += s.links_v[home, gene]


@inner_kernel(error_model="numpy", inline="always")
def _cost(cut: float, volume: float, normalized: bool) -> float:
    cut, volume = max(cut, 0.0), max(volume, 0.0)
    return (cut + _TINY) / (volume + _TINY + (cut if normalized else 0.0))


@inner_kernel(inline="always")
def _after(s: State, gene: int, cluster: int, sign: float) -> tuple[float, float]:
    """A cluster's cut and volume once `gene` has joined it (sign 1) or left it (sign -1)."""
    cut = s.cut[cluster] + sign * (s.degree[gene] - 2 * s.links_w[cluster, gene])
    volume = s.volume[cluster] + sign * 2 * s.links_v[cluster, gene] + s.loops[gene]
    return cut, volume


@inner_kernel(error_model="numpy")
def _change(s: State, gene: int, cluster: int, sign: float) -> float:
    cut, volume = _after(s, gene, cluster, sign)
    return _cost(cut, volume, s.normalized) - _cost(s.cut[cluster], s.volume[cluster], s.normalized)


@inner_kernel()
def _move(s: State, gene: int, target: int) -> None:
    for cluster, sign in ((s.labels[gene], -1.0), (target, 1.0)):
        s.cut[cluster], s.volume[cluster] = _after(s, gene, cluster, sign)
        s.sizes[cluster] += int(sign)
        for other in range(len(s.labels)):
            s.links_w[cluster, other] += sign * s.w[gene, other]
            s.links_v[cluster, other] += sign * s.v[gene, other]
    s.labels[gene] = target


@kernel()
def total(s: State) -> float:
    value = 0.0
    for cluster in range(len(s.sizes)):
        value += _cost(s.cut[cluster], s.volume[cluster], s.normalized)
    return value


@inner_kernel(fastmath=True, error_model="numpy")
def _least_rises(s: State) -> np.ndarray:
    """Each gene's least rise by any move, with the genes side by side in the vector lanes."""
    genes, normalized = len(s.labels), s.normalized
    labels, degree, loops = s.labels, s.degree, s.loops
    leaving, joining = np.empty(genes), np.empty(genes)
    for gene in range(genes):
        leaving[gene], joining[gene] = 0.0, _NEVER
    for cluster in range(len(s.sizes)):
        cut, volume = s.cut[cluster], s.volume[cluster]
        links_w, links_v = s.links_w[cluster], s.links_v[cluster]
        before = _cost(cut, volume, normalized)
        for gene in range(genes):
            home = labels[gene] == cluster
            sign = -1.0 if home else 1.0
            cut_after = cut + sign * (degree[gene] - 2 * links_w[gene])
            volume_after = volume + sign * 2 * links_v[gene] + loops[gene]
            change = _cost(cut_after, volume_after, normalized) - before
            leaving[gene] += change if home else 0.0
            joining[gene] = min(joining[gene], _NEVER if home else change)
    for gene in range(genes):
        leaving[gene] += joining[gene]
    return leaving


@kernel()
def sweep(s: State, allowances: np.ndarray) -> int:
    """Move each gene to its best other cluster if the rise is under its allowance; count moves.

    Only the genes that would move at the sweep's start are visited, and each is priced anew.
    """
    moves, least_rises = 0, _least_rises(s)
    for gene in range(len(s.labels)):
        home = s.labels[gene]
        if least_rises[gene] >= allowances[gene] or s.sizes[home] <= s.min_size:
            continue
        best, least = home, allowances[gene] - _change(s, gene, home, -1.0)
        for cluster in range(len(s.sizes)):
            change = _change(s, gene, cluster, 1.0)
            if cluster != home and change < least:
                best, least = cluster, change
        if best != home:
            _move(s, gene, best)
            moves += 1
    return moves


@kernel()
def fill_small_clusters(s: State) -> None:
    """Bring each cluster up to the minimum size with the genes that cost least to move."""
    for cluster in range(len(s.sizes)):
        while s.sizes[cluster] < s.min_size:
            best, least = -1, np.inf
            for gene in range(len(s.labels)):
                if s.sizes[s.labels[gene]] > s.min_size:
                    change = _change(s, gene, s.labels[gene], -1.0) + _change(s, gene, cluster, 1.0)
                    if change < least:
                        best, least = gene, change
            _move(s, int(best), cluster)


@kernel()
def descend(s: State, allowances: np.ndarray, trace: np.ndarray) -> int:
    """Sweep once per row of `allowances`, then by its last row until nothing moves.

    Writes the objective after each sweep to `trace`, and returns the number of sweeps.
    """
    last = len(allowances) - 1
    for step in range(len(trace)):
        moves = sweep(s, allowances[min(step, last)])
        trace[step] = total(s)
        if moves == 0 and step >= last:
            return step + 1
    return len(trace)


def improve(s: State, temperatures: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Anneal for one sweep at each temperature, descend to a local minimum, return the trace."""
    fill_small_clusters(s)
    allowances = np.full((len(temperatures) + 1, len(s.labels)), -1e-12)
    allowances[:-1] = temperatures[:, None] * rng.standard_exponential(allowances[:-1].shape)
    trace = np.empty(len(allowances) + _MAX_SWEEPS)
    return trace[: descend(s, allowances, trace)]


def anneal_as_published(
    s: State, steps: int, coefficient: float, rng: np.random.Generator
) -> np.ndarray:
    """Steps 2 to 5 of the paper, with its B and L. Returns the objective after each step."""
    fill_small_clusters(s)
    trace = np.empty(steps)
    _published_steps(s, rng.random((steps, 4)), float(coefficient), trace, np.empty(len(s.sizes)))
    return trace


@kernel()
def _published_steps(
    s: State, draws: np.ndarray, coefficient: float, trace: np.ndarray, odds: np.ndarray
) -> None:
    for step in range(len(draws)):
        for cluster in range(len(odds)):
            odds[cluster] = s.sizes[cluster] ** 2
        loser = _pick(odds, draws[step, 0])
        for cluster in range(len(odds)):
            odds[cluster] = (cluster != loser) / odds[cluster]
        gainer = _pick(odds, draws[step, 1])
        gene, remaining = -1, int(draws[step, 2] * s.sizes[loser])
        while remaining >= 0:
            gene += 1
            remaining -= s.labels[gene] == loser
        rise = _change(s, gene, loser, -1.0) + _change(s, gene, gainer, 1.0)
        accepted = draws[step, 3] < np.exp(-coefficient * np.log(step + 2) * max(rise, 0.0))
        if accepted and s.sizes[loser] > s.min_size:
            _move(s, gene, gainer)
        trace[step] = total(s)


@inner_kernel()
def _pick(odds: np.ndarray, draw: float) -> int:
    remaining = 0.0
    for weight in odds:
        remaining += weight * draw
    for index in range(len(odds)):
        remaining -= odds[index]
        if remaining < 0:
            return index
    return len(odds) - 1
