import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from matplotlib.image import imread

from ancut_tcga.numeric.aside import aside, delegate
from ancut_tcga.report.saving import save_result
from ancut_tcga.runs.assistant import assisted

pytestmark = pytest.mark.slow


@pytest.fixture
def assistant(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda **_: 2)
    with assisted():
        yield delegate.get()


def figures(folder):
    """A PNG goes by its pixels: in about one process of a thousand, ISA-L packs them otherwise."""
    return {
        path.name: imread(path).tobytes() if path.suffix == ".png" else path.read_bytes()
        for path in Path(folder, "figures").iterdir()
    }


def test_figures_are_the_same_whoever_draws_them(assistant, demo_result, demo_folder, monkeypatch):
    def not_here(*_):
        raise AssertionError("the assistant should have drawn this one")

    monkeypatch.setattr("ancut_tcga.report.cohort_figures.row_labels", not_here)
    save_result(demo_result.record, Path("shared"), False)
    assert figures("shared") == figures(demo_folder)


def test_the_run_does_without_an_assistant_that_dies(assistant, demo_result, demo_folder):
    os.kill(assistant(os.getpid).result(), signal.SIGKILL)
    save_result(demo_result.record, Path("alone"), False)
    assert figures("alone") == figures(demo_folder)


def test_a_call_that_fails_raises_its_error_here_and_the_next_one_works(assistant):
    with pytest.raises(ValueError, match="invalid literal"):
        aside(partial(int, "x"))()
    assert aside(os.getpid)() != os.getpid()


def test_large_data_are_not_sent(assistant):
    assert aside(os.getpid, values_sent=10**9)() == os.getpid()


def test_one_assistant_serves_nested_blocks_and_none_a_single_core(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda **_: 2)
    with assisted():
        pid = aside(os.getpid)()
        with assisted():
            assert aside(os.getpid)() == pid
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    monkeypatch.setattr("joblib.cpu_count", lambda **_: 1)
    with assisted():
        assert aside(os.getpid)() == os.getpid()


def test_an_assisted_run_gives_the_same_tables_without_the_slow_libraries():
    script = (
        "import atexit, sys, joblib\n"
        "cores = int(sys.argv.pop()); joblib.cpu_count = lambda **_: cores\n"
        "slow = {'scipy.stats', 'sklearn', 'statsmodels'}\n"
        "atexit.register(lambda: print(sorted(slow & set(sys.modules))))\n"
        "from ancut_tcga_flows.cli import main; main()"
    )

    def run(cores):
        flags = ["demo", "--no-prefect", "--recompute", "--top-genes=100", f"--out={cores}"]
        said = subprocess.check_output([sys.executable, "-c", script, *flags, cores], text=True)
        return said.splitlines()[-1], {x.name: x.read_text() for x in Path(cores).glob("*.tsv")}

    (loaded_alone, alone), (loaded, together) = run("1"), run("2")
    assert (loaded_alone, loaded) == ("['scipy.stats', 'sklearn', 'statsmodels']", "[]")
    assert together == alone and {"comparison.tsv", "traits.tsv"} <= together.keys()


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
