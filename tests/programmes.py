"""Simulated cohorts that share three programmes. The first one lowers the hazard."""

import numpy as np
import pandas as pd
from tiny import NAMES

GENES = NAMES.table.query("ensembl_gene_id != ''").sort_values("symbol")[::4][:300]
SYMBOLS = GENES.symbol.tolist()
PROGRAMME = pd.Series(np.repeat([0, 1, 2], 30), SYMBOLS[:90])


def simulate(seed, n=100, prefix="N", genes=300):
    """Log ratios, a clinical table, and the true programmes. Genes past 90 are noise."""
    rng, ids = np.random.default_rng(seed), [f"{prefix}{number}" for number in range(n)]
    truth, values = rng.normal(size=(n, 3)), rng.normal(size=(n, 300))
    values[:, :90] += truth[:, PROGRAMME]
    expression = pd.DataFrame(values * 0.5, ids, SYMBOLS)
    time = rng.exponential(40 * np.exp(0.7 * truth[:, 0])).round() + 1
    clinical = pd.DataFrame({"OS_MONTHS": time, "OS_STATUS": (rng.random(n) < 0.7) * 1}, ids)
    return expression.iloc[:, :genes], clinical, truth


EXPRESSION, CLINICAL, _ = simulate(0, prefix="P", genes=90)


def cluster_of(result, programme):
    return int(result.clusters.set_index("gene").cluster[PROGRAMME.index[30 * programme]])
