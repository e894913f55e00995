import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from support import wait_for

# Run at the start of every Python process. The first to reach the named file stops there.
PAUSE = """
import os, re, sys, time

def pause(event, arguments):
    if event == {event!r} and re.search({pattern!r}, str(arguments[0])):
        try:
            os.symlink(str(os.getpid()), {flag!r})
        except FileExistsError:
            return
        while True:
            time.sleep(0.1)

sys.addaudithook(pause)
"""
PATIENCE = 900  # seconds; reached only by a test that has already gone wrong


@pytest.fixture
def pause_at(tmp_path_factory, monkeypatch):
    """Holds a later process at an exact point, so that a signal finds it there on any machine."""

    def arm(pattern, event="open"):
        folder = tmp_path_factory.mktemp("pause")
        flag = folder / "paused"
        script = PAUSE.format(event=event, pattern=pattern, flag=str(flag))
        (folder / "sitecustomize.py").write_text(script)
        monkeypatch.setenv("PYTHONPATH", str(folder))

        def paused(parent):
            wait_for(lambda: flag.is_symlink() or parent.poll() is not None, PATIENCE)
            assert flag.is_symlink(), parent.output()
            return psutil.Process(int(flag.readlink().name))

        return paused

    return arm


class Background(subprocess.Popen):
    def __init__(self, arguments, log, **options):
        self.log = log
        with log.open("w") as file:
            super().__init__(
                list(map(str, arguments)),
                stdout=file,
                stderr=file,
                # A shell ignores Ctrl-C in what it starts with &, and that would be inherited.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                start_new_session=True,
                **options,
            )

    def output(self):
        return self.log.read_text()

    def until(self, condition):
        value = wait_for(lambda: condition() or self.poll() is not None, PATIENCE)
        assert self.poll() is None, self.output()
        return value

    def stop(self, number, group=False):
        """Send a signal, and return the exit status once every descendant has ended too."""
        descendants = psutil.Process(self.pid).children(recursive=True)
        (os.killpg if group else os.kill)(self.pid, number)
        status = self.wait(PATIENCE)
        wait_for(lambda: not any(map(is_alive, descendants)), PATIENCE)
        return status


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture
def start(tmp_path_factory):
    """Starts a process in the background, and kills what is left of it after the test."""
    started = []

    def start(*arguments, **options):
        log = Path(tmp_path_factory.mktemp("log"), "output")
        started.append(Background(arguments, log, **options))
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
