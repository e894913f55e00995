"""How each stage of a run without a screen grows with the genes and the samples, when simulated."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from harness import COMMAND, measured, show

from ancut_tcga.simulation.modules import simulate_modules

WARM_UP = (100, 3000)  # compiles, and caches GO and HGNC
SIZES = ((300, 6000), (300, 60_000), (3000, 6000))


def write_inputs(samples: int, genes: int, symbols: list[str]) -> None:
    data = simulate_modules(samples, genes, 20, 0)
    data.expression[::50, ::10] = np.nan
    names = pd.Index(
        [*symbols, *(f"NOVEL{number}" for number in range(genes))][:genes], name="gene"
    )
    for file, values in (("expression", data.expression), ("cna", data.copy_number)):
        pd.DataFrame(values.T, names).add_prefix("SIM-").to_parquet(f"{file}.parquet")


def main(data: Path) -> None:
    hgnc = pd.read_csv(data / "mirror/hgnc/hgnc_complete_set.txt", sep="\t", dtype=str)
    symbols = hgnc.symbol.sample(frac=1, random_state=0).tolist()
    command = [
        *COMMAND,
        "run",
        "--expression",
        "expression.parquet",
        "--regulator",
        "cna=cna.parquet",
    ]
    command += ["--screen", "none", "--no-prefect", "--recompute", "--out", "grown", "--overwrite"]
    columns = {}
    for samples, genes in (WARM_UP, *SIZES):
        write_inputs(samples, genes, symbols)
        elapsed, peak = measured(*command)
        manifest = json.loads(Path("grown/manifest.json").read_text())
        totals = {"whole run, s": elapsed, "peak memory, GB": peak, "K": manifest["model"]["k"]}
        columns[f"{samples} x {genes}"] = manifest["timings"] | totals
    show(pd.DataFrame(columns))
