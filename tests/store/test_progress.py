import logging
import os
import pty
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest

from ancut_tcga.store import progress as module
from ancut_tcga.store.progress import progress

SCRIPT = """
import logging, sys
from ancut_tcga.store.progress import DETAIL, progress
from ancut_tcga_flows.process import prepare_process

prepare_process()
log = logging.getLogger("ancut_tcga")
with progress("stage [red]"), progress("study", 3_000_000, done=1_000_000, in_bytes=True):
    log.info("a line")
    log.info("a detail", extra=DETAIL)
print("rich" in sys.modules)
"""


def test_plain_lines_come_now_and_then(caplog, monkeypatch):
    caplog.set_level(logging.INFO, "ancut_tcga")
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    with progress("study", 9_000_000, in_bytes=True) as bar:
        for _ in range(9):
            clock.now += 1
            bar.advance(1_000_000)
    assert caplog.messages == ["study: 6.0 of 9.0 MB so far"]


@pytest.mark.slow
def test_a_terminal_gets_rows_that_are_redrawn_and_a_pipe_gets_lines():
    python = [sys.executable, "-c", SCRIPT]
    assert subprocess.check_output(python, text=True) == "a line\na detail\nFalse\n"

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(python, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    erase_line = b"\x1b[2K"
    assert erase_line + b"a line\r\n" in shown
    assert shown.count(b"stage [red]") > 1
    assert b"1.0 of 3.0 MB" in shown
    assert b"a detail" not in shown
