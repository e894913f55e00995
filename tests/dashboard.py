"""A running `ancut-tcga serve`, as its API shows it."""

import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import httpx
from processes import PATIENCE, Background

from support import COMMAND

FINAL = ("COMPLETED", "FAILED", "CRASHED", "CANCELLED")


class Dashboard(Background):
    def __init__(self, arguments, log, auth=None, **options):
        super().__init__([*COMMAND, "serve", "--port", 0, *arguments], log, **options)
        ready = self.until(lambda: re.search(r"Prefect UI: (\S+)\n(.|\n)*Ctrl-C", self.output()))
        self.address = ready[1]
        # A new connection each time: the server may close an idle one just as it is used.
        self.http = httpx.Client(
            base_url=self.address, timeout=PATIENCE, auth=auth, headers={"Connection": "close"}
        )

    def find(self, kind, **filters):
        return self.http.post(f"/api/{kind}/filter", json=filters).raise_for_status().json()

    def deployments(self):
        return {deployment["name"]: deployment for deployment in self.find("deployments")}

    def try_to_submit(self, deployment, headers=None, **parameters):
        path = f"/api/deployments/{self.deployments()[deployment]['id']}/create_flow_run"
        return self.http.post(path, json={"parameters": parameters}, headers=headers)

    def submit(self, deployment, **parameters):
        return self.try_to_submit(deployment, **parameters).raise_for_status().json()

    def finished(self, run):
        def final():
            now = self.http.get(f"/api/flow_runs/{run['id']}").json()
            return now["state_type"] in FINAL and now

        return self.until(final)

    def run(self, deployment, **parameters):
        return self.finished(self.submit(deployment, **parameters))

    def of_run(self, kind, run):
        return self.find(kind, flow_runs={"id": {"any_": [run["id"]]}})

    def tasks(self, run):
        return {task["name"]: task["state_type"] for task in self.of_run("task_runs", run)}

    def artifacts(self, run):
        return {artifact["key"]: artifact for artifact in self.of_run("artifacts", run)}

    def log_of(self, run):
        """Once it is whole."""

        def text():
            lines = self.find("logs", logs={"flow_run_id": {"any_": [run["id"]]}})
            ended = any("Finished in" in x["message"] and not x["task_run_id"] for x in lines)
            return ended and "\n".join(line["message"] for line in lines)

        return self.until(text)

    def follow(self, markdown, text):
        """What the link with that text leads to."""
        (target,) = re.findall(rf"\[{re.escape(text)}\]\((/.*?)\)", markdown.replace("\\", ""))
        return self.http.get(target).raise_for_status()


def distant_cron():
    """Weekly, and not due while the tests run."""
    return f"0 3 * * {(datetime.now(UTC) + timedelta(days=3)).isoweekday() % 7}"


def query(home, statement):
    """On the database of a server that has stopped."""
    with closing(sqlite3.connect(home / "prefect.db")) as database, database:
        return database.execute(statement).fetchall()
