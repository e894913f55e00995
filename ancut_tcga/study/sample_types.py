"""Tumour or normal tissue, from the words that describe a sample."""

import re
from collections.abc import Sequence

from .cells import MISSING, field_name

NORMAL, TUMOUR = "normal", "tumour"

_HEADINGS = {
    *("SAMPLETYPE", "TISSUETYPE", "SPECIMENTYPE", "TISSUE", "SAMPLECLASS", "TISSUESTATUS"),
    *("SAMPLETUMORNORMAL", "TUMORNORMAL", "TUMOURNORMAL", "SAMPLESOURCENAMECH1"),
}
# These hold the types only if every value is one, and tumours stand against normal tissue.
_GROUPINGS = {"GROUP", "SAMPLEGROUP", "CONDITION", "CLASS", "TYPE", "CASECONTROL", "DISEASESTATE"}
_OTHER_SUBJECT = re.compile(r"(?i)death|cause|margin|history|comorbid")  # "non-cancer" fits these
_MAX_LEVELS = 12
# Only as a whole value. Those of two letters are TCGA's.
_CODES = {
    **dict.fromkeys(("n", "nt", "nb"), NORMAL),
    **{"t": TUMOUR, "tp": "primary", "tr": "recurrent", "tm": "metastatic"},
}
_ANY_GROWTH = r"(?:tumou?r(?:s|al|ous)?|cancer(?:ous)?|malignant|neoplastic)"
_ACRONYMS = "hcc|crc|nsclc|sclc|luad|lusc|pdac|(?:cc)?rcc|escc|hnscc|oscc|npc|gbm|tnbc|dlbcl"
_GROWTH = rf"(?:{_ANY_GROWTH}|(?!stroma)\w+oma|leuka?emia|{_ACRONYMS})"
# Only a general word can be denied: a non-seminoma and a paraganglioma are tumours.
_NOT_A_GROWTH = (
    rf"nat|adjacent|(?:non|para|peri) ?{_ANY_GROWTH}|(?:para|peri) ?carcinoma"
    r"|normal tissue|tissue normal"
)
# In a column of types these are normal tissue. Elsewhere they may describe the patient.
_NORMAL_AS_A_TYPE = rf"benign|uninvolved|unaffected|adj|ctrl|not? {_ANY_GROWTH}|{_ANY_GROWTH} free"
_SURELY_NORMAL = r"normal|nat|healthy (?:control|donor)s?|non ?tumou?r(?:al|ous)?"
_FLAG = re.compile(r"IS(TUMOU?R|NORMAL)")
_ANSWERS = dict.fromkeys(("1", "1.0", "true", "yes"), True) | dict.fromkeys(
    ("0", "0.0", "false", "no"), False
)
# The first that fits: "normal, adjacent to the primary tumour" is normal.
_PHRASES = {
    rf"{_NOT_A_GROWTH}|normals?(?! like)|controls?|healthy": NORMAL,
    r"metasta(?:tic|s[ie]s)|mets?": "metastatic",
    r"recurren(?:t|ce)|relapsed?": "recurrent",
    r"primary": "primary",
    rf"{_GROWTH}(?! free)": TUMOUR,
}
_FILLERS = "tissue|sample|specimen|solid|blood|derived|matched|paired|additional|new|local|to|the"
_VOCABULARY = re.compile(rf"\b(?:{'|'.join(_PHRASES)}|{_FILLERS})\b")
_DENIED_SPREAD = re.compile(r"\b(?:non|not|no|without) ?(?:metasta|recurr|relaps)\w+")
# A tumour may come from a trial's control arm, or have a normal karyotype.
_NOT_OF_TISSUE = re.compile(
    r"\b(?:normal|control|healthy) (?:arm|group|cohort|treat\w+|diet|weight|karyotype)\b"
    r"|\b(?:vehicle|placebo|untreated) control\b|(?<=tumor) control$|(?<=tumour) control$"
)
_MARK = "(?:n|nat|normal|t|tumou?r)"
_AFFIX = re.compile(rf"(?i)(?:[-_. ]|(?<=\d)){_MARK}$|^{_MARK}(?:[-_. ]|(?=\d))")


def type_from_text(text: str) -> str:
    """By whole words; empty if they do not say."""
    phrase = _phrase(text)
    if phrase in _CODES:
        return _CODES[phrase]
    phrase = _DENIED_SPREAD.sub("tumour", phrase)
    of_tissue = _NOT_OF_TISSUE.sub("", phrase)
    if of_tissue != phrase and not _holds(of_tissue, f"no|not|non|without|{_ANY_GROWTH} free"):
        return _first_type(of_tissue) or _first_type(phrase)
    return _first_type(phrase)


def _first_type(phrase: str) -> str:
    return next((kind for words, kind in _PHRASES.items() if _holds(phrase, words)), "")


def types_of_levels(cells: Sequence[str], heading: str, named: bool = False) -> dict[str, str]:
    """The type of each of a column's values, or nothing if this is not a column of types."""
    levels = {cell for cell in cells if cell.lower() not in MISSING}
    is_full = sum(cell in levels for cell in cells) > 0.8 * len(cells)
    headed = named or field_name(heading) in _HEADINGS
    flag = _FLAG.fullmatch(field_name(heading))
    if flag and all(level.lower() in _ANSWERS for level in levels):
        normal_answer = flag[1] == "NORMAL"
        return {x: NORMAL if _ANSWERS[x.lower()] == normal_answer else TUMOUR for x in levels}
    grouped = field_name(heading) in _GROUPINGS and _are_two_sides(levels)
    contrasted = grouped or (_are_types(levels) and not _OTHER_SUBJECT.search(heading))
    if not (headed or (is_full and contrasted)):
        return {}
    return {level: kind for level in levels if (kind := _type_in_column(level))}


def _type_in_column(level: str) -> str:
    if _phrase(level) in ("case", "cases"):
        return TUMOUR
    is_normal = re.fullmatch(rf"(?:{_NORMAL_AS_A_TYPE})(?: tissue)?", _phrase(level))
    return NORMAL if is_normal else type_from_text(level)


def _are_two_sides(levels: set[str]) -> bool:
    """Such as Case and Control, or Tumor and Benign; but not Control and Cancer vaccine."""
    if len(levels) > _MAX_LEVELS:
        return False
    sides = {level: _type_in_column(level) for level in levels}
    is_plain = all(
        side == NORMAL or not type_from_text(level) or _is_all_vocabulary(_phrase(level))
        for level, side in sides.items()
    )
    return is_plain and "" not in sides.values() and {NORMAL} < set(sides.values())


def _are_types(levels: set[str]) -> bool:
    """A lab result or a subtype can be "Normal" too, a trial has controls, and N can mean no.

    So the values must contrast tumours with normal tissue, or primaries with later tumours.
    """
    if not 1 < len(levels) <= _MAX_LEVELS:
        return False
    phrases = list(map(_phrase, levels))
    types = set(map(type_from_text, levels))
    if len(types) == 1:
        return False
    says_normal = any(_holds(phrase, _SURELY_NORMAL) for phrase in phrases)
    if types & {TUMOUR, "primary"} and NORMAL in types and says_normal:
        return True
    beside = any(_holds(x, _NOT_A_GROWTH) and _is_all_vocabulary(x) for x in phrases)
    if beside and len(levels) <= 3 and types & {"", TUMOUR}:  # such as Lesion and Adjacent
        return True
    if "" in types:
        return False
    is_contrast = "primary" in types or types >= {NORMAL, TUMOUR}
    return is_contrast and all(map(_is_all_vocabulary, phrases))


def _is_all_vocabulary(phrase: str) -> bool:
    return phrase in _CODES or not _VOCABULARY.sub("", _DENIED_SPREAD.sub("", phrase)).strip()


def without_type_mark(label: str) -> str:
    """S1 for S1_T, S1.N and Normal_S1, which are likely to be of one patient."""
    return _AFFIX.sub("", label)


def _phrase(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text)
    return " ".join(re.findall(r"[a-z]+|\d+", spaced[:200].lower()))


def _holds(phrase: str, words: str) -> bool:
    return re.search(rf"\b(?:{words})\b", phrase) is not None
