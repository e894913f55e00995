"""A scratch folder with a loopback mirror, and ways to time things in it."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd

HERE = Path(__file__).parent.absolute()
COMMAND = [sys.executable, "-m", "ancut_tcga_flows"]

# A small process starts the command, since a child inherits its parent's peak memory.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def workspace() -> Iterator[Path]:
    """Yields the folder of real data. Files put in ./site/datahub are served as studies."""
    if not os.environ.get("ANCUT_TCGA_TEST_DATA"):
        sys.exit("Set ANCUT_TCGA_TEST_DATA to the folder of real data.")
    data = Path(os.environ["ANCUT_TCGA_TEST_DATA"]).absolute()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for file in filter(Path.is_file, (data / "mirror").rglob("*")):
            link = Path("site", file.relative_to(data / "mirror"))
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file)
        server = ThreadingHTTPServer(
            ("127.0.0.1", 0), partial(_QuietHandler, directory=f"{scratch}/site")
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        os.environ.pop("PREFECT_API_URL", None)
        # pip stores an installed package's bytecode. With this set, a checkout's never would be.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(
            ANCUT_TCGA_CACHE=f"{scratch}/cache",
            ANCUT_TCGA_DATAHUB_URL=f"{url}/datahub",
            ANCUT_TCGA_GO_URL=f"{url}/go",
            ANCUT_TCGA_HGNC_URL=f"{url}/hgnc/hgnc_complete_set.txt",
            ANCUT_TCGA_XENA_URL=f"{url}/xena",
            ANCUT_TCGA_MSIGDB_URL=f"{url}/msigdb",
            PREFECT_HOME=f"{scratch}/prefect",
            PREFECT_SERVER_ANALYTICS_ENABLED="false",
            DO_NOT_TRACK="1",
        )
        yield data
        server.shutdown()


def seconds(call: Callable[[], object], repeats: int = 5) -> float:
    """The median, after one call that is not timed; a single repeat is timed as it is."""
    if repeats > 1:
        call()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measured(*command: object, **environment: str) -> tuple[float, float]:
    """A command's seconds, and its peak memory in GB."""
    output = subprocess.check_output(
        [sys.executable, "-c", _MEASURE, *map(str, command)], env=os.environ | environment
    )
    elapsed, kilobytes = map(float, output.split())
    return elapsed, kilobytes * 1024 / 1e9


def median_seconds(*command: object, **environment: str) -> float:
    """The median of five runs, after one that warms the caches."""
    return statistics.median([measured(*command, **environment)[0] for _ in range(6)][1:])


def reference(data: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(data / "reference" / "skcm" / f"{name}.tsv", sep="\t", index_col=0)


def show(table: pd.DataFrame) -> None:
    print(table.to_string(float_format="{:.3g}".format), flush=True)
