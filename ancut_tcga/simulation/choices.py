"""The names of the study's parts, apart from the code so that `--help` need not import it."""

from typing import Literal

Part = Literal["toy", "table1", "table2", "table3", "table4", "table5", "table6", "k", "unequal"]
Selection = Literal["quick", "tables", "all", Part]
Coefficients = Literal["tables", "text", "both"]
