"""Each sample's type, where no barcode tells: from the columns whose values say it."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from ..errors import InputError
from ..study.clinical import ClinicalTable
from ..study.sample_ids import identify
from ..study.sample_types import NORMAL, TUMOUR, types_of_levels, without_type_mark
from ..study.study import Study
from .reasons import Code, LeftOut

_TYPE_ORDER = {"primary": 0, TUMOUR: 1, "recurrent": 2, "metastatic": 3, "": 4}


def read_types(study: Study, samples: pd.DataFrame, named: str) -> tuple[pd.Series, list[str]]:
    """The types (empty where unknown), and the columns that gave them."""
    types = samples.type.copy()
    untyped = samples[types == ""]
    chosen = study.clinical.require(named) if named else ""
    if untyped.empty:
        return types, []
    opinions = [(name, x) for name, x in _opinions(study, untyped, chosen) if (x != "").any()]
    if chosen and not opinions:
        raise InputError(
            f"No value of {chosen} says what a sample is. Use words such as Tumor, Normal, "
            "Primary and Metastatic, or choose the samples with --where."
        )
    _check_agreement([(name, x) for name, x in opinions if (x == NORMAL).any()])
    if opinions:
        said = zip(*(opinion for _, opinion in opinions), strict=True)
        types[untyped.index] = list(map(_most_telling, said))
    return types, list(dict.fromkeys(name for name, _ in opinions))


def _most_telling(types: tuple[str, ...]) -> str:
    # A column that knows only of tumours may describe the patient, on a normal sample's row.
    if NORMAL in types:
        return NORMAL
    specific = [kind for kind in types if kind not in ("", TUMOUR)]
    return specific[0] if specific else (TUMOUR if TUMOUR in types else "")


def _opinions(study: Study, samples: pd.DataFrame, chosen: str) -> Iterator[tuple[str, pd.Series]]:
    own = study.clinical.own
    for table in study.clinical.tables:
        columns = table.columns(chosen) if chosen else [x for _, x in table.cells.items()]
        for column in sorted(columns, key=lambda x: ("TYPE" not in x.name.upper(), x.name)):
            types = types_of_levels(column.fillna("").tolist(), column.name, bool(chosen))
            if types and not _is_overridden(table, column.name, own):
                yield column.name, _by_sample(table, column.map(types), samples)
    for assay in study.assays.values():
        if assay.types and not chosen:
            types = {identify(label).key: kind for label, kind in assay.types.items()}
            yield assay.account.file, pd.Series(types).reindex(samples.index, fill_value="")


def _is_overridden(table: ClinicalTable, heading: str, own: list[ClinicalTable]) -> bool:
    """A study's column gives way to the user's of the same name."""
    return all(other is not table for other in own) and any(x.columns(heading) for x in own)


def _by_sample(table: ClinicalTable, types: pd.Series, samples: pd.DataFrame) -> pd.Series:
    found = defaultdict(set)
    for key, kind in zip(table.keys, types, strict=True):
        if pd.notna(kind):
            found[key].add(kind)

    def type_of(key: str, patient_key: str) -> str:
        kinds = found.get(key) or found.get(patient_key if table.by_patient else "", set())
        # An ID with several rows is a patient's, and stands for their tumour.
        kinds = kinds - {NORMAL} or kinds
        return TUMOUR if len(kinds) > 1 else next(iter(kinds), "")

    return pd.Series(list(map(type_of, samples.index, samples.patient_key)), samples.index)


def _check_agreement(opinions: list[tuple[str, pd.Series]]) -> None:
    for name, opinion in opinions[1:]:
        first_name, first = opinions[0]
        disputed = (first != "") & (opinion != "") & ((first == NORMAL) != (opinion == NORMAL))
        if disputed.any():
            raise InputError(
                f"{first_name} and {name} disagree on whether {disputed.idxmax()} is normal "
                "tissue. Choose the clinical column to believe with --type-column."
            )


def keep_one_tumour_each(samples: pd.DataFrame, left_out: LeftOut) -> None:
    """The earliest kind of tumour. Of samples whose types are unknown, one may be normal."""
    candidates = samples[left_out.remaining]
    likely_patient = candidates.patient_key.map(without_type_mark)
    untyped = candidates.type == ""
    undecided = untyped & likely_patient.duplicated(keep=False)
    lost = likely_patient[undecided & untyped.groupby(likely_patient).transform("all")]
    if lost.nunique() > likely_patient.nunique() / 10:
        first, second, *_ = candidates["sample"][likely_patient == lost.min()]
        raise InputError(
            f"{lost.nunique()} patients have several samples, such as {first} and {second}, and "
            "nothing says which is the tumour. Give a clinical table a column of Tumor and Normal "
            "and name it with --type-column, or choose the samples with --where."
        )
    reason = "one of a patient's samples of unknown type (see --type-column)"
    left_out.add(Code.TYPE_UNKNOWN, reason, undecided)
    ranked = candidates[~undecided].sort_values(
        "type", key=lambda types: types.map(_TYPE_ORDER), kind="stable"
    )
    reason = "another tumour of this patient is used"
    left_out.add(Code.SECOND_TUMOUR, reason, ranked.patient_key.duplicated())
