import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from ancut_tcga import Result, analyze
from support import COMMAND, QUICK, QUICK_FLAGS, command, small_archive, tables_in

RUN = ["run", "SKCM", *QUICK_FLAGS, "--no-prefect"]


def test_prefect_and_the_number_of_cores_change_nothing(site):
    flags = ["run", "SKCM", "--top-genes", 200, "--subsamples", 4, "--recompute"]
    done = command(*flags, "--out", "flow")
    assert done.stdout.endswith(f"Report: {Path('flow/report.html').absolute()}\n")
    assert done.stderr == ""
    one_core = {"LOKY_MAX_CPU_COUNT": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command(*flags, "--out", "direct", "--no-prefect", env=os.environ | one_core)
    assert tables_in("flow") == tables_in("direct")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["run", "SKMC"], 2, "Did you mean SKCM"),
        (["run", "SKCM", "--k", "0"], 2, "Bad setting k"),
        (["run", "SKCM", "--topgenes", "9"], 2, "--topgenes"),
        (["run", "--no-prefect"], 2, "Name a cohort"),
        (["run", "--expression", "absent.tsv", "--no-prefect"], 2, "absent.tsv"),
        (["run", "SKCM", "--no-prefect"], 1, "ancut-tcga run skcm_tcga.tar.gz"),
        (["serve", "--host", "0.0.0.0"], 2, "needs a password"),
        (["serve", "--cron", "weekly"], 2, "five cron fields"),
    ],
)
def test_expected_error_is_short(arguments, status, message):
    stderr = command(*arguments, status=status).stderr
    assert message in stderr
    assert len(stderr.splitlines()) <= 2


def test_help_imports_nothing_heavy():
    script = "import sys, ancut_tcga_flows.cli; print({'numpy', 'prefect'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
    assert len(command("cohorts").stdout.splitlines()) == 33


def test_flags_override_the_file_and_a_manifest_reruns(site):
    Path("s.toml").write_text('cohort = "SKCM"\nk = 2\nseed = 7\ntop_genes = 100\nsubsamples = 0')
    command(
        "run", "--config", "s.toml", "--k", 3, "--regulator", "cna", "--out", "a", "--no-prefect"
    )
    assert (Result.load("a").k, Result.load("a").settings.seed) == (3, 7)
    command("rerun", "a", "--out", "b", "--recompute", "--no-prefect")
    assert tables_in("a") == tables_in("b")
    site.files["/datahub/skcm_tcga.tar.gz"] = small_archive(seed=9)
    assert "study file has changed" in command("rerun", "a", "--no-prefect", status=2).stderr


def test_scheduled_runs(site):
    def scheduled():
        return command(*RUN, "--only-if-changed").stdout

    first = scheduled()
    second = scheduled()
    assert "Nothing has changed" in second
    assert second.splitlines()[-1] == first.splitlines()[-1]
    site.files["/datahub/skcm_tcga.tar.gz"] = small_archive(seed=9)
    assert "Changed sources: study." in scheduled()
    site.stop()
    down = scheduled()
    assert "is down" in down
    assert "Nothing has changed" not in down
    assert len(list(Path("results/SKCM").iterdir())) == 2


def test_cache_list_and_prune(site, cold_cache):
    analyze("SKCM", **QUICK)
    (mine := cold_cache / "tables" / "my-notes.txt").touch()
    assert "stages/prescreen-the-genes" in command("cache", "list").stdout
    assert "Deleted 0 files" in command("cache", "prune").stdout
    command("cache", "prune", "--days", 0)
    assert list(cold_cache.glob("[dts]*/*")) == [mine]


@pytest.fixture
def expected(site, cold_cache):
    """The right tables, and how long a cold run takes; the cache is left cold."""
    start = time.monotonic()
    command(*RUN, "--out", "expected")
    shutil.rmtree(cold_cache)
    return tables_in("expected"), time.monotonic() - start


def test_two_runs_share_a_cold_cache(site, expected):
    site.log.clear()
    runs = [subprocess.Popen([*COMMAND, *RUN, "--out", out]) for out in "ab"]
    assert [run.wait(300) for run in runs] == [0, 0]
    assert tables_in("a") == tables_in("b") == expected[0]
    assert [status for _, status, _ in site.log].count(200) == 4


def test_killed_at_20_random_moments(expected, cold_cache):
    tables, seconds = expected
    for moment in np.random.default_rng(0).uniform(0.1, 1, 20) * seconds:
        run = subprocess.Popen([*COMMAND, *RUN, "--out", "out"], stdout=subprocess.DEVNULL)
        time.sleep(moment)
        run.kill()
        run.wait()
        if not Path("out").exists():
            analyze("SKCM", **QUICK).save("out")
        assert tables_in("out") == tables
        assert Path("out/report.html").read_text().endswith("</html>")
        for folder in ("out", cold_cache):
            shutil.rmtree(folder)


@pytest.mark.parametrize("most_bytes", [50_000, 400_000, "the report"])
def test_failed_write(expected, most_bytes):
    if most_bytes == "the report":
        analyze("SKCM", **QUICK)
        most_bytes = Path("expected/report.html").stat().st_size // 2

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    assert "File too large" in command(*RUN, "--out", "out", status=1, preexec_fn=limit).stderr
    assert not list(Path().glob("*out*"))
    command(*RUN, "--out", "out")
    assert tables_in("out") == expected[0]


def test_simulation_flow():
    done = command("simulate", "--parts", "toy", "--replicates", 2, "--out", "sim")
    assert "Simulated data" in done.stdout
    assert {path.name for path in Path("sim").iterdir()} == {
        f"simulation.{x}" for x in ("tsv", "png", "pdf")
    }
