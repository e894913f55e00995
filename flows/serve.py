"""`serve`: the UI, the deployments and the schedule, until Ctrl-C."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import httpx
import prefect
from prefect.client.schemas.filters import FlowFilter, FlowRunFilter
from prefect.schedules import Cron, Schedule
from prefect.states import Crashed

from ancut_tcga.errors import InputError
from ancut_tcga.settings import Settings
from ancut_tcga.sources.inputs import cohort_name
from ancut_tcga.store.cache import slug

from .pipelines import analysis_flow, batch_flow, simulation_flow
from .prefect_internals import module_entry_point
from .server import server_with_ui

_POLL_SECONDS = 3


def serve(each: list[Settings], cron: str, timezone: str, host: str, port: int) -> None:
    """Schedule one run for each of the settings; the first also fills in the forms."""
    schedules = [] if cron.lower() == "none" else [_schedule(s, cron, timezone) for s in each]
    first = each[0].model_dump()
    with server_with_ui(host, port) as address:
        deployments = [
            _deployment(analysis_flow, "analysis", {"settings": first}, schedules),
            _deployment(
                batch_flow,
                "batch",
                {"cohorts": [s.cohort for s in each], "settings": first | {"cohort": ""}},
            ),
            _deployment(simulation_flow, "simulation", {}),
        ]
        when = f'"{cron}" ({timezone}) for {", ".join(map(cohort_name, each))}'
        print(f"Prefect UI: {address}\nSchedule: {when if schedules else 'none'}", flush=True)
        print("Press Ctrl-C to stop.", flush=True)
        started = datetime.now(UTC)
        try:
            # One run at a time: each uses every core.
            prefect.serve(
                *deployments, limit=1, query_seconds=_POLL_SECONDS, print_starting_message=False
            )
        finally:
            _mark_interrupted(started)


def _mark_interrupted(since: datetime) -> None:
    """Prefect ends the run in progress, but would show it as running for ever."""
    flows = [flow.name for flow in (analysis_flow, batch_flow, simulation_flow)]
    running = {
        "state": {"type": {"any_": ["RUNNING"]}},
        "deployment_id": {"is_null_": False},
        "start_time": {"after_": since},
    }
    with suppress(httpx.HTTPError), prefect.get_client(sync_client=True) as client:
        for run in client.read_flow_runs(
            flow_filter=FlowFilter.model_validate({"name": {"any_": flows}}),
            flow_run_filter=FlowRunFilter.model_validate(running),
        ):
            client.set_flow_run_state(run.id, Crashed(message="serve was stopped."), force=True)


def _schedule(settings: Settings, cron: str, timezone: str) -> Schedule:
    parameters = {"settings": settings.model_dump(), "options": {"only_if_changed": True}}
    try:
        return Cron(cron, timezone, parameters=parameters, slug=slug(cohort_name(settings)))
    except ValueError:
        raise InputError(
            f'Bad schedule {cron!r} in {timezone!r}. Use five cron fields, such as "0 3 * * 1", '
            "and a zone such as Europe/Paris."
        ) from None


def _deployment(
    flow: Any, name: str, parameters: dict[str, Any], schedules: list[Schedule] | None = None
) -> Any:
    return flow.to_deployment(
        name,
        parameters=parameters,
        schedules=schedules or [],
        entrypoint_type=module_entry_point(),
    )
