"""ANCut beside its rivals on the same genes, shown as it falls."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from ..cluster.stability import OURS, Stability
from ..gene_sets.annotations import Annotations
from ..gene_sets.enrichment import count_enriched


def compare_methods(
    annotations: Annotations,
    genes: pd.Index,
    labels: dict[str, np.ndarray],
    stability: dict[str, Stability],
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "method": name,
            "sizes": ", ".join(map(str, np.bincount(found))),
            "agreement": adjusted_rand_score(labels[OURS], found),
            "stability": stability[name].overall if stability else np.nan,
            "enriched_terms": count_enriched(annotations, genes, found),
        }
        for name, found in labels.items()
    )
