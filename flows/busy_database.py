"""Requests that find SQLite busy are tried again.

Prefect answers them with 503. Its Python client then asks again, but its UI shows an error.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

App = Callable[[Any, Any, Any], Awaitable[None]]

_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)


def retrying_when_busy(app: App) -> App:
    async def retry(scope: Any, receive: Any, send: Any) -> None:
        received: list[Any] = []
        for pause in _PAUSES if scope["type"] == "http" else ():
            if not await _found_busy(app, dict(scope), _replaying(received, receive), send):
                return
            await asyncio.sleep(pause)
        await app(scope, _replaying(received, receive) if received else receive, send)

    return retry


def _replaying(received: list[Any], receive: Any) -> Any:
    """Gives what was `received` before, and then what comes, which it adds to that."""
    again = list(received)

    async def replay() -> Any:
        if again:
            return again.pop(0)
        received.append(message := await receive())
        return message

    return replay


async def _found_busy(app: App, scope: Any, receive: Any, send: Any) -> bool:
    """If so, nothing has been sent."""
    busy = False

    async def send_unless_busy(message: Any) -> None:
        nonlocal busy
        busy = busy or message.get("status") == 503
        if not busy:
            await send(message)

    try:
        await app(scope, receive, send_unless_busy)
    except Exception:  # Prefect raises the database's error after it has answered
        if not busy:
            raise
    return busy
