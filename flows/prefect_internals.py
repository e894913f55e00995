"""Every use of what Prefect does not promise to keep.

pyproject.toml holds Prefect to the minor release that these were tested with. Before widening that
bound, run the tests in tests/flows.
"""

from typing import Any

# Makes a server leave out its UI and its scheduler.
TEMPORARY_SERVER = {"PREFECT__SERVER_EPHEMERAL": "1"}


def server_application() -> Any:
    """The API and the UI, as an ASGI application."""
    from prefect.server.api.server import create_app

    return create_app(final=True)


def flush_logs_and_events(seconds: float) -> None:
    """Prefect sends them in the background, and would outlast the server."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=seconds)
    EventsWorker.drain_all(timeout=seconds)


def module_entry_point() -> Any:
    """Makes a deployment find its flow by module, since an installed wheel has no source path."""
    from prefect.types.entrypoint import EntrypointType

    return EntrypointType.MODULE_PATH
