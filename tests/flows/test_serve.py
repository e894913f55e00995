import signal
import socket
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import httpx
import psutil
import pytest

from ancut_tcga_flows.server_app import is_trusted
from support import COMMAND, QUICK_FLAGS, command, free_port, wait_for


@pytest.fixture
def served(site, tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))
    port = free_port()

    def start(cron):
        with Path("serve.log").open("w") as log:
            arguments = ["serve", "SKCM", "--cron", cron, "--port", str(port), *QUICK_FLAGS]
            started.append(
                psutil.Popen([*COMMAND, *arguments], stdout=log, stderr=subprocess.STDOUT)
            )
        wait_for(lambda: f"Prefect UI: http://127.0.0.1:{port}" in Path("serve.log").read_text())
        api = httpx.Client(base_url=f"http://127.0.0.1:{port}/api", timeout=60, trust_env=False)
        wait_for(lambda: len(api.post("/deployments/filter").json()) == 3)
        return started[0], api

    started = []
    yield start
    for process in started:
        if process.poll() is None:
            for each in [*process.children(recursive=True), process]:
                each.kill()


def finished_runs(api):
    done = {"flow_runs": {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}}}
    return api.post("/flow_runs/filter", json=done | {"sort": "START_TIME_ASC"}).json()


def of_run(api, kind, run):
    return api.post(f"/{kind}/filter", json={"flow_runs": {"id": {"any_": [run["id"]]}}}).json()


def test_cron_run_plain_run_guard_and_shutdown(served):
    process, api = served("* * * * *")
    run = wait_for(lambda: finished_runs(api), 300)[0]
    assert (run["state_name"], run["auto_scheduled"], run["name"]) == ("Completed", True, "SKCM")
    tasks = {task["name"]: task["state_type"] for task in of_run(api, "task_runs", run)}
    assert set(tasks.values()) == {"COMPLETED"}
    assert {"Download the sources", "Cluster with ANCut", "Publish the findings"} <= set(tasks)
    artifacts = {artifact["key"]: artifact["data"] for artifact in of_run(api, "artifacts", run)}
    assert set(artifacts) == {
        f"ancut-skcm-{name}" for name in ("summary", "clusters", "enrichment")
    }
    assert "data:image/png" in artifacts["ancut-skcm-summary"]
    logs = api.post("/logs/filter", json={"logs": {"flow_run_id": {"any_": [run["id"]]}}}).text
    assert "Merge by sample: done" in logs

    command("run", "UVM", *QUICK_FLAGS)
    plain = next(run for run in finished_runs(api) if run["name"] == "UVM")
    assert {task["name"] for task in of_run(api, "task_runs", plain)} == set(tasks)
    stderr = command("run", "SKMC", status=2).stderr
    failed = next(run for run in finished_runs(api) if run["name"] == "SKMC")
    assert stderr == f"Error: {failed['state']['message']}\n"

    start_run = f"/deployments/{run['deployment_id']}/create_flow_run"
    for headers in ({"Origin": "http://example.test"}, {"Host": "example.test"}):
        assert api.post(start_run, json={}, headers=headers).status_code == 403
    assert api.get("/admin/settings").json()["server"]["analytics_enabled"] is False

    slow = {"settings": {"cohort": "CHOL", "gap_references": 1000, "subsamples": 1000}}
    interrupted = api.post(start_run, json={"parameters": slow}).json()
    wait_for(lambda: of_run(api, "task_runs", interrupted))
    children = process.children(recursive=True)
    process.send_signal(signal.SIGINT)
    assert process.wait(120) == 0
    assert not psutil.wait_procs(children, 30)[1]
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", api.base_url.port))
    with closing(sqlite3.connect("prefect/prefect.db")) as database:
        states = database.execute("select state_type from flow_run where name = 'CHOL'").fetchall()
    assert states == [("CRASHED",)]


def test_password_is_enforced(site, tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_SERVER_API_AUTH_STRING", "user:secret")
    url = f"http://127.0.0.1:{(port := free_port())}/api/deployments/filter"
    with subprocess.Popen(
        [*COMMAND, "serve", "--cron", "none", "--port", str(port)], stdout=subprocess.PIPE
    ) as process:
        try:
            assert b"Prefect UI" in process.stdout.readline()
            assert httpx.post(url, trust_env=False).status_code == 401
            wait_for(
                lambda: len(httpx.post(url, auth=("user", "secret"), trust_env=False).json()) == 3
            )
        finally:
            process.terminate()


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
