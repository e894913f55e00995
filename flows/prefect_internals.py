"""Every use of what Prefect does not promise to keep.

pyproject.toml holds Prefect to the minor release that these were tested with. Before widening that
bound, run the tests in tests/flows.
"""

import logging
import os
from contextlib import suppress
from typing import Any
from uuid import UUID

_IS_TEMPORARY = "PREFECT__SERVER_EPHEMERAL"
TEMPORARY_SERVER = {
    _IS_TEMPORARY: "1",  # no UI, and no scheduler
    # The flows use no blocks, and looking for them imports every Prefect plugin.
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
    # Nobody watches this server. Its runs are stored whole, but without a feed of events, which
    # would cost as much again, and without the automations that events set off.
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
    "PREFECT_SERVER_EVENTS_STREAM_OUT_ENABLED": "false",
}
_ROUTES_OF_A_RUN = (
    *("/csrf-token", "/flows", "/flow_runs", "/admin", "/events", "/logs", "/task_runs"),
    *("/artifacts", "/variables"),
)
_FLUSH_SECONDS = 15
# The run form suggests one of these and an animal.
_FORM_ADJECTIVES = (
    *("Awesome", "Ergonomic", "Fantastic", "Generic", "Gorgeous", "Handcrafted", "Handmade"),
    *("Incredible", "Intelligent", "Licensed", "Practical", "Refined", "Rustic", "Sleek"),
    *("Small", "Tasty", "Unbranded"),
)


def server_application() -> Any:
    """The API and the UI, as an ASGI application."""
    from prefect.server.api.server import create_app

    if os.environ.get(_IS_TEMPORARY):
        _put_routes_of_a_run_first()
        _record_tasks_in_batches()
    return create_app()


def _put_routes_of_a_run_first() -> None:
    """Each route that a request passes on the way to its own is prepared, which is slow."""
    from prefect.server.api import server

    place = {prefix: at for at, prefix in enumerate(_ROUTES_OF_A_RUN)}
    in_order = sorted(server.API_ROUTERS, key=lambda router: place.get(router.prefix, len(place)))
    server.API_ROUTERS = tuple(in_order)  # type: ignore[assignment]


def _record_tasks_in_batches() -> None:
    """The setting for this takes whole seconds, and a run would wait for the last batch."""
    from prefect.server.services import task_run_recorder

    consumer, quickly = task_run_recorder.consumer, {"write_batch_size": 100, "flush_every": 0.1}
    task_run_recorder.consumer = lambda **options: consumer(**options | quickly)  # type: ignore


def flush_logs_and_events(seconds: float) -> None:
    """Prefect sends them in the background, and would outlast the server."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=seconds)
    EventsWorker.drain_all(timeout=seconds)


def execute_flow_run(run_id: UUID) -> None:
    """Carry out a deployment's run in this process."""
    from prefect.exceptions import Abort, Pause
    from prefect.flow_engine import load_flow, load_flow_run, run_flow

    run = load_flow_run(run_id)
    with suppress(Abort, Pause):
        run_flow(load_flow(run), flow_run=run, return_type="state")
    flush_logs_and_events(_FLUSH_SECONDS)


def is_deployment_run() -> bool:
    """Whether this code runs for a form or a schedule. `prefect.runtime` would ask the server."""
    from prefect.context import FlowRunContext

    context = FlowRunContext.get()
    return bool(context and context.flow_run and context.flow_run.deployment_id)


def api_log_handler(logger: logging.Logger) -> logging.Handler:
    """What sends the logger's lines to the UI. A Dask worker's logger lacks one at first."""
    from prefect.logging.handlers import APILogHandler

    if not any(isinstance(handler, APILogHandler) for handler in logger.handlers):
        logger.addHandler(APILogHandler())
    return next(handler for handler in logger.handlers if isinstance(handler, APILogHandler))


def is_random_name(name: str) -> bool:
    """Whether the server or the form made up this run's name, which nothing records."""
    from coolname.data import config

    def words(kind: str) -> set[str]:
        lists: Any = config
        return {word for part in lists[kind]["lists"] for word in lists[part]["words"]}

    first, _, second = name.partition("-")
    if first in _FORM_ADJECTIVES:
        return second[:1].isupper() and not second.isupper() and len(second) <= 6
    return first in words("adj_any") and second in words("subj")
