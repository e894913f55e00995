"""Tables as clinical data, by sample or by patient, keyed by the IDs that the matrices have."""

from dataclasses import dataclass

import pandas as pd

from ..errors import InputError
from ..study.accounts import ClinicalAccount
from ..study.cells import MISSING, UNKNOWN, field_name
from ..study.clinical import ClinicalTable, matching_headings, no_such_column
from ..study.gene_names import GeneNames
from ..study.sample_ids import identify
from .gene_columns import Labels
from .grid import Grid
from .header_rows import with_all_header_rows
from .headings import PATIENT_HEADINGS, is_summary, names_patients, names_samples
from .id_columns import Patients, best_id_column, likely_id_column, matching_columns


@dataclass(frozen=True)
class ClinicalFile:
    name: str  # without its folder
    grid: Grid
    id_column: str = ""  # as the user named it; another of their tables may be the one to have it


def likely_ids(file: ClinicalFile) -> set[str]:
    """The IDs that the headings point to, which help to read the matrices."""
    grid = file.grid
    named = matching_headings(file.id_column, grid.header)
    columns = {likely_id_column(grid, list(range(len(grid.header))))}
    columns.update(
        at
        for at, heading in enumerate(grid.header)
        if heading in named or names_samples(heading) or names_patients(heading)
    )
    return {label for column in columns for label in grid.text(column)}


def check_is_clinical(grid: Grid, names: GeneNames) -> None:
    first = Labels(0, grid.header[0], grid.text(0), names)
    if len(first.distinct) > 50 and not first.only_numbers and first.evidence > 0.8:
        raise InputError(
            f"{grid.label} has a row for each gene, so it is a matrix and not a clinical table. "
            "Pass it with --expression or --regulator."
        )


def check_id_column(files: list[ClinicalFile], name: str) -> None:
    if not files:
        raise InputError("--id-column names a column of your clinical table. Pass --clinical.")
    headings = [heading for file in files for heading in file.grid.header]
    if not matching_headings(name, headings):
        raise no_such_column(name, headings, " and ".join(file.grid.label for file in files))


def read_clinical(files: list[ClinicalFile], samples: list[str]) -> list[ClinicalTable]:
    """`samples` are the matrices' IDs."""
    patients = Patients(samples)
    tables = [_read_table(file, patients) for file in files]
    # A table of patients may match the matrices only by way of a table of their samples.
    for table in tables:
        patients.learn(table.ids, table.patients)
    return [
        _read_table(file, patients) if _may_match_better(table, patients) else table
        for file, table in zip(files, tables, strict=True)
    ]


def _may_match_better(table: ClinicalTable, patients: Patients) -> bool:
    return not table.account.matched or patients.count_in(table.ids) > table.account.matched


def _read_table(file: ClinicalFile, patients: Patients) -> ClinicalTable:
    grid, key, transposed = _find_ids(file, patients)
    labels = grid.text(key)
    grid = with_all_header_rows(grid, lambda row: patients.of(labels[row]) is not None)
    columns = {at: grid.strings(at).to_pandas().array for at in range(len(grid.header))}
    cells = pd.DataFrame(columns, grid.rows, dtype="str")
    cells = cells.loc[list(map(_is_an_id, cells[key]))]
    ids = cells[key].tolist()
    patient = _patient_column(grid.header)
    owners = [""] * len(ids) if patient is None else cells[patient].tolist()
    barcodes = [identity for identity in map(identify, ids) if identity.patient]
    if barcodes:
        by_patient = not any(identity.type for identity in barcodes)
    else:
        by_patient = key == patient or any(map(patients.is_only_a_patient, ids))
    account = ClinicalAccount(
        file=file.name,
        id_column=grid.header[key],
        by_patient=by_patient,
        transposed=transposed,
        ids=len(set(ids)),
        matched=sum(patients.of(label) is not None for label in set(ids)),
    )
    cells = cells.mask(cells.apply(lambda column: column.str.lower().isin(UNKNOWN)))
    cells.columns = pd.Index(grid.header)
    owners = ["" if owner.lower() in MISSING else owner for owner in owners]
    remarks = {
        x: "; ".join(row[at] for row in grid.more_headers) for at, x in enumerate(grid.header)
    }
    return ClinicalTable(cells, ids, owners, grid.semicolons, account, grid.label, remarks)


def _is_an_id(label: str) -> bool:
    return not (label.lower() in MISSING or label.startswith("#") or is_summary(label))


def _find_ids(file: ClinicalFile, patients: Patients) -> tuple[Grid, int, bool]:
    """The table with a row for each ID, the IDs' column, and whether it had to be turned."""
    grid, columns = file.grid, list(range(len(file.grid.header)))
    named = matching_headings(file.id_column, grid.header)
    found = matching_columns(grid, map(grid.header.index, named) if named else columns, patients)
    if patients.count_in(grid.header[1:]) > max((column.matches for column in found), default=1):
        return grid.transposed(), 0, True
    if named:
        return grid, grid.header.index(named[0]), False
    if found:
        return grid, best_id_column(found, patients, grid.label), False
    # The merge will say that nothing matches, and show an ID from each side.
    return grid, likely_id_column(grid, columns), False


def _patient_column(header: list[str]) -> int | None:
    columns = [at for at, heading in enumerate(header) if names_patients(heading)]
    return min(columns, key=lambda at: PATIENT_HEADINGS.index(field_name(header[at])), default=None)
