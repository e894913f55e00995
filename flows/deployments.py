"""What `serve` offers in the UI: a form for each flow, and a scheduled check for each cohort.

Each check is a deployment of its own, since the UI shows a deployment's name but no schedule's.
"""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate
from prefect.client.schemas.filters import FlowFilter

from ancut_tcga.errors import InputError
from ancut_tcga.settings import Settings
from ancut_tcga.sources.inputs import cohort_name
from ancut_tcga.store.cache import slug

from .form import form_schema, form_values, label, settings_from
from .pipelines import analysis_flow, batch_flow, simulation_flow
from .result_flows import FLOWS as RESULT_FLOWS

_CHECK = "check-"
_CHECK_OPTIONS = {"only_if_changed": True, "fall_back": True}


@dataclass(frozen=True)
class Offer:
    flow: Flow[..., Any]
    name: str
    description: str
    parameters: dict[str, Any] = field(default_factory=dict)
    without: tuple[str, ...] = ()  # the settings that its form leaves out
    schedule: DeploymentScheduleCreate | None = None

    def schema(self) -> dict[str, Any]:
        schema = self.flow.parameters.model_dump_for_openapi()
        for name, parameter in schema["properties"].items():
            parameter["title"] = label(name)
        if "settings" in schema["properties"]:
            position = schema["properties"]["settings"]["position"]
            schema["properties"]["settings"] = form_schema(self.without) | {"position": position}
            del schema["definitions"]["Settings"]
        return schema


def forms(each: list[Settings]) -> list[Offer]:
    """The first of the settings fills them in."""
    first, cohorts = each[0], [settings.cohort for settings in each if settings.cohort]
    if first.expression:  # its other files belong to that matrix, and to no other form
        of_cohort, of_files = Settings(cohort="SKCM"), first
    else:
        of_cohort, of_files = first, first.changed(regulators=["none"], clinical=[])

    def form(flow: Any, name: str, about: str, settings: Settings, *without: str) -> Offer:
        parameters = {"cohorts": cohorts or ["SKCM"]} if flow is batch_flow else {}
        values = {"settings": form_values(settings, without)}
        return Offer(flow, name, about, parameters | values, without)

    return [
        form(analysis_flow, "analysis", "Analyse one cohort.", of_cohort, "expression"),
        form(analysis_flow, "own-files", "Analyse your own files.", of_files, "cohort"),
        form(batch_flow, "batch", "Analyse many cohorts.", of_cohort, "cohort", "expression"),
        Offer(simulation_flow, "simulation", "Run the paper's simulation study."),
        *(Offer(x, x.name.removeprefix("ancut-"), x.description or "") for x in RESULT_FLOWS),
    ]


def check(settings: Settings, cron: str, timezone: str) -> Offer:
    name = cohort_name(settings)
    without = tuple(x for x in ("cohort", "expression") if not getattr(settings, x))
    parameters = {"settings": form_values(settings, without), "options": _CHECK_OPTIONS}
    when = {"cron": cron, "timezone": timezone}
    try:
        schedule = DeploymentScheduleCreate.model_validate(
            {"schedule": when, "slug": slug(name), "parameters": parameters, "active": True}
        )
    except ValueError:
        raise InputError(
            f'Bad schedule {cron!r} in {timezone!r}. Use five cron fields, such as "0 3 * * 1", '
            "and a zone such as Europe/Paris."
        ) from None
    about = f"Analyse {name} again if its data, the settings or the code have changed."
    return Offer(analysis_flow, f"{_CHECK}{name}", about, parameters, without, schedule)


@dataclass(frozen=True)
class Registered:
    flow_names: dict[UUID, str]  # by deployment
    kept: list[str]  # the deployment of each schedule that someone added in the UI


def register(client: Any, offers: list[Offer], footer: str) -> Registered:
    """Replace the deployments and schedules of an earlier `serve`, but keep those of the UI."""
    flows = {offer.flow.name: client.create_flow_from_name(offer.flow.name) for offer in offers}
    ours = FlowFilter.model_validate({"id": {"any_": list(flows.values())}})
    existing = {(x.flow_id, x.name): x for x in client.read_deployments(flow_filter=ours)}
    flow_names, kept = {}, []
    for offer in offers:
        flow_id = flows[offer.flow.name]
        content = {
            "parameters": offer.parameters,
            "parameter_openapi_schema": offer.schema(),
            "enforce_parameter_schema": True,
            "description": f"{offer.description} {footer}",
            "entrypoint": f"{offer.flow.fn.__module__}.{offer.flow.fn.__name__}",
            "paused": False,
        }
        if deployment := existing.pop((flow_id, offer.name), None):
            kept += _replace_schedule(client, deployment, offer.schedule)
            client.update_deployment(deployment.id, DeploymentUpdate.model_validate(content))
            flow_names[deployment.id] = offer.flow.name
        else:
            schedules = [offer.schedule] if offer.schedule else []
            made = client.create_deployment(flow_id, offer.name, schedules=schedules, **content)
            flow_names[made] = offer.flow.name
    for deployment in existing.values():
        if deployment.name.startswith(_CHECK):
            if its_own := _replace_schedule(client, deployment, None):
                kept += its_own
                client.update_deployment(deployment.id, DeploymentUpdate(paused=False))
                flow_names[deployment.id] = analysis_flow.name
            else:
                client.delete_deployment(deployment.id)
    return Registered(flow_names, kept)


def _replace_schedule(
    client: Any, deployment: Any, wanted: DeploymentScheduleCreate | None
) -> list[str]:
    """An unchanged schedule stays, and so does a check that it has missed."""
    kept, compared = [], {"schedule", "parameters", "slug", "active"}
    for old in deployment.schedules:
        if not _is_from_serve(old):
            kept.append(deployment.name)
            # It must go on with the same cohort when the form is filled in anew.
            if (pinned := deployment.parameters | old.parameters) != old.parameters:
                client.update_deployment_schedule(deployment.id, old.id, parameters=pinned)
        elif wanted and old.model_dump(include=compared) == wanted.model_dump(include=compared):
            wanted = None
        else:
            client.delete_deployment_schedule(deployment.id, old.id)
    if wanted:
        client.create_deployment_schedules(deployment.id, [wanted])
    return kept


def _is_from_serve(schedule: Any) -> bool:
    """Such a schedule has its cohort's name as its slug, and the UI gives none."""
    try:
        name = cohort_name(settings_from(schedule.parameters["settings"]))
    except (KeyError, InputError):
        return False
    return bool(schedule.slug == slug(name))
