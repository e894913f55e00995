"""A run is named after its cohorts, unless someone has typed a name for it."""

from typing import Any

from prefect.runtime import flow_run

from ancut_tcga.errors import InputError
from ancut_tcga.sources import tcga
from ancut_tcga.sources.inputs import cohort_name

from .form import settings_from
from .prefect_internals import is_random_name

_COHORTS_NAMED = 4


def name_of_this_run() -> str:
    return run_name(flow_run.name, flow_run.flow_name, flow_run.parameters)


def run_name(current: str, flow_name: str, parameters: dict[str, Any]) -> str:
    if not is_random_name(current):
        return current
    kind = flow_name.removeprefix("ancut-")
    try:
        settings = settings_from(parameters.get("settings") or {})
        if kind == "analysis":
            return cohort_name(settings)
        cohorts = tcga.expand(parameters.get("cohorts") or [])
        names = [cohort_name(settings.changed(cohort=cohort)) for cohort in cohorts]
    except InputError:  # the run itself will say what is wrong
        return kind
    if len(names) > _COHORTS_NAMED:
        return f"{kind} of {len(names)} cohorts"
    return f"{kind} of {', '.join(names)}" if names else kind
