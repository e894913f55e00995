"""The process of a Prefect server. It loads Prefect while this process does, and not after."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from typing import Self

from ancut_tcga.errors import InputError

STOP_SECONDS = 15


class ServerProcess:
    """It leaves the database alone until `go_ahead`, so one that is not needed can be dropped."""

    def __init__(self, host: str, port: int, environment: dict[str, str]) -> None:
        try:
            listener = socket.create_server((host, port))
        except (OSError, OverflowError) as error:
            raise InputError(
                f"Cannot listen on {host}:{port} ({error}). Choose another --port."
            ) from None
        with listener:
            reached_at = "127.0.0.1" if host == "0.0.0.0" else host
            self.address = f"http://{reached_at}:{listener.getsockname()[1]}"
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.server_app", str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # it opens its own log, once it knows where that is
                bufsize=0,
                pass_fds=[listener.fileno()],
                env=os.environ | environment,
                start_new_session=True,  # Ctrl-C must stop the runs first, and the server last
            )
        self._may_be_storing = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._may_be_storing:
            with suppress(subprocess.TimeoutExpired):
                self._process.communicate(timeout=STOP_SECONDS)  # which closes its standard input
        with self._process:
            self._process.kill()

    def go_ahead(self) -> None:
        assert self._process.stdin
        self._may_be_storing = True
        with suppress(BrokenPipeError):  # it has failed, which the first request will show
            self._process.stdin.write(b".")

    def has_stored_all(self) -> None:
        """It can then be killed, which is quicker than asking it to stop."""
        self._may_be_storing = False
