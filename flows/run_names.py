"""A run is named after its cohorts, unless someone has typed a name for it."""

from pathlib import Path
from typing import Any

from prefect.runtime import flow_run

from ancut_tcga.record.folder import read_manifest
from ancut_tcga.sources import tcga
from ancut_tcga.sources.inputs import cohort_name

from .form import settings_from
from .links import result_folder
from .prefect_internals import is_random_name

_COHORTS_NAMED = 4
# What comes before the cohorts' names, and between them.
_WORDING = {"analysis": ("", ""), "score": ("score ", " in "), "compare": ("compare ", " with ")}


def name_of_this_run() -> str:
    return run_name(flow_run.name, flow_run.flow_name, flow_run.parameters)


def run_name(current: str, flow_name: str, parameters: dict[str, Any]) -> str:
    if not is_random_name(current):
        return current
    kind = flow_name.removeprefix("ancut-")
    try:
        names = _cohorts_of(kind, parameters)
    except Exception:  # the parameters may be anything, and the run itself will say what is wrong
        return kind
    if len(names) > _COHORTS_NAMED:
        return f"{kind} of {len(names)} cohorts"
    start, between = _WORDING.get(kind, (f"{kind} of ", ", "))
    return start + between.join(names) if names else kind


def _cohorts_of(kind: str, parameters: dict[str, Any]) -> list[str]:
    settings = settings_from(parameters.get("settings") or {})
    if kind == "analysis":
        return [cohort_name(settings)] if settings.cohort or settings.expression else []
    if kind == "batch":
        cohorts = tcga.expand(parameters.get("cohorts") or [])
        return [cohort_name(settings.changed(cohort=cohort)) for cohort in cohorts]
    folders = [result_folder(parameters[x]) for x in ("result", "a", "b") if x in parameters]
    names = [read_manifest(Path(folder).expanduser()).cohort for folder in folders]
    if cohort := (parameters.get("patients") or {}).get("cohort"):
        names.append(cohort_name(settings.changed(cohort=cohort)))
    return names
