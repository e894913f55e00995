import json
import os
import signal
import sys
from pathlib import Path

import pandas as pd
import pytest

from support import COMMAND, QUICK_FLAGS, command, tables_in

pytestmark = pytest.mark.slow
COHORTS = ("SKCM", "UVM")
BATCH = ["batch", "skcm", "LUAD", "UVM", *QUICK_FLAGS]
WRITING = r"\.partial/figures/"


def all_tables(folder):
    return [
        Path(folder, "preservation.tsv").read_text(),
        *(tables_in(f"{folder}/{x}") for x in COHORTS),
    ]


def test_one_failure_costs_the_others_nothing_and_a_rerun_does_what_is_missing(site):
    done = command(*BATCH, "--out", "out", status=1)
    assert "LUAD" in done.stderr
    index = Path("out/index.html").read_text()
    assert "LUAD failed" in index
    assert all(f'href="./{name}/report.html"' in index for name in COHORTS)
    preserved = pd.read_csv("out/preservation.tsv", sep="\t")
    assert len(preserved) == 2 * 4 * 2
    assert preserved.mean_r.median() > 3 * preserved.random_r.median()

    site.files["/datahub/luad_tcga.tar.gz"] = site.files["/datahub/chol_tcga.tar.gz"]
    again = command(*BATCH, "--out", "out", "--no-prefect").stdout
    assert again.count("kept the earlier result") == 2
    assert "LUAD: done" in again


@pytest.mark.parametrize(
    ("number", "group", "flags"),
    [
        (signal.SIGTERM, False, []),
        (signal.SIGINT, True, ["--no-prefect"]),
        (signal.SIGKILL, False, ["--no-prefect"]),
    ],
    ids=["SIGTERM", "Ctrl-C", "SIGKILL"],
)
def test_no_worker_or_draft_outlives_its_batch(site, start, pause_at, number, group, flags):
    paused = pause_at(WRITING)
    batch = start(*COMMAND, "batch", *COHORTS, *QUICK_FLAGS, "--memory", 3, "--out", "out", *flags)
    paused(batch)
    assert list(Path("out").glob(".SKCM.*.partial"))
    status = batch.stop(number, group)
    assert list(Path("out").iterdir()) == []
    assert "Traceback" not in batch.output()
    assert not [path for path, *_ in site.log if "uvm" in path]
    if number != signal.SIGKILL:
        assert (status, batch.output().splitlines()[-1]) == (1, "Interrupted.")


def test_dask_gives_the_same_tables_though_a_worker_is_killed(site, start, pause_at):
    command(*BATCH, "--out", "local", "--no-prefect", status=1)
    paused = pause_at(WRITING)
    # The workers know neither the cache nor the sites: the jobs must carry them.
    bare = {name: value for name, value in os.environ.items() if name != "ANCUT_TCGA_CACHE"}
    bare |= {name: f"{site.url}/absent" for name in bare if name.startswith("ANCUT_TCGA_")}
    dask, file = [sys.executable, "-m", "dask"], Path("scheduler.json")
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = start(*dask, "scheduler", "--port", 0, "--scheduler-file", file, *local, env=bare)
    scheduler.until(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    workers = [
        start(*dask, "worker", address, "--nthreads", 1, "--no-nanny", *local, env=bare)
        for _ in range(2)
    ]
    batch = start(*COMMAND, *BATCH, "--out", "cluster", "--recompute", "--dask", address)
    victim = paused(batch)
    assert victim.pid in [worker.pid for worker in workers]
    victim.kill()
    assert batch.wait(900) == 1, batch.output()
    assert all_tables("cluster") == all_tables("local")
    assert json.loads(Path("cluster/SKCM/manifest.json").read_text())["reused"] == []
    assert not Path("data_cache").exists()
