"""A table as clinical data, by sample or by patient."""

from collections.abc import Iterable

import pandas as pd

from ..errors import InputError
from ..study.cells import MISSING, simplified
from ..study.clinical import ClinicalTable
from ..study.sample_ids import identify
from .grid import Grid

_SAMPLE_HEADINGS = (
    *("SAMPLEID", "SAMPLE", "SAMPLEIDENTIFIER", "SAMPLENAME"),
    *("BCRSAMPLEBARCODE", "TUMORSAMPLEBARCODE", "BARCODE"),
)
# Xena's patient_id is only the barcode's last four characters, so it comes after its _PATIENT.
_PATIENT_HEADINGS = (
    *("BCRPATIENTBARCODE", "PATIENT", "PATIENTID", "PATIENTIDENTIFIER"),
    *("CASESUBMITTERID", "SUBMITTERID"),
)


def read_clinical(grid: Grid, id_column: str = "") -> ClinicalTable:
    headings = [simplified(heading) for heading in grid.header]

    def first(names: Iterable[str]) -> int | None:
        return next((headings.index(name) for name in names if name in headings), None)

    sample, patient = first(_SAMPLE_HEADINGS), first(_PATIENT_HEADINGS)
    key = first([simplified(id_column)]) if id_column else None
    if id_column and key is None and sample is None and patient is None:
        raise InputError(f"{grid.label} has no column {id_column!r} of IDs.")
    key = next(x for x in (key, sample, patient, first(["ID"]), 0) if x is not None)
    cells = pd.DataFrame({i: grid.text(i) for i in range(len(headings))}, grid.rows, dtype="str")
    cells = cells[(cells[key] != "") & ~cells[key].str.startswith("#")]
    ids = cells[key].tolist()
    patients = cells[patient].tolist() if patient is not None else [""] * len(ids)
    barcodes = [identity for identity in map(identify, ids) if identity.patient]
    by_patient = not any(x.type for x in barcodes) if barcodes else key == patient
    cells = cells.mask(cells.apply(lambda column: column.str.lower().isin(MISSING)))
    cells.columns = pd.Index(grid.header)
    return ClinicalTable(cells, ids, patients, by_patient, grid.semicolons, grid.label)
