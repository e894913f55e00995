import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from ancut_tcga.report.saving import save_result
from ancut_tcga.runs.assistant import Assistant, assisted

pytestmark = pytest.mark.slow


@pytest.fixture
def assistant():
    assistant = Assistant()
    yield assistant
    assistant.dismiss()


def figures(folder):
    return {path.name: path.read_bytes() for path in Path(folder, "figures").iterdir()}


def test_figures_are_the_same_whoever_draws_them(assistant, demo_result, demo_folder, monkeypatch):
    def not_here(*_):
        raise AssertionError("the assistant should have drawn this one")

    monkeypatch.setattr("ancut_tcga.report.cohort_figures.row_labels", not_here)
    save_result(demo_result.record, Path("shared"), False, aside=assistant)
    assert figures("shared") == figures(demo_folder)


def test_the_run_does_without_an_assistant_that_dies(assistant, demo_result, demo_folder):
    os.kill(assistant(os.getpid).result(), signal.SIGKILL)
    save_result(demo_result.record, Path("alone"), False, aside=assistant)
    assert figures("alone") == figures(demo_folder)


def test_a_failed_call_gives_none_and_the_next_one_works(assistant):
    assert assistant(partial(int, "x")).result() is None
    assert assistant(partial(int, "7")).result() == 7


def test_one_assistant_serves_nested_blocks_and_none_a_single_core(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    with assisted() as outer, assisted() as inner:
        assert outer is inner
        pid = outer(os.getpid).result()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)
    with assisted() as none:
        assert none is None


def test_a_run_compiles_again_nothing_that_was_compiled_ahead(tmp_path):
    def compiled_after(script):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "numba")}
        subprocess.run([sys.executable, "-c", script], env=environment, check=True)
        return {path.name for path in tmp_path.glob("numba/*/*.nbc")}

    ahead = compiled_after(
        "from ancut_tcga.runs.compiling import compile_kernels, _seem_compiled\n"
        "assert not _seem_compiled(); compile_kernels(); assert _seem_compiled()"
    )
    by_run = compiled_after(
        "import ancut_tcga; ancut_tcga.analyze('demo', top_genes=100, recompute=True)"
    )
    left_to_the_run = {"transform._doubled_ranks", "impute._fill"}
    assert {name.split("-")[0] for name in by_run - ahead} == left_to_the_run
