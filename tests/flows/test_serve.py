"""Stopping `serve` in every way, and starting it again."""

import json
import signal
from pathlib import Path

import pytest
from dashboard import Dashboard, distant_cron, query
from pancancer import study_with

from ancut_tcga_flows.server_app import is_trusted
from support import COMMAND, QUICK, QUICK_FLAGS

WRITING_CHOL = r"/CHOL/.*\.partial/figures/"
CHOL = QUICK | {"cohort": "CHOL"}
MISS_EVERY_CHECK = """update flow_run
    set next_scheduled_start_time = datetime(next_scheduled_start_time, '-40 days')
    where state_type = 'SCHEDULED' and auto_scheduled"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))
    return tmp_path / "prefect"


@pytest.fixture
def serve(site, home, tmp_path):
    started = []

    def serve(*arguments, **options):
        log = tmp_path / f"serve{len(started)}.log"
        started.append(Dashboard([*arguments, *QUICK_FLAGS], log, **options))
        return started[-1]

    yield serve
    for dashboard in started:
        dashboard.kill_group()
        assert "Traceback" not in dashboard.output()


def in_state(dashboard, *types, kind="flow_runs"):
    return dashboard.find(kind, **{kind: {"state": {"type": {"any_": types}}}})


def upcoming(dashboard):
    return {run["name"] for run in in_state(dashboard, "SCHEDULED")}


def schedules(dashboard):
    return {name: x["schedules"] for name, x in dashboard.deployments().items() if x["schedules"]}


@pytest.mark.slow
def test_after_a_kill_runs_are_crashed_and_missed_checks_merge_behind_the_users(
    site, serve, home, pause_at, start
):
    site.files["/datahub/tgct_tcga.tar.gz"] = study_with("tgct_tcga", OS=4)
    arguments = ["TGCT", "--cron", distant_cron()]
    paused = pause_at(WRITING_CHOL)
    first = serve(*arguments)
    killed, waiting = (
        first.submit("analysis", settings=CHOL),
        first.submit("analysis", settings=CHOL),
    )
    paused(first)
    first.until(lambda: upcoming(first) == {"TGCT", "CHOL"})
    assert len(in_state(first, "SCHEDULED")) > 3

    # Of two commands that report to it, one is killed too, and one is still at work.
    commands = {}
    for cohort in ("SKCM", "UVM"):
        paused = pause_at(r"\.partial/figures/")
        commands[cohort] = start(*COMMAND, "run", cohort, *QUICK_FLAGS)
        paused(commands[cohort])
    first.stop(signal.SIGKILL)
    commands["SKCM"].stop(signal.SIGKILL)
    assert not list(Path("results/CHOL").iterdir())
    query(home, MISS_EVERY_CHECK)

    second = serve(*arguments)
    second.until(lambda: len(in_state(second, "COMPLETED")) == 2)
    done = sorted(in_state(second, "COMPLETED"), key=lambda run: run["start_time"])
    assert [(x["name"], x["auto_scheduled"]) for x in done] == [("CHOL", False), ("TGCT", True)]
    assert done[0]["id"] == waiting["id"]
    assert "no survival screen" in second.artifacts(done[1])["ancut-tgct-summary"]["data"]
    assert all(
        x["expected_start_time"] > done[1]["end_time"] for x in in_state(second, "SCHEDULED")
    )
    assert {run["name"] for run in in_state(second, "CRASHED")} == {"CHOL", "SKCM"}
    assert [run["name"] for run in in_state(second, "RUNNING", "PENDING")] == ["UVM"]
    assert "RUNNING" not in second.tasks(killed).values()


@pytest.mark.slow
def test_a_restart_replaces_our_schedules_and_keeps_those_of_the_ui(
    serve, home, pause_at, monkeypatch
):
    def stop_during_a_run(dashboard, paused, number, group):
        dashboard.submit("analysis", settings=CHOL)
        paused(dashboard)
        assert dashboard.stop(number, group) == 0
        assert not list(Path("results/CHOL").iterdir())
        assert not (home / "ancut-tcga-server.url").exists()
        states = query(home, "select distinct state_type from flow_run where name = 'CHOL'")
        assert states == [("CRASHED",)]

    def add_schedule(name, **more):
        schedule = {"schedule": {"cron": distant_cron()}, **more}
        path = f"/api/deployments/{first.deployments()[name]['id']}/schedules"
        return first.http.post(path, json=[schedule]).raise_for_status().json()[0]["id"]

    paused = pause_at(WRITING_CHOL)
    first = serve("SKCM", "UVM", "ACC", "--cron", distant_cron())
    assert set(schedules(first)) == {"check-SKCM", "check-UVM", "check-ACC"}
    added = {name: [add_schedule(name)] for name in ("analysis", "check-UVM")}
    of_an_earlier_version = {"settings": {"cohort": "OV"}, "options": {"only_if_changed": True}}
    add_schedule("analysis", slug="ov", parameters=of_an_earlier_version)
    stop_during_a_run(first, paused, signal.SIGINT, group=True)

    paused = pause_at(WRITING_CHOL)
    second = serve("demo", "--screen", "none", "--cron", distant_cron())
    assert set(schedules(second)) == {"check-demo", *added}
    assert second.output().count("Kept a schedule that was added in the UI") == 2
    second.until(lambda: upcoming(second) == {"demo", "SKCM", "UVM"})
    checks = [second.run("check-demo")["state_name"] for _ in range(2)]
    assert checks == ["Completed", "Unchanged"]
    (manifest,) = Path("results/demo").glob("*/manifest.json")
    assert json.loads(manifest.read_text())["counts"]["genes_clustered"] > 1000
    stop_during_a_run(second, paused, signal.SIGHUP, group=True)

    monkeypatch.setenv("PREFECT_SERVER_API_AUTH_STRING", "user:secret")
    paused = pause_at(WRITING_CHOL)
    third = serve("--cron", "none", auth=("user", "secret"))
    assert {name: [x["id"] for x in found] for name, found in schedules(third).items()} == added
    third.until(lambda: upcoming(third) == {"SKCM", "UVM"})
    assert third.http.post("/api/deployments/filter", auth=None).status_code == 401
    assert third.http.get("/results/", auth=None).status_code == 401
    assert "demo/" in third.http.get("/results/").text
    stop_during_a_run(third, paused, signal.SIGTERM, group=False)


@pytest.mark.parametrize(
    ("host", "origin", "password", "trusted"),
    [
        (b"127.0.0.1:4200", b"", False, True),
        (b"localhost:9000", b"http://localhost:9000", False, True),
        (b"127.0.0.1:4200", b"http://127.0.0.1:8000", False, False),
        (b"127.0.0.1:4200", b"null", False, False),
        (b"rebound.test:4200", b"http://rebound.test:4200", False, False),
        (b"lab.test", b"https://lab.test", True, True),
        (b"lab.test", b"https://other.test", True, False),
    ],
)
def test_which_requests_are_trusted(host, origin, password, trusted):
    assert is_trusted({b"host": host, b"origin": origin}, password) == trusted
