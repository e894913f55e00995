"""Every use of what Prefect does not promise to keep.

pyproject.toml holds Prefect to the minor release that these were tested with. Before widening that
bound, run the tests in tests/flows.
"""

import logging
import os
from contextlib import nullcontext, suppress
from typing import Any
from uuid import UUID

_IS_TEMPORARY = "PREFECT__SERVER_EPHEMERAL"
TEMPORARY_SERVER = {
    _IS_TEMPORARY: "1",  # no UI, and no scheduler
    # The flows use no blocks, and looking for them imports every Prefect plugin.
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
    # Automations would take longer to set up than a run's tasks do, and be cut off at its end.
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
}
_ROUTES_OF_A_RUN = ("/flows", "/flow_runs", "/task_runs", "/logs", "/artifacts", "/events")
_FLUSH_SECONDS = 15
# The run form suggests one of these and an animal.
_FORM_ADJECTIVES = (
    *("Awesome", "Ergonomic", "Fantastic", "Generic", "Gorgeous", "Handcrafted", "Handmade"),
    *("Incredible", "Intelligent", "Licensed", "Practical", "Refined", "Rustic", "Sleek"),
    *("Small", "Tasty", "Unbranded"),
)


def server_application() -> Any:
    """The API and the UI, as an ASGI application."""
    from prefect.server.api import background_workers, server

    if os.environ.get(_IS_TEMPORARY):
        # Housekeeping, such as deleting old events, waits for `serve`. It is slow to stop.
        background_workers.background_worker = lambda *_, **__: nullcontext()  # type: ignore
        # Each route that a request passes on the way to its own is prepared first.
        in_order = sorted(server.API_ROUTERS, key=lambda x: x.prefix not in _ROUTES_OF_A_RUN)
        server.API_ROUTERS = tuple(in_order)  # type: ignore
    return server.create_app()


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
