import json
import os
import sys
from pathlib import Path

import pytest
from processes import Background, Pauses


@pytest.fixture
def pause_at(tmp_path_factory, monkeypatch):
    def arm(pattern, event="open"):
        folder = tmp_path_factory.mktemp("pause")
        monkeypatch.setenv("PYTHONPATH", str(folder))
        return Pauses(folder)(pattern, event)

    return arm


@pytest.fixture
def start(tmp_path_factory):
    """Starts a process in the background, and kills what is left of it after the test."""
    started = []

    def start(*arguments, **options):
        log = Path(tmp_path_factory.mktemp("log"), "output")
        started.append(Background(arguments, log, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill_group()


@pytest.fixture
def dask_cluster(site, start):
    """Starts a scheduler and its workers, and gives its address and them."""

    def cluster(size):
        # The workers know neither the cache nor the sites: the jobs must carry them.
        bare = {name: value for name, value in os.environ.items() if name != "ANCUT_TCGA_CACHE"}
        bare |= {name: f"{site.url}/absent" for name in bare if name.startswith("ANCUT_TCGA_")}
        dask, file = [sys.executable, "-m", "dask"], Path("scheduler.json")
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        scheduler = start(
            *dask, "scheduler", "--port", 0, "--scheduler-file", file, *local, env=bare
        )
        scheduler.until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        worker = [*dask, "worker", address, "--nthreads", 1, "--no-nanny", *local]
        return address, [start(*worker, env=bare) for _ in range(size)]

    return cluster
