"""The results folder on the web: read-only, behind the API's password, and in a sandbox."""

import base64
import hmac
from pathlib import Path
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.routing import Route

from .addresses import RESULTS_PATH

# A sandbox without allow-same-origin makes each page a site of its own. So it cannot read the
# UI's stored password, and the guard would refuse its requests even if default-src let them out.
_HEADERS = {
    "Content-Security-Policy": (
        "sandbox allow-scripts allow-downloads allow-modals allow-popups "
        "allow-popups-to-escape-sandbox; default-src 'none'; img-src data: blob:; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'; form-action 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-cache",
}
_SHOWN = (".html", ".png", ".json")  # any other file is a download


def results_site(root: Path, password: str | None) -> Starlette:
    def answer(request: Request) -> Response:
        if password is not None and not _knows(request, password):
            challenge = {"WWW-Authenticate": 'Basic realm="ancut-tcga", charset="UTF-8"'}
            return PlainTextResponse("Give the dashboard's user and password.", 401, challenge)
        response = _respond(root.resolve(), request.path_params["name"])
        response.headers.update(_HEADERS)
        return response

    def add_slash(_: Request) -> Response:
        return RedirectResponse(RESULTS_PATH)

    routes = [Route(RESULTS_PATH + "{name:path}", answer), Route(RESULTS_PATH[:-1], add_slash)]
    return Starlette(routes=routes)


def _knows(request: Request, password: str) -> bool:
    given = request.headers.get("Authorization", "").encode("latin-1")
    return hmac.compare_digest(given, b"Basic " + base64.b64encode(password.encode()))


def _respond(root: Path, name: str) -> Response:
    from ancut_tcga.report.front_page import folder_page, front_page, is_offered

    if not name:
        return HTMLResponse(front_page(root))
    path = root / name
    if not is_offered(root, path):
        return PlainTextResponse("There is no such result. It may have been moved or deleted.", 404)
    if path.is_file():
        return FileResponse(path, filename=None if path.suffix in _SHOWN else path.name)
    if not name.endswith("/"):
        return RedirectResponse(f"./{quote(path.name)}/")
    return HTMLResponse(folder_page(root, path))
