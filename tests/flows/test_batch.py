import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest

from ancut_tcga import InputError
from ancut_tcga.runs.batch import in_own_process, run_locally, workers_within
from support import COMMAND, QUICK_FLAGS, command, free_port, tables_in, wait_for

COHORTS = ("SKCM", "UVM", "CHOL")
BATCH = ["batch", "skcm", "UVM", "LUAD", "CHOL", *QUICK_FLAGS]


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
    assert len(preserved) == 3 * 4 * 3
    assert preserved.mean_r.median() > 3 * preserved.random_r.median()

    site.files["/datahub/luad_tcga.tar.gz"] = site.files["/datahub/uvm_tcga.tar.gz"]
    again = command(*BATCH, "--out", "out", "--no-prefect").stdout
    assert again.count("kept the earlier result") == 3
    assert "LUAD: done" in again
    before = tables_in("out/UVM")
    assert "--overwrite" in command("batch", "UVM", "--out", "out", "--no-prefect", status=1).stdout
    assert tables_in("out/UVM") == before


def test_crashed_process_takes_only_its_own_cohort():
    crashed, fine = run_locally(2, {"a": lambda: os._exit(9), "b": lambda: 5})
    assert isinstance(crashed, Exception)
    assert fine == 5
    assert in_own_process("c", os.getpid, 1) != os.getpid()


def test_memory_budget():
    assert workers_within(4, 1000) == 1
    with pytest.raises(InputError, match="at least"):
        workers_within(4, 10_000)


def test_dask_gives_the_same_tables_though_a_worker_is_killed(mirror):
    from distributed import Client

    command(*BATCH, "--out", "local", "--no-prefect", status=1)
    port = free_port()
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    # The workers know neither the cache nor the sites: the jobs must carry them.
    bare = {name: value for name, value in os.environ.items() if name != "ANCUT_TCGA_CACHE"}
    bare |= {name: "http://127.0.0.1:9" for name in bare if name.startswith("ANCUT_TCGA")}
    with ExitStack() as stack:

        def start(*arguments, **options):
            process = subprocess.Popen(arguments, **options)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        start(*dask, "scheduler", "--port", str(port), *local, env=bare)
        workers = {
            name: start(
                *dask,
                "worker",
                address,
                "--name",
                name,
                "--nthreads",
                "1",
                "--no-nanny",
                *local,
                env=bare,
            )
            for name in "ab"
        }
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            batch = start(*COMMAND, *BATCH, "--out", "cluster", "--recompute", "--dask", address)
            draft = wait_for(lambda: next(Path("cluster").glob(".*.partial"), None))
            cohort = draft.name.split(".")[1]
            running = client.run(
                lambda dask_worker: (dask_worker.name, [t.key for t in dask_worker.state.executing])
            )
            victim = next(name for name, keys in running.values() if cohort in str(keys))
            workers[victim].kill()
        assert batch.wait(400) == 1
    assert draft.exists(), "the worker was killed in the middle of writing"
    assert all_tables("cluster") == all_tables("local")
    assert json.loads(Path("cluster/SKCM/manifest.json").read_text())["reused"] == []
