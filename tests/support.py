"""Small simulated studies, a loopback site, and the command line in a subprocess."""

import hashlib
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd

from ancut_tcga import Settings
from ancut_tcga.cohort.merge import Criteria, merge
from ancut_tcga.simulation.model import Scenario, simulate
from ancut_tcga.sources import demo
from ancut_tcga.sources.inputs import fetch_sources
from ancut_tcga.sources.sites import Sites
from ancut_tcga.sources.study import read_gene_names, read_study

FROZEN = Path(__file__).parent / "data"
COMMAND = [sys.executable, "-m", "ancut_tcga_flows"]
LOCAL_GO = {"go_folder": str(demo.DATA), "hgnc_file": str(demo.GENE_NAMES)}
QUICK = {"k": 4, "top_genes": 150, "alpha": 0, "subsamples": 2, "permutations": 39}
QUICK_FLAGS = [x for name, v in QUICK.items() for x in (f"--{name.replace('_', '-')}", str(v))]


@cache
def small_cohort(seed=0):
    """120 patients under TCGA barcodes, and a quarter of the demo's genes."""
    cohort = demo.simulate_cohort(120, seed)
    patient = {old: f"TCGA-ZZ-{1000 + i}" for i, old in enumerate(cohort.patients.PATIENT_ID)}
    sample = {f"{old}-T": f"{new}-01" for old, new in patient.items()}
    return demo.DemoCohort(
        cohort.expression.iloc[::4].rename(columns=sample),
        cohort.cna.iloc[::4].rename(columns=sample),
        cohort.patients.replace({"PATIENT_ID": patient}),
        cohort.samples.replace({"PATIENT_ID": patient, "SAMPLE_ID": sample}),
    )


def small_archive(identifier="skcm_tcga", seed=0, **changes):
    cohort = replace(small_cohort(seed), **changes)
    return demo.packed(demo.study_files(cohort, identifier), identifier)


def own_files(folder, **changes):
    """Settings for the small cohort as a user's own files. A change is a table, text or bytes."""
    cohort = small_cohort()
    contents = {"expression": cohort.expression, "cna": cohort.cna, "clinical": cohort.patients}
    for name, content in (contents | changes).items():
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(sep="\t", index=name != "clinical")
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return LOCAL_GO | {
        "expression": str(folder / "expression"),
        "regulators": [f"cna={folder / 'cna'}"],
        "clinical": [str(folder / "clinical")],
    }


def study_of(**values):
    settings, sites = Settings().changed(**values).resolved(), Sites.from_environment()
    sources = fetch_sources(settings, sites)
    return read_study(
        sources, read_gene_names(sources.gene_names, sites.cache), settings, sites.cache
    )


def merged(**values):
    return merge(study_of(**values), Criteria.of(Settings().changed(**values).resolved()))


def planted(shares=(1, 1, 1), seed=0, n=120, p=150):
    """A strong simulated signal."""
    return simulate(Scenario(n, p, 20 * len(shares), 6, 0.4, 0.3, 0.6, shares), seed)


def tables_in(folder):
    tables = {path.name: path.read_bytes() for path in Path(folder).glob("*.tsv")}
    assert "clusters.tsv" in tables
    return tables


def command(*arguments, status=0, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr
    return done


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return value


class Site:
    """A real HTTP server on loopback. `faults` are played, one per request, before `files`."""

    def __init__(self, files):
        self.files, self.faults, self.log, self.etags = files, [], [], True
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                if site.faults:
                    return site.faults.pop(0)(self)
                if (body := site.files.get(self.path)) is None:
                    return self.reply(404)
                etag = f'"{hashlib.sha256(body).hexdigest()}"'
                if site.etags and self.headers["If-None-Match"] == etag:
                    return self.reply(304)
                return self.reply(200, body, {"ETag": etag} if site.etags else {})

            def reply(self, status, body=b"", headers=None):
                site.log.append((self.path, status, self.headers["User-Agent"]))
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
                    if value is not None:
                        self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def point_at(self, monkeypatch):
        paths = {
            "DATAHUB": "datahub",
            "GO": "go",
            "XENA": "xena",
            "MSIGDB": "msigdb",
            "HGNC": "hgnc/hgnc_complete_set.txt",
        }
        for name, path in paths.items():
            monkeypatch.setenv(f"ANCUT_TCGA_{name}_URL", f"{self.url}/{path}")
