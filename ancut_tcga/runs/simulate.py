"""The simulation study, from its options to its folder: the same with Prefect or without."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..record.folder import check_destination, timestamped
from ..store.cache import Cache
from ..store.stages import Runner, run_directly
from .job import RESULTS
from .options import SimulationOptions


@dataclass(frozen=True)
class SimulationOutcome:
    overview: pd.DataFrame
    folder: Path
    scope: str

    @property
    def text(self) -> str:
        table = self.overview.to_string(index=False, na_rep="")
        return (
            f"Simulated data; mean percentages over {self.scope}.\n{table}\nResults: {self.folder}"
        )


def simulate(options: SimulationOptions, run: Runner = run_directly) -> SimulationOutcome:
    from ..simulation.scenarios import cases
    from ..simulation.study import overview, run_study, save_study

    folder = Path(options.out or timestamped(RESULTS / "simulation")).expanduser().absolute()
    check_destination(folder, overwrite=False)
    chosen, cache = cases(options.parts, options.coefficients), Cache.from_environment()
    table = run(
        "Run the replicates",
        run_study,
        cases=chosen,
        replicates=options.replicates,
        seed=options.seed,
        cache=cache,
    )
    run("Write the result", save_study, table=table, folder=folder)
    means, scope = overview(table)
    return SimulationOutcome(means, folder, scope)
