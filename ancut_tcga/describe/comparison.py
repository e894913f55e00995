"""ANCut beside its rivals on the same genes, shown as it falls."""

import numpy as np
import pandas as pd

from ..cluster.clustering import Contender
from ..cluster.stability import adjusted_rand
from ..gene_sets.annotations import Annotations
from ..gene_sets.enrichment import count_enriched


def compare_methods(
    annotations: Annotations, genes: pd.Index, contenders: dict[str, Contender]
) -> pd.DataFrame:
    """The first of the `contenders` is ours."""
    ours = next(iter(contenders.values()))
    return pd.DataFrame(
        {
            "method": name,
            "sizes": ", ".join(map(str, np.bincount(contender.labels))),
            "agreement": adjusted_rand(ours.labels, contender.labels),
            "stability": contender.stability,
            "enriched_terms": count_enriched(annotations, genes, contender.labels),
        }
        for name, contender in contenders.items()
    )
