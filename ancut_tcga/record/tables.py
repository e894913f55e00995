"""The schema of each table of a result. docs/outputs.md says what the columns mean."""

import re
from dataclasses import dataclass

import pandas as pd

Columns = dict[str, type | str]


@dataclass(frozen=True)
class Schema:
    columns: Columns
    optional: tuple[str, ...] = ()
    numbered: str = ""  # the stem of the further columns, one per cluster or K

    def conform(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with these columns, in this order and of these types."""
        numbered = [x for x in table if self.numbered and re.fullmatch(rf"{self.numbered}\d+", x)]
        wanted = {
            name: kind
            for name, kind in self.columns.items()
            if name in table or name not in self.optional
        }
        if missing := [name for name in wanted if name not in table]:
            raise ValueError(f"it lacks the column {missing[0]}")
        # Columns that a user has added to a stored table stay, at its end.
        further = [name for name in table if name not in wanted and name not in numbered]
        return table[[*wanted, *numbered, *further]].astype(wanted).reset_index(drop=True)


_R2: Columns = {"r2": float, "r2_own_cna": float, "r2_amplitude": float}
_TEST: Columns = {"p": float, "fdr": float}

SCHEMAS = {
    "clusters": Schema(
        {
            "gene": str,
            "cluster": int,
            "stability": float,
            "selection_frequency": float,
            "membership": float,
            **_R2,
            "location": str,
            "coef": float,
            **_TEST,
            "core": bool,
        },
        optional=("stability", "selection_frequency"),
    ),
    "cluster_summary": Schema(
        {
            "cluster": int,
            "name": str,
            "size": int,
            "hubs": str,
            **_R2,
            "arm": str,
            "arm_share": float,
            "arm_fdr": float,
            "concentrated": bool,
            "best_fdr": float,
            "enriched_terms": int,
            "stability": float,
            "verdict": str,
            "higher_hazard_share": float,
            "hazard": str,
            "core_genes": int,
            "name_go_id": str,
            "name_genes": float,
            "coherence": float,
        },
        optional=("coherence",),
    ),
    "enrichment": Schema(
        {
            "cluster": int,
            "go_id": str,
            "term": str,
            **_TEST,
            "overlap": int,
            "term_size": int,
            "fold_enrichment": float,
            "representative": str,
            "genes": str,
        }
    ),
    "prescreen": Schema(
        {
            "gene": str,
            "coef": float,
            "se": float,
            **_TEST,
            "strength": float,
            "selected": bool,
            "clustered": bool,
        }
    ),
    "gap": Schema(
        {"k": int, "gap": float, "se": float, "threshold": float, "stability": float, "halves": int}
    ),
    "coherence": Schema({"k": int, "coherence": float}),
    "levels": Schema({"gene": str}, numbered="k"),
    "samples": Schema(
        {"sample": str, "patient": str, "used": bool, "reason": str, "type": str, "code": str},
    ),
    "scores": Schema({"sample": str}, numbered="cluster_"),
    "correlations": Schema({"cluster": int, "other": int, "r": float, "relation": str}),
    "regulators": Schema(
        {
            "cluster": int,
            "assay": str,
            "region": str,
            "r": float,
            **_TEST,
            "size": int,
            "lead": str,
            "features": str,
        }
    ),
    "bands": Schema({"cluster": int, "chromosome": str, "band": str, "r": float}),
    "drivers": Schema(
        {
            "cluster": int,
            "gene": str,
            "region": str,
            "location": str,
            "r_cis": float,
            "r_copy_number": float,
            "r_expression": float,
            "strength": float,
            **_TEST,
            "clustered": bool,
        }
    ),
    "traits": Schema(
        {
            "cluster": int,
            "trait": str,
            "kind": str,
            "level": str,
            "unit": str,
            "samples": int,
            "effect": float,
            "low": float,
            "high": float,
            **_TEST,
            "hazard_ratio": float,
            "hazard_low": float,
            "hazard_high": float,
            "column": str,
        }
    ),
    "sample_traits": Schema({"sample": str, "trait": str, "value": str, "number": float}),
    "gene_sets": Schema(
        {
            "collection": str,
            "cluster": int,
            "set": str,
            "set_id": str,
            **_TEST,
            "overlap": int,
            "set_size": int,
            "cluster_size": int,
            "background": int,
            "fold_enrichment": float,
            "genes": str,
        }
    ),
    "genes": Schema(
        {
            "gene": str,
            "reason": str,
            "cluster": "Int64",
            "membership": float,
            "location": str,
            "aliases": str,
            "code": str,
        }
    ),
    "risk_groups": Schema(
        {"sample": str, "group": str, "risk": float, "time": float, "event": float, "entry": float}
    ),
    "comparison": Schema(
        {"method": str, "sizes": str, "agreement": float, "stability": float, "enriched_terms": int}
    ),
    "processes": Schema(
        {"go_id": str, "term": str, **_TEST, "mode": str, "representative": str},
        numbered="cluster_",
    ),
    "modes": Schema(
        {
            "method": str,
            "cluster": int,
            "positive_regulation": float,
            "negative_regulation": float,
            "regulation": float,
            "other": float,
        }
    ),
}

TEXT_COLUMNS = sorted(
    {name for schema in SCHEMAS.values() for name, kind in schema.columns.items() if kind is str}
)


def conformed(tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    return {name: SCHEMAS[name].conform(table) for name, table in tables.items()}
