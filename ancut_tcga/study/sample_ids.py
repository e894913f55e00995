"""Sample IDs: TCGA barcodes of any length, and other names."""

import re
from typing import NamedTuple

_BARCODE = re.compile(r"TCGA[-_](\w\w)[-_]([A-Z0-9]{4})(?:[-_](\d\d)([A-Z]?)(?:[-_].*)?)?")
_TUMOUR_CODES = {
    **dict.fromkeys((1, 3, 5, 9), "primary"),
    **dict.fromkeys((2, 4, 40), "recurrent"),
    **dict.fromkeys((6, 7), "metastatic"),
}
_TYPE_WORDS = {
    "normal": "normal",
    "control": "normal",
    "healthy": "normal",
    "adjacent": "normal",
    "non-tumo": "normal",
    "metasta": "metastatic",
    "recurr": "recurrent",
    "primary": "primary",
}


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


def type_from_text(text: str) -> str:
    return next((kind for word, kind in _TYPE_WORDS.items() if word in text.lower()), "")
