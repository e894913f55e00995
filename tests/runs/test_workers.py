import os
from functools import partial

import pytest

from ancut_tcga.errors import ExpectedError
from ancut_tcga.runs.workers import Workers

pytestmark = pytest.mark.slow


def test_each_call_has_its_own_process_and_its_own_fate():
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
