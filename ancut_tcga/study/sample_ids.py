"""Sample IDs: TCGA barcodes of any length, and other names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_BARCODE = re.compile(r"TCGA[-_](\w\w)[-_]([A-Z0-9]{4})(?:[-_](\d\d)([A-Z]?)(?:[-_].*)?)?")
_TUMOUR_CODES = {
    **dict.fromkeys((1, 3, 5, 9), "primary"),
    **dict.fromkeys((2, 4, 40), "recurrent"),
    **dict.fromkeys((6, 7), "metastatic"),
}
_UUID = re.compile(r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_WHOLE_NUMBER = re.compile(r"[Xx]?0*([0-9]+)(?:\.0)?")


class Identity(NamedTuple):
    key: str  # equal for all spellings of one sample
    patient: str = ""  # from a barcode
    type: str = ""  # from a barcode that goes past the patient
    vial: str = ""


def identify(label: str) -> Identity:
    # R turns dashes and spaces into dots, and puts an X before a leading digit.
    key = re.sub(r"[. ]", "-", label.strip().upper())
    if not (barcode := _BARCODE.fullmatch(key)):
        return Identity(re.sub(r"^X(?=\d)", "", key))
    site, participant, code, vial = barcode.groups()
    patient = f"TCGA-{site}-{participant}"
    if not code:
        return Identity(patient, patient)
    return Identity(f"{patient}-{code}", patient, _TUMOUR_CODES.get(int(code), "normal"), vial)


def is_uuid(label: str) -> bool:
    return _UUID.fullmatch(label) is not None


def loose_key(label: str) -> str:
    """Equal for 075, 75 and 75.0 too, and for all the barcodes of one patient."""
    if number := _WHOLE_NUMBER.fullmatch(label):
        return number[1]
    identity = identify(label)
    return identity.patient or identity.key


def common_spellings(inputs: Iterable[Iterable[str]]) -> dict[str, str]:
    """For each ID that is a number, the way that the first input spells it.

    Spreadsheets drop the zeros of 075. But if any one input holds both 075 and 75, they differ.
    """
    spellings: dict[str, list[str]] = defaultdict(list)
    colliding = set()
    for labels in inputs:
        key_of: dict[str, str] = {}
        for label in filter(_WHOLE_NUMBER.fullmatch, labels):
            number, key = loose_key(label), identify(label).key
            spellings[number].append(label)
            if key_of.setdefault(number, key) != key:
                colliding.add(number)
    return {
        label: labels[0]
        for number, labels in spellings.items()
        if number not in colliding
        for label in labels
    }
