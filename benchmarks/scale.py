"""Each stage's time, and the peak memory, on simulated studies of real size and beyond."""

import json
import sys
from pathlib import Path

import pandas as pd
from harness import COMMAND, measured, show
from large_study import write_study

_FIT_8000 = """
from ancut_tcga import ANCut
from ancut_tcga.simulation.model import Scenario, error, simulate
data = simulate(Scenario(366, 8000, 8000, 6, 0.4, 0.125, 0.25, (1,) * 4), 0)
labels = ANCut(4, alpha=0, random_state=0).fit_predict(data.expression, data.regulators)
assert error(data.labels, labels) < 0.05
"""


def run(name: str, *arguments: object, **environment: str) -> dict[str, float]:
    elapsed, peak = measured(
        *COMMAND, "run", *arguments, "--no-prefect", "--out", name, **environment
    )
    timings = json.loads(Path(name, "manifest.json").read_text())["timings"]
    return timings | {"whole run, s": elapsed, "peak memory, GB": peak}


def main(data: Path) -> None:
    hgnc, hub = data / "mirror/hgnc/hgnc_complete_set.txt", Path("site/datahub")
    write_study(hub / "usual_size.tar.gz", hgnc, 472, 367, unpacked_mb=750)
    write_study(hub / "brca_size.tar.gz", hgnc, 1100, 1080, gaps=True)
    write_study(hub / "many_samples.tar.gz", hgnc, 4720, 3670)
    measured(*COMMAND, "run", "SKCM", "--no-prefect")  # compiles, and caches GO and HGNC
    columns = {
        "usual": run("a", "usual_size"),
        "from a file": run("b", hub / "usual_size.tar.gz", ANCUT_TCGA_CACHE="another"),
        "unchanged": run("c", "usual_size"),
        "BRCA size": run("d", "brca_size"),
        "10 x samples": run("e", "many_samples"),
        "10 x genes": run("f", "usual_size", "--top-genes", 10_000),
    }
    show(pd.DataFrame(columns))
    unzip = measured("gzip", "-dc", hub / "usual_size.tar.gz")[0]
    print(f"gzip -dc on the usual archive: {unzip:.2f} s")
    elapsed, peak = measured(sys.executable, "-c", _FIT_8000)
    print(f"8,000 genes and regulators: {elapsed:.1f} s, {peak:.2f} GB")
