import re
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from ancut_tcga_flows.server_app import is_trusted
from support import COMMAND, QUICK, QUICK_FLAGS, command

WRITING_CHOL = r"/CHOL/.*\.partial/figures/"


@pytest.fixture
def served(site, start, tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))

    def serve(cron, auth=None):
        process = start(*COMMAND, "serve", "SKCM", "--cron", cron, "--port", 0, *QUICK_FLAGS)
        address = process.until(lambda: re.search(r"Prefect UI: (\S+)\n", process.output()))[1]
        # A new connection each time: the server may close an idle one just as it is used.
        api = httpx.Client(
            base_url=f"{address}/api", timeout=900, auth=auth, headers={"Connection": "close"}
        )
        process.until(lambda: len(api.post("/deployments/filter").json()) == 3)
        return process, api

    return serve


def finished_runs(api):
    done = {"flow_runs": {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}}}
    return api.post("/flow_runs/filter", json=done | {"sort": "START_TIME_ASC"}).json()


def of_run(api, kind, run):
    return api.post(f"/{kind}/filter", json={"flow_runs": {"id": {"any_": [run["id"]]}}}).json()


def start_chol(api):
    deployment = api.get("/deployments/name/ancut-analysis/analysis").json()["id"]
    run = {"parameters": {"settings": QUICK | {"cohort": "CHOL"}}}
    api.post(f"/deployments/{deployment}/create_flow_run", json=run).raise_for_status()


def states_of_chol():
    with closing(sqlite3.connect("prefect/prefect.db")) as database:
        return database.execute("select state_type from flow_run where name = 'CHOL'").fetchall()


def tasks_of(api, run):
    return {task["name"]: task["state_type"] for task in of_run(api, "task_runs", run)}


@pytest.mark.slow
def test_cron_run_plain_run_guard_and_shutdown(served, pause_at):
    paused = pause_at(WRITING_CHOL)
    process, api = served("* * * * *")
    run = process.until(lambda: finished_runs(api))[0]
    assert (run["state_name"], run["auto_scheduled"], run["name"]) == ("Completed", True, "SKCM")
    tasks = tasks_of(api, run)
    assert set(tasks.values()) == {"COMPLETED"}
    assert {"Download the sources", "Write the result", "Publish the findings"} < set(tasks)
    artifacts = {artifact["key"]: artifact["data"] for artifact in of_run(api, "artifacts", run)}
    assert set(artifacts) >= {f"ancut-skcm-{x}" for x in ("summary", "clusters", "enrichment")}
    assert "data:image/png" in artifacts["ancut-skcm-summary"]
    its_logs = {"logs": {"flow_run_id": {"any_": [run["id"]]}}}
    process.until(lambda: "Write the result: done" in api.post("/logs/filter", json=its_logs).text)

    command("run", "UVM", *QUICK_FLAGS)
    plain = next(run for run in finished_runs(api) if run["name"] == "UVM")
    assert tasks_of(api, plain) == tasks
    stderr = command("run", "SKMC", status=2).stderr
    failed = next(run for run in finished_runs(api) if run["name"] == "SKMC")
    assert stderr == f"Error: {failed['state']['message']}\n"

    start_run = f"/deployments/{run['deployment_id']}/create_flow_run"
    for headers in ({"Origin": "http://example.test"}, {"Host": "example.test"}):
        assert api.post(start_run, json={}, headers=headers).status_code == 403
    assert api.get("/admin/settings").json()["server"]["analytics_enabled"] is False

    start_chol(api)
    paused(process)
    assert process.stop(signal.SIGINT) == 0
    assert states_of_chol() == [("CRASHED",)]


@pytest.mark.slow
def test_password_is_enforced_and_sigterm_stops_everything(served, monkeypatch, pause_at):
    monkeypatch.setenv("PREFECT_SERVER_API_AUTH_STRING", "user:secret")
    paused = pause_at(WRITING_CHOL)
    process, api = served("none", auth=("user", "secret"))
    assert api.post("/deployments/filter", auth=None).status_code == 401
    assert "<html" in api.get(api.base_url.copy_with(path="/"), follow_redirects=True).text
    start_chol(api)
    paused(process)
    assert process.stop(signal.SIGTERM) == 0
    assert states_of_chol() in ([("CANCELLED",)], [("CRASHED",)])
    assert not list(Path("results/CHOL").iterdir())
    assert not Path("prefect/ancut-tcga-server.url").exists()
    assert "Traceback" not in process.output()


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
