"""Each stage's time, and the peak memory, on simulated studies of real size and beyond."""

import json
from pathlib import Path

import pandas as pd
from harness import COMMAND, measured, show
from large_study import write_study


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
    screened = {
        "usual": run("a", "usual_size"),
        "from a file": run("b", hub / "usual_size.tar.gz", ANCUT_TCGA_CACHE="another"),
        "BRCA size": run("c", "brca_size"),
        "10 x samples": run("d", "many_samples"),
        "10 x genes": run("e", "usual_size", "--top-genes", 10_000),
    }
    show(pd.DataFrame(screened))
    unzip = measured("gzip", "-dc", hub / "usual_size.tar.gz")[0]
    print(f"gzip -dc on the usual archive: {unzip:.2f} s")
