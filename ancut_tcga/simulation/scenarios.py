"""The settings of the simulation study, with the paper's printed results."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import pandas as pd

from .choices import Coefficients, Part, Selection
from .model import Scenario

# The paper's ANCut stands beside both our default and the published objective.
_PRINTED_AS = {
    **dict.fromkeys(("ancut", "published"), "ancut"),
    **{name: name for name in ("ncut", "kmeans", "spectral", "aug_kmeans", "true_coefficients")},
}
_QUICK_STEP = {"toy": 1, "table1": 6, "k": 4, "unequal": 2}
_UNEQUAL = ((80, 20), (90, 10), (50, 30, 15, 5))


@dataclass(frozen=True)
class Case:
    part: str
    scenario: Scenario
    printed: dict[str, float]  # such as error_kmeans, in percent

    def printed_value(self, measure: str, method: str) -> float:
        return self.printed.get(f"{measure}_{_PRINTED_AS.get(method)}", float("nan"))


def cases(selections: list[Selection], coefficients: Coefficients = "tables") -> list[Case]:
    """Coefficients are U[0, h], which the tables match, U[h/2, h] as in the text, or both."""
    floors = {"tables": [0.0], "text": [0.5], "both": [0.0, 0.5]}[coefficients]
    everything = [case for floor in floors for case in _all_cases(floor)]
    chosen: list[Case] = []
    for part in get_args(Part):
        found = [case for case in everything if case.part == part]
        in_tables = "tables" in selections and part.startswith("table") and part != "table1"
        if not (in_tables or {part, "all"} & set(selections)):
            found = found[1 % len(found) :: _QUICK_STEP.get(part, 5)] * ("quick" in selections)
        chosen += {case.scenario: case for case in found}.values()
    return chosen


def _all_cases(floor: float) -> list[Case]:
    found = [Case("toy", Scenario(200, 10, 10, 3, 0.4, floor * 0.75, 0.75), {})]
    for row in pd.read_csv(Path(__file__).parent / "data" / "printed.tsv", sep="\t").to_dict(
        "records"
    ):
        low, high = (-0.15, 0.25) if row["table"] == 6 else (floor * row["h"], row["h"])
        scenario = Scenario(row["n"], row["p"], row["q"], row["q0"], row["rho"], low, high)
        found.append(Case(f"table{row['table']}", scenario, row))
    for k in range(2, 11):
        found.append(Case("k", Scenario(200, 500, 250, 6, 0.4, floor * 0.25, 0.25, (1,) * k), {}))
    for shares in _UNEQUAL:
        found.append(Case("unequal", Scenario(200, 500, 250, 6, 0.4, 0.25, 0.5, shares), {}))
    return found
