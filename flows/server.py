"""A Prefect server to report to: the configured one, `serve`'s, or one started for this command.

Prefect is imported late, so that a server's process can start before that.
"""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ancut_tcga.errors import ExpectedError, InputError

from .addresses import is_loopback
from .prefect_internals import TEMPORARY_SERVER, flush_logs_and_events
from .server_app import RESULTS_VARIABLE, in_prefect_home, server_log
from .server_process import STOP_SECONDS, ServerProcess

_ANNOUNCEMENT = "ancut-tcga-server.url"
_START_SECONDS = 180


@dataclass(frozen=True)
class UI:
    address: str
    offers_results: bool  # someone else's server does not


@contextmanager
def server_for_one_run(meanwhile: Callable[[], object] = lambda: None) -> Iterator[None]:
    """A temporary server shares `serve`'s database, so its runs show up in the UI later."""
    password = f"ancut:{secrets.token_hex()}"
    environment = TEMPORARY_SERVER | {"PREFECT_SERVER_API_AUTH_STRING": password}
    with ExitStack() as stack:

        def start() -> ServerProcess:
            return stack.enter_context(ServerProcess("127.0.0.1", 0, environment))

        # Finding out for sure means loading Prefect, which a server can do at the same time.
        early = None if may_have_server() else start()
        if url := _running_server():
            stack.close()
            with _settings(PREFECT_API_URL=url):
                yield
            return
        server = early or start()
        with _using(server, password, meanwhile):
            yield
        server.has_stored_all()  # a flow that ends by itself has waited for its tasks' records


def may_have_server() -> bool:
    """Whether PREFECT_API_URL is set or `serve` may be up, without loading Prefect to ask."""
    home = Path(os.environ.get("PREFECT_HOME") or "~/.prefect").expanduser()
    return bool(os.environ.get("PREFECT_API_URL")) or (home / _ANNOUNCEMENT).exists()


def _running_server() -> str | None:
    """The address of the configured server's API, or else of `serve`'s if that answers."""
    if url := _configured_server():
        return url
    if _announcement().exists():
        with _settings(PREFECT_API_URL=(url := _announcement().read_text())):
            if _answers():
                return url
    return None


@contextmanager
def server_with_ui(host: str, port: int, results: Path) -> Iterator[UI]:
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    if url := _configured_server():
        yield UI(settings.ui_url or url, offers_results=False)
        return
    secret = settings.server.api.auth_string
    password = secret.get_secret_value() if secret else None
    if not is_loopback(host) and not (password or "").partition(":")[2]:
        raise InputError(
            f"Listening on {host} lets other machines run code here, so it needs a password.\n"
            "Set PREFECT_SERVER_API_AUTH_STRING=user:password."
        )
    # A relative address keeps the UI on whatever host and port the browser used.
    environment = {"PREFECT_SERVER_UI_API_URL": "/api", RESULTS_VARIABLE: str(results.absolute())}
    if not settings.server.ui.static_directory:
        # Prefect unpacks the UI into its own installation, which may be read-only.
        environment["PREFECT_SERVER_UI_STATIC_DIRECTORY"] = str(in_prefect_home("ancut-tcga-ui"))
    with ServerProcess(host, port, environment) as server, _using(server, password):
        _announcement().write_text(f"{server.address}/api")
        try:
            yield UI(server.address, offers_results=True)
        finally:
            _announcement().unlink(missing_ok=True)


def _announcement() -> Path:
    return in_prefect_home(_ANNOUNCEMENT)


def _settings(**values: str | None) -> AbstractContextManager[object]:
    import prefect.settings

    updates = {getattr(prefect.settings, name): value for name, value in values.items()}
    return prefect.settings.temporary_settings(updates)


def _answers() -> bool:
    import httpx
    from prefect import get_client

    with suppress(httpx.HTTPError), get_client(sync_client=True) as client:
        return client.hello().is_success
    return False


def _configured_server() -> str | None:
    from prefect.settings import get_current_settings

    if (url := get_current_settings().api.url) and not _answers():
        raise ExpectedError(
            f"The Prefect server at {url} is down, or needs PREFECT_API_AUTH_STRING.\n"
            "Start it, unset PREFECT_API_URL, or pass --no-prefect."
        )
    return url


@contextmanager
def _using(
    server: ServerProcess, password: str | None, meanwhile: Callable[[], object] = lambda: None
) -> Iterator[None]:
    import httpx
    from filelock import FileLock

    # Two servers that create one database at once would both fail.
    with FileLock(in_prefect_home("ancut-tcga-server.lock")):
        server.go_ahead()
        meanwhile()
        try:
            # The socket is already listening, so this waits until the server has started.
            httpx.get(f"{server.address}/api/health", timeout=_START_SECONDS, trust_env=False)
        except httpx.HTTPError:
            raise ExpectedError(f"The Prefect server did not start. See {server_log()}") from None
    with _settings(
        PREFECT_API_URL=f"{server.address}/api",
        PREFECT_API_AUTH_STRING=password,
        PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED="false",  # it is this very installation
        PREFECT_CLIENT_CUSTOM_HEADERS='{"Accept-Encoding": "identity"}',  # loopback needs no gzip
    ):
        try:
            yield
        finally:
            flush_logs_and_events(STOP_SECONDS)
