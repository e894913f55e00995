"""The command under signals, full disks, closed pipes and read-only folders."""

import json
import os
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import ancut_tcga
import ancut_tcga_flows
from ancut_tcga import Result, analyze
from support import COMMAND, QUICK, QUICK_FLAGS, command, tables_in

pytestmark = pytest.mark.slow
FLOW = ["run", "SKCM", *QUICK_FLAGS, "--out", "out"]
RUN = [*FLOW, "--no-prefect"]
WRITING = r"\.partial/(new/)?figures/"


@pytest.fixture
def expected(site, plain_report):
    """The right tables. Making them fills the cache."""
    return tables_in(analyze("SKCM", **QUICK).save("expected"))


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A copy of the two packages, which later commands run."""
    for package in (ancut_tcga, ancut_tcga_flows):
        shutil.copytree(Path(package.__file__).parent, tmp_path / "installed" / package.__name__)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    return tmp_path / "installed"


def test_two_runs_share_a_cold_cache(site, expected, cold_cache, start):
    shutil.rmtree(cold_cache)
    site.log.clear()
    runs = [start(*COMMAND, "run", "SKCM", *QUICK_FLAGS, "--no-prefect", "--out", x) for x in "ab"]
    assert [run.wait(900) for run in runs] == [0, 0]
    assert tables_in("a") == tables_in("b") == expected
    downloaded = [path for path, status, _ in site.log if status == 200]
    assert len(downloaded) == len(set(downloaded)) > 0


def test_killed_while_writing_each_kind_of_file(expected, cold_cache, start, pause_at):
    shutil.rmtree(cold_cache)
    for place, event in (
        (r"/downloads/.*\.partial", "os.rename"),
        (r"/tables/.*\.partial", "os.rename"),
        (r"/stages/.*\.partial", "os.rename"),
        (WRITING, "open"),
    ):
        paused = pause_at(place, event)
        run = start(*COMMAND, *RUN)
        paused(run)
        run.stop(signal.SIGKILL)
        assert not Path("out").exists()
    command(*RUN)
    assert tables_in("out") == expected
    assert Path("out/report.html").read_text().endswith("</html>")


def test_killed_halfway_through_an_overwrite(expected, start, pause_at, snapshot):
    shutil.copytree("expected", "out")
    Path("out/figures/notes.txt").write_text("mine")
    before = snapshot("out")
    paused = pause_at(r"\.partial/new/report\.html", "os.rename")
    run = start(*COMMAND, *RUN, "--overwrite", "--seed", 1)
    paused(run)
    run.stop(signal.SIGKILL)
    assert Path("out/figures/notes.txt").read_text() == "mine"
    assert Result.load("out").settings.seed == 0
    assert snapshot("out") == before


@pytest.mark.parametrize("arguments", [RUN, FLOW], ids=["directly", "through Prefect"])
def test_sigterm_cleans_up(expected, start, pause_at, arguments):
    paused = pause_at(WRITING)
    run = start(*COMMAND, *arguments)
    paused(run)
    assert run.stop(signal.SIGTERM) == 1
    assert run.output().endswith("\nInterrupted.\n")
    assert "Traceback" not in run.output()
    assert not list(Path().glob("*out*"))
    if arguments is FLOW:
        with closing(sqlite3.connect(Path.home() / ".prefect/prefect.db")) as database:
            latest = database.execute("select state_type from flow_run order by created desc")
            assert latest.fetchone() == ("CRASHED",)


def test_a_private_server_has_stored_the_whole_run_when_the_command_ends(site, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(Path("prefect").absolute()))
    said = command(*FLOW).stdout
    stages = re.findall(r"(?m)^(.+): (?:done|reused) in", said)
    with closing(sqlite3.connect("prefect/prefect.db")) as database:
        flows, tasks, logs, artifacts = (
            database.execute(f"select {what}").fetchall()
            for what in (
                "state_type from flow_run",
                "name, state_type from task_run",
                "message from log order by timestamp",
                "key from artifact",
            )
        )
    assert flows == [("COMPLETED",)] and len(stages) > 20 and len(artifacts) == 3
    assert sorted(tasks) == sorted((x, "COMPLETED") for x in [*stages, "Publish the findings"])
    assert logs[-1][0].startswith("Finished in state Completed")


@pytest.mark.parametrize(("cold", "most_bytes"), [(True, 50_000), (True, 400_000), (False, 50_000)])
def test_failed_write(expected, cold_cache, cold, most_bytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    if cold:
        shutil.rmtree(cold_cache)
    assert "File too large" in command(*RUN, status=1, preexec_fn=limit).stderr
    assert not list(Path().glob("*out*"))
    assert tables_in(analyze("SKCM", **QUICK).save("out")) == expected


def test_closed_pipe_stops_nothing(expected):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        for arguments in (RUN, ["cohorts"], ["--help"]):
            done = subprocess.run([*COMMAND, *arguments], stdout=pipe, stderr=subprocess.PIPE)
            assert (done.returncode, done.stderr) == (0, b"")
        assert subprocess.run([*COMMAND, "nonsense"], stdout=pipe, stderr=pipe).returncode == 2
    assert tables_in("out") == expected


@pytest.fixture
def unprivileged():
    """What to put before a command so that permissions bind it, even as root."""
    if os.geteuid() != 0:
        return []
    prefix = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("as root, needs setpriv")
    return prefix


def test_read_only_install_and_cache_without_a_home(
    expected, site, installed, cold_cache, unprivileged, snapshot, tmp_path
):
    site.stop()
    (temporary := tmp_path / "tmp").mkdir()
    environment = os.environ | {"HOME": str(installed / "absent"), "TMPDIR": str(temporary)}
    environment.pop("NUMBA_CACHE_DIR", None)
    before = snapshot(cold_cache)
    subprocess.run(["chmod", "-R", "a-w", installed, cold_cache], check=True)
    try:
        done = subprocess.run(
            [*unprivileged, *COMMAND, *FLOW, "--offline"], env=environment, capture_output=True
        )
    finally:
        subprocess.run(["chmod", "-R", "u+w", installed, cold_cache], check=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert tables_in("out") == expected
    assert snapshot(cold_cache) == before
    assert {x.name for x in temporary.glob("ancut-tcga-*/*")} == {"matplotlib", "numba", "prefect"}


def test_new_template_redraws_the_report_and_nothing_else(site, installed):
    def tables():
        return {path: path.stat().st_mtime_ns for path in Path("batch/SKCM").glob("*.tsv")}

    def reused(folder):
        return json.loads(Path(folder, "manifest.json").read_text())["reused"]

    analyze("SKCM", **QUICK)
    every_stage = analyze("SKCM", **QUICK).save("batch/SKCM")
    Path("batch/SKCM/figures/notes.txt").write_text("mine")
    before = tables()
    with (installed / "ancut_tcga/report/templates/page.css").open("a") as file:
        file.write(".new-look {}")

    command(*RUN)
    assert reused("out") == reused(every_stage) != []
    done = command("batch", "SKCM", *QUICK_FLAGS, "--out", "batch", "--no-prefect")
    assert "kept the earlier result. Its report was redrawn" in done.stdout
    assert ".new-look" in Path("batch/SKCM/report.html").read_text()
    assert Path("batch/SKCM/figures/notes.txt").read_text() == "mine"
    assert tables() == before
    assert not list(Path("batch").rglob("*.edited*"))
    again = command(
        "run", "SKCM", *QUICK_FLAGS, "--out", "batch/SKCM", "--only-if-changed", "--no-prefect"
    )
    assert "Nothing has changed" in again.stdout
    assert "redrawn" not in again.stdout
