"""Commands in the background, and a way to hold one of their processes at an exact point."""

import os
import signal
import subprocess
import uuid
from contextlib import suppress

import psutil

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


class Pauses:
    """For processes that have `folder` on their PYTHONPATH, so that a signal finds them there."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, pattern, event="open"):
        flag = self.folder / uuid.uuid4().hex
        script = PAUSE.format(event=event, pattern=pattern, flag=str(flag))
        (self.folder / "sitecustomize.py").write_text(script)
        for compiled in self.folder.glob("__pycache__/*"):
            compiled.unlink()

        def paused(parent):
            wait_for(lambda: flag.is_symlink() or parent.poll() is not None, PATIENCE)
            assert flag.is_symlink(), parent.output()
            return psutil.Process(int(flag.readlink().name))

        return paused


class Background(subprocess.Popen):
    def __init__(self, arguments, log, **options):
        self.log = log
        with log.open("w") as file:
            super().__init__(
                list(map(str, arguments)),
                stdout=file,
                stderr=file,
                preexec_fn=_heed_signals,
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

    def kill_group(self):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self.wait()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def _heed_signals():
    """A shell's & ignores Ctrl-C and nohup the hang-up, and that would be inherited."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
