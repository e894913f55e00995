import logging
import os
import signal
from functools import partial

import pytest

from ancut_tcga.errors import ExpectedError
from ancut_tcga.runs.workers import Workers

pytestmark = pytest.mark.slow


def test_each_call_has_its_own_fate():
    calls = {
        "crash": partial(os._exit, 9),
        "error": partial(int, "x"),
        "noise": partial(print, "not an answer"),
        "fine": os.getpid,
    }
    with Workers(2) as workers:
        crash, error, noise, process = workers.run_all(calls)
    assert "status 9" in str(crash)
    assert isinstance(error, ValueError)
    assert noise is None
    assert isinstance(process, int)
    assert process != os.getpid()
    with pytest.raises(ExpectedError, match="stopped"):
        workers.run("late", os.getpid)


def test_a_process_serves_the_next_call_unless_it_has_died(caplog):
    warn = partial(logging.getLogger("ancut_tcga.stage").warning, "100% careful")
    with Workers(1) as workers:
        first = workers.run("first", os.getpid)
        workers.run("second", warn)
        assert workers.run("third", os.getpid) == first
        os.kill(first, signal.SIGKILL)
        os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
        assert workers.run("fourth", os.getpid) != first
    assert "second: 100% careful" in caplog.messages
