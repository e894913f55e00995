"""Columns, filters and gene sets, which are named for programs, in words for people."""

import re

from .words import assay_name

_SHORT_WORDS = "age and at by day for in low new no non not of on or per sex the to up use via yes"
_LONG_ACRONYMS = "AJCC BRAF CIMP ECOG EGFR FIGO KRAS NRAS TCGA VIII"
_SIGNS = {
    ">=": "is at least",
    "<=": "is at most",
    "!=": "is not",
    ">": "is over",
    "<": "is under",
    "==": "is",
    "=": "is",
}


def plain(name: str) -> str:
    """AJCC_TUMOR_STAGE is "AJCC tumor stage". A name with small letters keeps its case."""
    spaced = " ".join(name.replace("_", " ").split()) or name
    return re.sub(r"\b[A-Z]+\b", _uncapitalized, spaced) if name.isupper() else spaced


def _uncapitalized(match: re.Match[str]) -> str:
    word = match[0]
    can_be_said = len(word) > 3 and re.search("[AEIOUY]", word)
    is_word = word.lower() in _SHORT_WORDS.split() or can_be_said
    return word.lower() if is_word and word not in _LONG_ACRONYMS.split() else word


def capitalized(text: str) -> str:
    """For the start of a label. Names such as miRNA and p53 stay as they are."""
    first = text.partition(" ")[0].strip(":,")
    return text[0].upper() + text[1:] if re.fullmatch("[a-z-]+", first) else text


def plain_filter(condition: str) -> str:
    """RACE=WHITE|ASIAN is "race is white or asian"."""
    column, sign, values = re.split(f"({'|'.join(_SIGNS)})", condition, maxsplit=1)
    return f"{plain(column)} {_SIGNS[sign]} {' or '.join(map(plain, values.split('|')))}"


def plain_reason(reason: str) -> str:
    """Why a sample was left out, without the flag or the column's raw name."""
    if match := re.fullmatch("fails the filter (.+)", reason):
        return f"fails the filter ({plain_filter(match[1])})"
    if match := re.fullmatch("no value for (.+)", reason):
        return f"no value for {plain(match[1])}"
    without_flag = re.sub(r" \([^()]*--[^()]*\)", "", reason)
    return re.sub(r"\S+(?= data\b)", lambda name: assay_name(name[0]), without_flag)


def plain_set(name: str) -> str:
    """The capitals stay, as too many of their words are symbols."""
    return re.sub("^(HALLMARK|REACTOME)_", "", name).replace("_", " ")
