"""Each way in, cold and warm: the command line, the library and Prefect."""

import signal
import socket
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from harness import COMMAND, measured, median_seconds, show

_ROUNDS = 3
_PLACES = ("ANCUT_TCGA_CACHE", "NUMBA_CACHE_DIR", "MPLCONFIGDIR", "PREFECT_HOME")


def warm(*command: object, **environment: str) -> Callable[[], float]:
    return lambda: measured(*command, **environment)[0]


def first_ever(*command: object) -> Callable[[], float]:
    """With nothing downloaded, parsed or compiled, and no database of runs."""

    def run() -> float:
        with tempfile.TemporaryDirectory() as empty:
            return measured(*command, **{name: f"{empty}/{name}" for name in _PLACES})[0]

    return run


def in_turn(timers: dict[str, Callable[[], float]], count: int) -> pd.Series:
    """Medians. Taking turns gives each the same share of the machine's good and bad moments."""
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(count)]
    return pd.DataFrame(rounds).median()


@contextmanager
def dashboard() -> Iterator[dict[str, str]]:
    """Yields the environment of a run that reports to it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    serve = [*COMMAND, "serve", "--cron", "none", "--port", str(port)]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout and server.stdout.readline()
        yield {"PREFECT_API_URL": f"http://127.0.0.1:{port}/api"}
        server.send_signal(signal.SIGINT)
        server.communicate()


def ways_in(cohort: str, screen: str, rounds: int) -> pd.Series:
    run = [*COMMAND, "run", cohort, "--screen", screen]
    direct = [*run, "--no-prefect"]
    library = f"analyze({cohort!r}, screen={screen!r}, recompute=True).save('saved', True)"
    measured(*run)
    times = in_turn(
        {
            "--no-prefect": warm(*direct, "--recompute"),
            "through Prefect": warm(*run, "--recompute"),
            "Python": warm(sys.executable, "-c", f"from ancut_tcga import analyze; {library}"),
            "first ever, --no-prefect": first_ever(*direct),
            "first ever, through Prefect": first_ever(*run),
            "stages reused": warm(*direct),
            "nothing changed": warm(*direct, "--only-if-changed"),
            "check": warm(*COMMAND, "check", cohort, "--screen", screen),
        },
        rounds,
    )
    with dashboard() as reporting:
        timer = warm(*run, "--recompute", **reporting)
        times["beside serve"] = statistics.median(timer() for _ in range(rounds))
    return times


def main(data: Path) -> None:
    skcm = str(data / "cohorts" / "skcm_genome.tar.gz")
    inputs = {
        "full SKCM": (skcm, "cox", _ROUNDS),
        "demo": ("demo", "cox", 1),
        "every gene": (skcm, "none", 1),
    }
    show(pd.DataFrame({name: ways_in(*arguments) for name, arguments in inputs.items()}))
    batch = [*COMMAND, "batch", "SKCM", "UVM", "CHOL"]
    times = in_turn(
        {
            "batch of three": warm(*batch, "--recompute", "--overwrite"),
            "with nothing to do": warm(*batch),
        },
        _ROUNDS,
    )
    times["--help"] = median_seconds(*COMMAND, "--help")
    show(times.to_frame("seconds"))
