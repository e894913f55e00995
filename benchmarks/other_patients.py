"""Full SKCM's clusters in an independent cohort, and the time of score, compare and export."""

import os
import uuid
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import COMMAND, measured, seconds, show

from ancut_tcga import Result, analyze
from ancut_tcga.screen.hazard import hazard_ratios

_SHUFFLES = 500


def main(data: Path) -> None:
    skcm, other = (data / "cohorts" / f"{x}.tar.gz" for x in ("skcm_genome", "mel_liu_2019"))
    for screen in ("cox", "none"):
        analyze(skcm, screen=screen).save(screen)
    result = Result.load("cox")
    found = result.validate(other)
    show(found.table.drop(columns=["name", "expected", "patients", "events"]))

    survival, rng = found.record.survival, np.random.default_rng(0)
    shuffled = np.column_stack([rng.permutation(survival.cluster_1) for _ in range(_SHUFFLES)])
    null = hazard_ratios(shuffled, survival)
    print("Cluster 1, shuffled:", np.exp(null.coef).quantile([0.025, 0.5, 0.975]).round(2).tolist())
    print(f"Shuffles with p < 0.05: {(null.p < 0.05).mean():.1%}")

    own = result.validate(skcm).scores.corrwith(result.tables["scores"].set_index("sample"))
    print(f"Own cohort against the saved scores: r >= {own.min():.4f}")
    unscreened = Result.load("none")
    own = unscreened.score(unscreened.expression)
    own = own.corrwith(unscreened.tables["scores"].set_index("sample"))
    print(f"Without the screen, from result.expression: r >= {own.min():.4f}")

    os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
    from ancut_tcga_flows.server import server_for_one_run

    with server_for_one_run():
        show(pd.concat({screen: _times(screen, str(other)) for screen in ("cox", "none")}))


def _times(folder: str, other: str) -> pd.DataFrame:
    """Seconds, with warm caches. A flow's leave out the start of its server."""
    from ancut_tcga_flows.result_flows import compare_flow, export_flow, score_flow

    result = Result.load(folder)

    def export(to: str) -> Path:
        return result.export(to, _new_name())

    features = {
        "score": (
            ["score", folder, other],
            partial(score_flow, folder, {"cohort": other}),
            lambda: result.validate(other).save(_new_name()),
        ),
        "compare": (
            ["compare", folder, folder],
            partial(compare_flow, folder, folder),
            lambda: result.compare(result).save(_new_name()),
        ),
    }
    for to in ("xlsx", "h5ad", "cytoscape"):
        arguments = ["export", folder, "--to", to]
        features[to] = arguments, partial(export_flow, folder, to), partial(export, to)
    rows = {
        name: {
            "command": min(measured(*COMMAND, *words, "--out", _new_name())[0] for _ in range(2)),
            "flow": min(seconds(flow, 1) for _ in range(2)),
            "Python": min(seconds(call, 1) for _ in range(2)),
        }
        for name, (words, flow, call) in features.items()
    }
    return pd.DataFrame(rows).T


def _new_name() -> str:
    return uuid.uuid4().hex
