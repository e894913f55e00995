"""Every sample that any input names, and the row that holds it in each assay."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..study.clinical import Clinical
from ..study.sample_ids import Identity, identify
from ..study.study import Study
from .tissue import read_types

ABSENT, CONFLICTING = -1, -2


@dataclass(frozen=True)
class Roster:
    samples: pd.DataFrame  # by key, sorted: sample, patient, patient_key, type
    rows: pd.DataFrame  # by key, a column per assay: a row number, ABSENT or CONFLICTING
    repeats: dict[str, int]  # per assay, rows beyond one for each sample
    type_columns: list[str]  # those that told tumours from normal tissue


def build_roster(study: Study, type_column: str) -> Roster:
    assays, clinical = {name: x.values for name, x in study.assays.items()}, study.clinical
    named = [(label, "") for values in assays.values() for label in values.index]
    by_sample = [table for table in clinical.tables if not table.by_patient]
    listed = [pair for table in by_sample for pair in zip(table.ids, table.patients, strict=True)]
    samples = _describe(named + listed, clinical)
    samples["type"], type_columns = read_types(study, samples, type_column)
    stand_ins = _patients_with_one_tumour(samples, {identify(label).key for label, _ in listed})
    samples = samples.drop(list(stand_ins))
    identities = {name: list(map(identify, values.index)) for name, values in assays.items()}
    # Of several vials, the one that most assays share is the closest match.
    vials = Counter(identity for found in identities.values() for identity in set(found))
    rows, repeats = {}, {}
    for name, values in assays.items():
        candidates = defaultdict(list)
        for row, identity in enumerate(identities[name]):
            candidates[stand_ins.get(identity.key, identity.key)].append(row)
        chosen = {
            key: _choose(found, values, identities[name], vials)
            for key, found in candidates.items()
        }
        rows[name] = [chosen.get(key, ABSENT) for key in samples.index]
        repeats[name] = len(values) - len(candidates)
    return Roster(samples, pd.DataFrame(rows, samples.index), repeats, type_columns)


def _describe(named: list[tuple[str, str]], clinical: Clinical) -> pd.DataFrame:
    found: dict[str, list[str]] = {}
    for label, patient in named:
        identity = identify(label)
        shown = identity.key if identity.patient else label
        row = found.setdefault(identity.key, [shown, identity.patient or patient, identity.type])
        row[1] = row[1] or patient
        if patient and not identity.patient and identify(patient).key != identify(row[1]).key:
            raise InputError(
                f"Conflicting clinical rows in {clinical.labels}: the sample {label} belongs to "
                f"both {row[1]} and {patient}."
            )
    samples = pd.DataFrame(found.values(), list(found), ["sample", "patient", "type"]).sort_index()
    samples["patient"] = samples.patient.where(samples.patient != "", samples["sample"])
    samples["patient_key"] = [identify(patient).key for patient in samples.patient]
    return samples


def _patients_with_one_tumour(samples: pd.DataFrame, listed: set[str]) -> dict[str, str]:
    """An ID that names a patient stands for their tumour, if only one is known anywhere."""
    tumours = samples[(samples.index != samples.patient_key) & (samples.type != "normal")]
    only = tumours.drop_duplicates("patient_key", keep=False)
    return {
        patient: key
        for key, patient in only.patient_key.items()
        if patient in samples.index and patient not in listed
    }


def _choose(
    rows: list[int], values: pd.DataFrame, identities: list[Identity], vials: Counter[Identity]
) -> int:
    def preference(row: int) -> tuple[int, str, str]:
        label = values.index[row].upper().replace(".", "-") if identities[row].patient else ""
        return -vials[identities[row]], identities[row].vial, label

    matrix = values.to_numpy()
    measured = [row for row in rows if not np.isnan(matrix[row]).all()]
    if not measured:
        return ABSENT
    best = min(measured, key=preference)
    twins = [row for row in measured if row != best and preference(row) == preference(best)]
    agree = all(np.array_equal(matrix[best], matrix[row], equal_nan=True) for row in twins)
    return best if agree else CONFLICTING
