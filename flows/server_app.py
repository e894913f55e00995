"""Serves Prefect's API and UI, and the results, on a socket that its parent process has opened.

Usage: python -m ancut_tcga_flows.server_app SOCKET_DESCRIPTOR

It starts to serve when a byte arrives on standard input, and stops when that closes.
"""

import gc
import os
import socket
import sys
import threading
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from .addresses import RESULTS_PATH, is_loopback
from .busy_database import App, retrying_when_busy
from .prefect_internals import server_application

RESULTS_VARIABLE = "ANCUT_TCGA_SERVED_RESULTS"
_STOP_SECONDS = 7


def is_trusted(headers: dict[bytes, bytes], has_password: bool) -> bool:
    """Whether a request could not have been made by another site's page in the user's browser.

    Browsers name such a page in Origin. A page whose domain has been pointed at this machine
    passes that test, but names itself in Host, and does not know the password.
    """
    host, origin = (headers.get(name, b"").decode("latin-1") for name in (b"host", b"origin"))
    if origin and origin.partition("://")[2] != host:
        return False
    try:
        return has_password or is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


def guarded(app: App, has_password: bool) -> App:
    async def guard(scope: Any, receive: Any, send: Any) -> None:
        async def send_unframeable(message: Any) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), (b"x-frame-options", b"DENY")]
            await send(message)

        if scope["type"] == "lifespan" or is_trusted(dict(scope["headers"]), has_password):
            await app(scope, receive, send_unframeable)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403})
            await send({"type": "http.response.body", "body": b"Cross-site request refused."})

    return guard


def with_results(app: App, folder: Path, password: str | None) -> App:
    from .results_site import results_site

    results = results_site(folder, password)

    async def route(scope: Any, receive: Any, send: Any) -> None:
        is_result = scope["type"] == "http" and f"{scope['path']}/".startswith(RESULTS_PATH)
        await (results if is_result else app)(scope, receive, send)

    return route


def in_prefect_home(name: str) -> Path:
    from prefect.settings import get_current_settings

    home = get_current_settings().home
    home.mkdir(parents=True, exist_ok=True)
    return home / name


def server_log() -> Path:
    return in_prefect_home("ancut-tcga-server.log")


def main(descriptor: int) -> None:
    gc.disable()  # starting up makes millions of lasting objects, and next to no garbage
    import uvicorn
    from prefect.settings import get_current_settings

    with server_log().open("a") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    secret = get_current_settings().server.api.auth_string
    password = None if secret is None else secret.get_secret_value()
    app = retrying_when_busy(server_application())
    if folder := os.environ.get(RESULTS_VARIABLE):
        app = with_results(app, Path(folder), password)
    app = guarded(app, has_password=password is not None)
    config = uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=3, interface="asgi3")
    server = uvicorn.Server(config)
    gc.freeze()
    gc.enable()
    if not os.read(sys.stdin.fileno(), 1):  # the parent has gone, without giving the go-ahead
        os._exit(0)

    def stop_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # returns when the parent closes the pipe, or is killed
        server.should_exit = True
        time.sleep(_STOP_SECONDS)
        os._exit(1)

    threading.Thread(target=stop_with_parent, daemon=True).start()
    server.run([socket.socket(fileno=descriptor)])
    os._exit(0)  # all is stored, and the command would wait a second for Python to tidy up


if __name__ == "__main__":
    main(int(sys.argv[1]))
