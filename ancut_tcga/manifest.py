"""The record of a run: what went in, what each stage left, and what the models found."""

import platform
from datetime import UTC, datetime
from typing import Any

from .clustered import Clustered
from .fingerprint import code_version, package_versions
from .folder import FORMAT_VERSION
from .multiple_testing import FDR_LEVEL
from .settings import Settings
from .sources.inputs import Sources, cohort_name, run_key
from .stages import Stages


def build_manifest(
    settings: Settings, sources: Sources, found: Clustered, survival_p: float | None, run: Stages
) -> dict[str, Any]:
    study = found.study
    return {
        "format_version": FORMAT_VERSION,
        "cohort": cohort_name(settings),
        "study": {"identifier": study.identifier, "title": study.title, "profiles": study.profiles},
        "simulated": "simulated" in study.title.lower(),
        "created": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "key": run_key(settings, sources),
        "settings": settings.model_dump(),
        "seed": settings.seed,
        "inputs": [source.record() for source in sources.all()],
        "go_release": found.go.release,
        "packages": {"python": platform.python_version(), **package_versions()},
        "code_version": code_version(),
        "counts": _counts(found),
        "model": _model(found, survival_p),
        "timings": run.timings,
        "reused": run.reused,
    }


def _counts(found: Clustered) -> dict[str, Any]:
    study, cohort, expression = found.study, found.cohort, found.expression
    prescreen, data = found.prescreen, found.data
    survival, used = cohort.survival, cohort.samples[cohort.samples.used]
    fitted = survival is not None
    return {
        "samples_named": len(cohort.samples),
        "samples_used": len(used),
        "samples_metastatic": int((used.type == "metastatic").sum()),
        "events": None if survival is None else int(survival.event.sum()),
        "genes_read": study.counts["expression"]["features"],
        "genes_usable": expression.values.shape[1],
        "genes_without_estimate": int(prescreen.p.isna().sum()) if fitted else None,
        "genes_passing_fdr": int((prescreen.fdr < FDR_LEVEL).sum()) if fitted else None,
        "genes_screened": int(prescreen.selected.sum()),
        "genes_clustered": data.expression.shape[1],
        "inputs": study.counts,
        **cohort.counts,
        "expression": expression.counts,
        **data.counts,
    }


def _model(found: Clustered, survival_p: float | None) -> dict[str, Any]:
    regulation, gap = found.regulation, found.gap
    return {
        "k": found.k,
        "close_k": gap.close if gap else [],
        "gap_still_rising": bool(gap and gap.still_rising),
        "objective": found.clusters.objective,
        "assisted": regulation.assisted,
        "association_p": regulation.association_p,
        "alpha": regulation.alpha,
        "lambda": regulation.penalty,
        "mean_r2": float(regulation.r2.mean()),
        "regulated_weight": found.views.weight if regulation.assisted else 0.0,
        "survival_columns": found.cohort.survival_columns,
        "survival_p": survival_p,
    }
