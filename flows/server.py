"""A Prefect server to report to: the configured one, `serve`'s, or one started for this command."""

import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
from filelock import FileLock
from prefect.settings import (
    PREFECT_API_AUTH_STRING,
    PREFECT_API_URL,
    get_current_settings,
    temporary_settings,
)

from ancut_tcga.errors import ExpectedError, InputError

from .addresses import is_loopback
from .prefect_internals import TEMPORARY_SERVER, flush_logs_and_events
from .server_app import RESULTS_VARIABLE

_START_SECONDS = 180
_STOP_SECONDS = 15


@dataclass(frozen=True)
class UI:
    address: str
    offers_results: bool  # someone else's server does not


def _home() -> Path:
    home = get_current_settings().home
    home.mkdir(parents=True, exist_ok=True)
    return home


def _announcement() -> Path:
    return _home() / "ancut-tcga-server.url"


def _answers() -> bool:
    from prefect import get_client

    with suppress(httpx.HTTPError), get_client(sync_client=True) as client:
        return client.hello().is_success
    return False


def _configured_server() -> str | None:
    if (url := get_current_settings().api.url) and not _answers():
        raise ExpectedError(
            f"The Prefect server at {url} is down, or needs PREFECT_API_AUTH_STRING.\n"
            "Start it, unset PREFECT_API_URL, or pass --no-prefect."
        )
    return url


@contextmanager
def server_for_one_run(meanwhile: Callable[[], object]) -> Iterator[None]:
    """A temporary server shares `serve`'s database, so its runs show up in the UI later."""
    if _configured_server():
        yield
        return
    if _announcement().exists():
        with temporary_settings({PREFECT_API_URL: _announcement().read_text()}):
            if _answers():
                yield
                return
    password = f"ancut:{secrets.token_hex()}"
    environment = TEMPORARY_SERVER | {"PREFECT_SERVER_API_AUTH_STRING": password}
    with _started("127.0.0.1", 0, password, environment, meanwhile):
        yield


@contextmanager
def server_with_ui(host: str, port: int, results: Path) -> Iterator[UI]:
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
        environment["PREFECT_SERVER_UI_STATIC_DIRECTORY"] = str(_home() / "ancut-tcga-ui")
    with _started(host, port, password, environment) as address:
        _announcement().write_text(f"{address}/api")
        try:
            yield UI(address, offers_results=True)
        finally:
            _announcement().unlink(missing_ok=True)


@contextmanager
def _started(
    host: str,
    port: int,
    password: str | None,
    environment: dict[str, str],
    meanwhile: Callable[[], object] = lambda: None,
) -> Iterator[str]:
    try:
        listener = socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}:{port} ({error}). Choose another --port."
        ) from None
    address = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{listener.getsockname()[1]}"
    log = _home() / "ancut-tcga-server.log"
    with ExitStack() as running:
        # Two servers that create one database at once would both fail.
        with FileLock(_home() / "ancut-tcga-server.lock"):
            with listener:
                process = _spawn(listener, log, environment)
            running.callback(_stop, process)
            meanwhile()
            _wait_until_up(address, log)
        running.enter_context(
            temporary_settings(
                {PREFECT_API_URL: f"{address}/api", PREFECT_API_AUTH_STRING: password}
            )
        )
        running.callback(flush_logs_and_events, _STOP_SECONDS)
        yield address


def _spawn(
    listener: socket.socket, log: Path, environment: dict[str, str]
) -> subprocess.Popen[bytes]:
    with log.open("a") as output:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.server_app", str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=[listener.fileno()],
            env=os.environ | environment,
            start_new_session=True,  # Ctrl-C must stop the runs first, and the server last
        )


def _wait_until_up(address: str, log: Path) -> None:
    try:
        # The socket is already listening, so this waits until the server has started.
        httpx.get(f"{address}/api/health", timeout=_START_SECONDS, trust_env=False)
    except httpx.HTTPError:
        raise ExpectedError(f"The Prefect server did not start. See {log}") from None


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=_STOP_SECONDS)  # which closes its standard input
    process.kill()
