import os
import subprocess
import sys
from pathlib import Path

import pytest

from ancut_tcga import Result, analyze
from support import QUICK, QUICK_FLAGS, command, small_archive, tables_in

pytestmark = pytest.mark.slow


def test_prefect_and_the_number_of_cores_change_nothing(site):
    flags = ["run", "SKCM", "--top-genes", 200, "--subsamples", 4, "--recompute"]
    done = command(*flags, "--out", "flow", env=os.environ | {"OPENBLAS_NUM_THREADS": "2"})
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
        (["serve", "--host", "0.0.0.0", "--port", "0"], 2, "needs a password"),
        (["serve", "--cron", "weekly", "--port", "0"], 2, "five cron fields"),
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


def test_cache_list_and_prune(site, cold_cache):
    analyze("SKCM", **QUICK)
    (mine := cold_cache / "tables" / "my-notes.txt").touch()
    assert "stages/" in command("cache", "list").stdout
    assert "Deleted 0 files" in command("cache", "prune").stdout
    command("cache", "prune", "--days", 0)
    assert list(cold_cache.glob("[dts]*/*")) == [mine]


def test_simulation_flow_behind_a_proxy(site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    monkeypatch.setenv("no_proxy", "example.test")
    done = command("simulate", "--parts", "toy", "--replicates", 2, "--out", "sim")
    assert site.log == []
    assert "Simulated data" in done.stdout
    assert {path.name for path in Path("sim").iterdir()} == {
        f"simulation.{x}" for x in ("tsv", "png", "pdf")
    }


def test_a_batch_with_nothing_to_do_starts_no_server_unless_a_site_is_down(site, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(home := Path("prefect").absolute()))
    batch = ["batch", "SKCM", "UVM", *QUICK_FLAGS]
    command(*batch, "--no-prefect")
    assert command(*batch).stdout.count("kept the earlier result") == 2
    assert not (home / "prefect.db").exists()
    site.stop()
    assert "a site is down" in command(*batch).stdout
    assert (home / "prefect.db").exists()


def test_check_refuses_a_trait_that_the_run_would_refuse():
    assert "NOPE" in command("check", "demo", "--traits", "NOPE", status=2).stderr


def test_reading_a_result_loads_neither_the_statistics_nor_the_drawing():
    script = (
        "import sys, ancut_tcga.runs.batch, ancut_tcga.result\n"
        "print({'matplotlib', 'scipy.stats', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
