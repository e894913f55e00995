import json
import re
import signal
from pathlib import Path

import pandas as pd
import pytest
from pancancer import FEW_DEATHS, all_studies

from ancut_tcga.sources import tcga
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
    assert "../index.html" in Path("out/SKCM/report.html").read_text()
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
        (signal.SIGHUP, True, ["--no-prefect"]),
        (signal.SIGKILL, False, ["--no-prefect"]),
    ],
    ids=["SIGTERM", "Ctrl-C", "SIGHUP", "SIGKILL"],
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


def test_dask_gives_the_same_tables_though_a_worker_is_killed(dask_cluster, start, pause_at):
    command(*BATCH, "--out", "local", "--no-prefect", status=1)
    paused = pause_at(WRITING)
    address, workers = dask_cluster(2)
    batch = start(*COMMAND, *BATCH, "--out", "cluster", "--recompute", "--dask", address)
    victim = paused(batch)
    assert victim.pid in [worker.pid for worker in workers]
    victim.kill()
    assert batch.wait(900) == 1, batch.output()
    assert all_tables("cluster") == all_tables("local")
    assert json.loads(Path("cluster/SKCM/manifest.json").read_text())["reused"] == []
    assert not Path("data_cache").exists()


def test_a_stopped_batch_stops_on_the_cluster_too(dask_cluster, start, pause_at):
    paused = pause_at(WRITING)
    address, (worker,) = dask_cluster(1)
    batch = start(*COMMAND, "batch", *COHORTS, *QUICK_FLAGS, "--out", "out", "--dask", address)
    paused(batch)
    assert list(Path("out").glob(".*.partial"))
    assert batch.stop(signal.SIGINT) == 1
    worker.until(lambda: not list(Path("out").iterdir()))
    assert "Traceback" not in batch.output()


@pytest.mark.parametrize("on_dask", [False, True], ids=["locally", "on Dask"])
def test_batch_all_succeeds_though_six_cohorts_have_too_few_deaths(site, dask_cluster, on_dask):
    site.files |= all_studies()
    place = ["--dask", dask_cluster(2)[0]] if on_dask else []
    small = ["--k", 2, "--top-genes", 40, "--alpha", 0, "--subsamples", 0, "--permutations", 0]
    done = command("batch", "all", *small, *place)
    assert done.stdout.startswith("To download: 32 studies")

    manifests = {x: Path("results/batch", x, "manifest.json").read_text() for x in tcga.CANCERS}
    fallbacks = {code: json.loads(text)["fallback"] for code, text in manifests.items()}
    assert {code: x["events"]["OS"] for code, x in fallbacks.items() if x} == FEW_DEATHS
    index = Path("results/batch/index.html").read_text()
    rows = {
        re.search(r"(\w+)/report.html", x)[1]: x for x in index.split("<tr")[1:] if "deaths" in x
    }
    assert {code for code in rows if "(DFS) was used" in rows[code]} == {"TGCT", "DLBC", "PRAD"}
    assert {code for code in rows if "no survival screen" in rows[code]} == {"PCPG", "THYM", "KICH"}
    assert "(DFS) was used instead" in Path("results/batch/TGCT/report.html").read_text()
    assert "no survival screen" in Path("results/batch/PCPG/report.html").read_text()
    assert len(pd.read_csv("results/batch/preservation.tsv", sep="\t")) == 33 * 2 * 33
