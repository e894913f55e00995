"""Start-up and overhead of each way in: the command line, the library and Prefect."""

import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
from harness import COMMAND, measured, median_seconds, show

_ONE_TASK = """
import time
from prefect import flow, get_client, task
from prefect.client.schemas.filters import FlowRunFilter

state = flow(lambda: task(lambda: 1)(), name="one-task")(return_state=True)
ours = FlowRunFilter(id={"any_": [state.state_details.flow_run_id]})
with get_client(sync_client=True) as client:
    while not any(run.end_time for run in client.read_task_runs(flow_run_filter=ours)):
        time.sleep(0.1)
"""


def main(_: Path) -> None:
    python, skcm = [sys.executable, "-c"], [*COMMAND, "run", "SKCM", "--recompute"]
    quiet = {
        "PREFECT_LOGGING_LEVEL": "ERROR",
        "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120",
    }
    demo, batch = [*COMMAND, "demo", "--no-prefect"], [*COMMAND, "batch", "SKCM", "UVM", "CHOL"]
    rows = {
        "--help": median_seconds(*COMMAND, "--help"),
        "import prefect": median_seconds(*python, "import prefect"),
        "from prefect import flow": median_seconds(*python, "from prefect import flow"),
        "import ancut_tcga": median_seconds(*python, "import ancut_tcga"),
        "from ancut_tcga import ANCut": median_seconds(*python, "from ancut_tcga import ANCut"),
        "demo, first ever (compiles)": measured(
            *demo, NUMBA_CACHE_DIR="numba", ANCUT_TCGA_CACHE="new"
        )[0],
        "demo": median_seconds(*demo, "--recompute"),
        "run, empty cache": measured(*skcm, "--no-prefect", ANCUT_TCGA_CACHE="empty")[0],
        "run --no-prefect": median_seconds(*skcm, "--no-prefect"),
        "library": median_seconds(
            *python, "import ancut_tcga; ancut_tcga.analyze('SKCM', recompute=True).save('x', True)"
        ),
        "run, nothing changed": median_seconds(
            *COMMAND, "run", "SKCM", "--only-if-changed", "--no-prefect"
        ),
        "run, no server": median_seconds(*skcm),
        "one-task flow, no server": median_seconds(*python, _ONE_TASK, **quiet),
        "batch of three": measured(*batch, "--recompute")[0],
        "batch again": measured(*batch)[0],
    }
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    serve = [*COMMAND, "serve", "--cron", "none", "--port", str(port)]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout and server.stdout.readline()
        time.sleep(5)
        api = {"PREFECT_API_URL": f"http://127.0.0.1:{port}/api"}
        rows["run, with a server"] = median_seconds(*skcm, **api)
        rows["one-task flow, with a server"] = median_seconds(*python, _ONE_TASK, **api, **quiet)
        server.send_signal(signal.SIGINT)
        server.communicate()
    show(pd.Series(rows).to_frame("seconds"))
