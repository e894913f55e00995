"""A simulated transcriptome: modules of unequal size, unrelated genes, and copy-number blocks."""

from dataclasses import dataclass

import numpy as np

UNRELATED = -1
_UNRELATED_SHARE = 0.3
_LARGEST_OVER_SMALLEST = 10
_BLOCKS = 40


@dataclass(frozen=True)
class SimulatedModules:
    """Samples x genes. Each block of neighbours shares its copy number, whatever their modules."""

    expression: np.ndarray
    copy_number: np.ndarray
    labels: np.ndarray  # each gene's module, or UNRELATED
    blocks: np.ndarray


def simulate_modules(samples: int, genes: int, modules: int, seed: int) -> SimulatedModules:
    rng = np.random.default_rng(seed)
    sizes = np.geomspace(1, _LARGEST_OVER_SMALLEST, modules)
    labels = rng.choice(modules, genes, p=sizes / sizes.sum())
    labels[rng.random(genes) < _UNRELATED_SHARE] = UNRELATED
    blocks = np.arange(genes) * _BLOCKS // genes

    def normal(columns: int) -> np.ndarray:
        return rng.standard_normal((samples, columns), np.float32)

    loadings = rng.uniform(0.5, 1.2, genes) * (labels != UNRELATED)
    copy_number = normal(_BLOCKS)[:, blocks] + 0.2 * normal(genes)
    expression = normal(genes) + normal(modules)[:, labels] * loadings.astype(np.float32)
    expression += copy_number * rng.uniform(0.2, 0.9, genes).astype(np.float32)
    return SimulatedModules(expression, copy_number, labels, blocks)
