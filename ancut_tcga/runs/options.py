"""How to run, as opposed to what to compute. Like `Settings`, these feed both flags and forms."""

from pydantic import BaseModel, ConfigDict, Field

from ..simulation.choices import Coefficients, Selection


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    out: str = Field(default="", description="The folder to write; by default, one in results/.")


class _CohortOptions(_Options):
    overwrite: bool = Field(
        default=False, description="Replace an earlier result there, and keep your own files."
    )
    recompute: bool = Field(default=False, description="Keep cached sources, but reuse no stage.")
    offline: bool = Field(default=False, description="Use cached sources without asking the sites.")


class RunOptions(_CohortOptions):
    """Where the result goes, and what may be reused."""

    only_if_changed: bool = Field(
        default=False,
        description="Point to the last result if nothing has changed; otherwise say what did.",
    )
    fall_back: bool = Field(
        default=False,
        description="With too few deaths, use the next endpoint or else the variance screen, "
        "as batches and schedules do. Not if you have chosen the endpoint or the screen.",
    )


class BatchOptions(_CohortOptions):
    """Where the batch runs, and where its results go."""

    memory: float = Field(
        default=0, ge=0, description="This machine's memory budget in GB; 0 is all that is free."
    )
    dask: str = Field(default="", description="The address of a Dask scheduler to run on.")


class SimulationOptions(_Options):
    """Which simulations to run."""

    parts: list[Selection] = Field(
        default=["quick"],
        min_length=1,
        description="quick is a few of each part; tables is the 80 settings of Tables 2 to 6.",
    )
    coefficients: Coefficients = Field(
        default="tables",
        description="U[0, h], which the tables match; U[h/2, h], as in the text; or both.",
    )
    replicates: int = Field(default=10, ge=2, le=1000, description="Data sets per setting.")
    seed: int = Field(default=0, ge=0, lt=2**32, description="Seeds every random choice.")
