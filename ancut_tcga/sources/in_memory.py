"""Inputs that a notebook passes as objects. In the settings, a placeholder stands for each."""

import re
from collections.abc import Mapping, Set
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..formats.frames import anndata_values, frame_grid, grid_sha256, is_anndata, list_grid
from ..formats.grid import Grid
from ..formats.source import InputFile, local_source
from ..settings import Settings

_PLACEHOLDER = re.compile(r"<[\w ]+ in memory>$")
_TABLES = "a file's path, a DataFrame or an AnnData"


class InMemory:
    """The objects of one call, as sources."""

    def __init__(self) -> None:
        self._sources: dict[str, InputFile] = {}  # by placeholder

    def settings(self, cohort: object, changes: dict[str, Any]) -> Settings:
        """The settings of `analyze(cohort, **changes)`, resolved. Objects are kept here."""
        if not isinstance(cohort, str | Path | Settings):
            raise _wrong_type("The cohort", cohort, "a name or a path; data go in expression=")
        given = cohort if isinstance(cohort, Settings) else Settings().changed(cohort=cohort)
        changes, expression = dict(changes), changes.get("expression")
        has_clinical = given.cohort or given.clinical or "clinical" in changes
        if is_anndata(expression) and not has_clinical and len(changes["expression"].obs.columns):
            changes["clinical"] = expression
        takers = {
            "expression": self._take_expression,
            "regulators": self._take_regulators,
            "clinical": self._take_clinical,
            "gene_list": self._take_gene_list,
            "gene_positions": self._take_gene_positions,
        }
        for name, value in changes.items():
            if name in takers:
                changes[name] = takers[name](value)
            elif _is_table(value):
                raise InputError(f"{name} takes no table. Only {', '.join(takers)} take data.")
        return _with_bare_placeholders(given.changed(**changes).anchored(Path.cwd())).resolved()

    def source(self, name: str, file: str) -> InputFile:
        """The object that `file` stands for, or else the file itself."""
        if not (placeholder := _PLACEHOLDER.search(file)):
            return local_source(name, file)
        if placeholder[0] not in self._sources:
            raise InputError(
                f"The {name} input of these settings was an object in Python, and a result does "
                "not store it. Pass it to analyze() again, or give a file in its place."
            )
        return self._sources[placeholder[0]]

    def _take_expression(self, value: object) -> str | Path:
        return self._take_table("expression", "expression", value)

    def _take_gene_positions(self, value: object) -> str | Path:
        return self._take_table("gene positions", "gene positions", value)

    def _take_regulators(self, value: object) -> object:
        if isinstance(value, Mapping):
            named = []
            for number, (name, data) in enumerate(value.items(), 1):
                if not isinstance(name, str) or "=" in name:
                    raise InputError('Name each regulator with a plain word, such as "cna".')
                title = "regulator " + (name if name.isalnum() else str(number))
                file = self._take_table(name.strip().lower(), title, _with_numbers_for_flags(data))
                named.append(f"{name}={file}" if file else name)
            return named or ["none"]
        if not all(isinstance(item, str) for item in _as_list(value)):
            raise _wrong_type("regulators", value, 'names, or a dict such as {"cna": frame}')
        return value

    def _take_clinical(self, value: object) -> list[str | Path]:
        files = []
        for number, table in enumerate(_as_list(value), 1):
            title = "clinical" if number == 1 else f"clinical {number}"
            files.append(
                self._take_table("clinical", title, table.obs if is_anndata(table) else table)
            )
        return [file for file in files if file]

    def _take_gene_list(self, value: Any) -> str | Path:
        if value is None or isinstance(value, str | Path):
            return value or ""
        listed = isinstance(value, list | tuple | Set | pd.Series | pd.Index | np.ndarray)
        genes = list(value) if listed and getattr(value, "ndim", 1) == 1 else [value]
        if not listed or not all(isinstance(gene, str | int | np.integer) for gene in genes):
            raise _wrong_type("gene_list", value, "a file's path, or a list of gene names")
        if not genes:
            raise InputError("gene_list is empty.")
        placeholder = "<gene list in memory>"
        return self._keep("gene list", list_grid(sorted(map(str, genes)), placeholder))

    def _take_table(self, name: str, title: str, value: object) -> str | Path:
        if value is None or isinstance(value, str | Path):
            return value or ""
        placeholder = f"<{title} in memory>"
        if is_anndata(value):
            value = anndata_values(value, placeholder)
        if not isinstance(value, pd.DataFrame):
            raise _wrong_type(f"The {name} input", value, _TABLES)
        return self._keep(name, frame_grid(value, placeholder))

    def _keep(self, name: str, grid: Grid) -> str:
        source = InputFile(name, grid_sha256(grid), Path(grid.label), grid.label, in_memory=grid)
        self._sources[grid.label] = source
        return grid.label


def _with_bare_placeholders(settings: Settings) -> Settings:
    """Anchoring takes a placeholder for a file, and puts a folder before it."""

    def bare(file: str) -> str:
        return placeholder[0] if (placeholder := _PLACEHOLDER.search(file)) else file

    regulators = (regulator.partition("=") for regulator in settings.regulators)
    return settings.model_copy(
        update={
            "expression": bare(settings.expression),
            "regulators": [f"{name}{sign}{bare(file)}" for name, sign, file in regulators],
            "clinical": list(map(bare, settings.clinical)),
            "gene_list": bare(settings.gene_list),
            "gene_positions": bare(settings.gene_positions),
        }
    )


def _with_numbers_for_flags(data: object) -> object:
    """True and False in a regulator are 1 and 0."""
    if isinstance(data, pd.DataFrame) and len(flags := data.select_dtypes("bool").columns):
        return data.astype(dict.fromkeys(flags, float))
    return data


def _as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _is_table(value: object) -> bool:
    return is_anndata(value) or getattr(value, "ndim", 0) > 1


def _wrong_type(what: str, value: object, wanted: str) -> InputError:
    return InputError(f"{what} cannot be this {type(value).__name__}. Pass {wanted}.")
