"""Our time beside the peers', in the same run."""

import statistics
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from harness import COMMAND, HERE, measured, reference, seconds, show
from sklearn.linear_model import enet_path

from ancut_tcga import ANCut, cox_screen
from ancut_tcga.cluster import tuning
from ancut_tcga.cluster.own_copy_number import NO_COLUMN
from ancut_tcga.numeric.columns import standardize

_ALPHA = 0.5


def main(data: Path) -> None:
    y, x = (standardize(reference(data, name).to_numpy()) for name in ("expression", "cna"))
    own = np.full(y.shape[1], NO_COLUMN)
    rng = np.random.default_rng(0)
    genes = rng.normal(size=(366, 20_000))
    survival = pd.DataFrame(
        {"time": np.ceil(rng.exponential(60, 366)), "event": rng.binomial(1, 0.52, 366)}
    )
    genes.T.tofile("genes.f64")
    survival.to_csv("survival.tsv", sep="\t", index=False)
    # Our runs come between R's calls, so that both meet the machine's good and bad moments.
    pipeline = [*COMMAND, "run", "SKCM", "--top-genes", 450, "--no-prefect", "--recompute"]
    measured(*pipeline)
    r, whole_runs = {}, []
    for call in ("coxph", "glmnet", "clusgap"):
        command = ["Rscript", HERE / "peers.R", data / "reference" / "skcm", ".", call]
        r[call] = float(subprocess.check_output(command).split()[1])
        whole_runs += [measured(*pipeline)[0] for _ in range(3)]

    # scikit-learn gets exactly the penalties that our path visits before it stops.
    grid, folds = tuning.penalty_grid(y, x, _ALPHA), tuning.make_folds(y, x, own, 0)
    grid = grid[: len(tuning.sparse_errors(folds, np.arange(y.shape[1]), grid, _ALPHA))]

    def scikit_learn() -> None:
        for fold in folds:
            train = np.asfortranarray(fold.design.x)
            gram = np.ascontiguousarray(train.T @ train)
            for gene in range(y.shape[1]):
                target = fold.y_train[:, gene].astype(float)
                path = enet_path(
                    train,
                    target,
                    l1_ratio=_ALPHA,
                    alphas=grid,
                    precompute=gram,
                    Xy=train.T @ target,
                    check_input=False,
                )[1]
                np.square(fold.x_test @ path - fold.y_test[:, [gene]]).sum(axis=0)

    def ours() -> None:
        tuning.cross_validate(y, x, tuning.make_folds(y, x, own, 0), [_ALPHA])

    rows = {
        "ANCut fit | cv.glmnet, grouped penalty": (
            seconds(lambda: ANCut(4, random_state=0).fit(y, x)),
            r["glmnet"],
        ),
        "cross-validation | scikit-learn, per gene": (seconds(ours), seconds(scikit_learn, 3)),
        "cox_screen | coxph.fit loop": (
            seconds(lambda: cox_screen(genes, *survival.to_numpy().T)),
            r["coxph"],
        ),
        "whole run | those two and clusGap": (statistics.median(whole_runs), sum(r.values())),
    }
    table = pd.DataFrame(rows, ["ours, s", "peer, s"]).T
    show(table.assign(ratio=table["peer, s"] / table["ours, s"]))
