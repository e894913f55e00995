"""Results of format 1, brought up to today's as they are read. Nothing stored is lost."""

from typing import Any

import numpy as np
import pandas as pd

from ..describe.relations import score_correlations
from ..describe.tables import is_core
from .manifest import FORMAT_VERSION
from .migration_samples import add_codes


def upgrade_manifest(stored: dict[str, Any]) -> dict[str, Any]:
    if stored["format_version"] == FORMAT_VERSION:
        return stored
    unrecorded = {
        "gap_ceiling": None,
        "landmarks": None,
        "screen_direction": "ignored",
        "variance_of_logs": None,
    }
    known = {"halves": stored["settings"]["subsamples"], "own_copy_number_first": False}
    model = stored["model"] | unrecorded | known
    counts = stored["counts"] | {"own_gene_regulators": []}
    versions = {"format_version": FORMAT_VERSION, "method_version": 1}
    return stored | versions | {"model": model, "counts": counts}


def upgrade_tables(stored: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """What format 1 lacks is worked out from its own tables, or else left empty."""
    genes = stored["clusters"]
    if "core" in genes:
        return stored
    stability = genes["stability"].to_numpy() if "stability" in genes else None
    genes = genes.assign(core=is_core(genes["membership"].to_numpy(), stability))
    upgraded = {
        "clusters": genes,
        "samples": add_codes(stored["samples"]),
        "cluster_summary": stored["cluster_summary"].assign(
            core_genes=genes.groupby("cluster").core.sum().to_numpy(),
            name_go_id="",
            name_genes=np.nan,
        ),
        "correlations": score_correlations(stored["scores"].filter(like="cluster_").to_numpy()),
    }
    if "gap" in stored:
        upgraded["gap"] = stored["gap"].assign(stability=np.nan, halves=0)
    return stored | upgraded
