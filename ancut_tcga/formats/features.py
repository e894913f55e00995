"""One name for each of a matrix's features, and one feature for each name."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..study.accounts import Kind
from ..study.gene_names import GeneNames, is_gene_id, label_parts, looks_like_date
from .gene_columns import GeneColumns, Labels
from .headings import is_about_patients, is_summary

MIN_RECOGNIZED = 0.25
# miRNAs and antibodies have gene aliases, but are known, and told apart, by their own names.
_OWN_NAME = re.compile(r"(?i)hsa-|.*\|\w+_p[STY]\d")
_MOUSE_STYLE = re.compile(r"[A-Z][0-9]*[a-z][a-z0-9]*\b")


@dataclass(frozen=True)
class Features:
    positions: dict[str, int]  # by name, sorted
    recognized: float
    own_names: bool
    mouse_style: bool
    ignored: list[str]
    counts: dict[str, int]


def name_features(
    columns: GeneColumns, fallback: Labels, values: np.ndarray, kind: Kind, label: str
) -> Features:
    """`values` is samples x features. `fallback` names them if no column names genes."""
    rows = list(zip(*(column.cells for column in columns.used or [fallback]), strict=True))
    matches = [_match(labels, columns, fallback.names) for labels in rows]
    measured, ignored = {}, []
    for at, (labels, (_, sureness)) in enumerate(zip(rows, matches, strict=True)):
        if sureness < 2 and _is_no_feature(_own_label(labels), kind):
            ignored.append(_own_label(labels))
        else:
            measured[at] = labels
    unknown = [labels[0] for at, labels in measured.items() if not matches[at][0]]
    recognized = 1 - len(unknown) / len(measured) if measured else 0.0
    if not measured or (kind == "expression" and recognized < MIN_RECOGNIZED):
        if any(map(is_about_patients, ignored)):
            raise InputError(f"{label} holds clinical data, not genes. Pass it with --clinical.")
        raise InputError(
            f"Only {recognized:.0%} of the genes in {label} are recognized; "
            f"{(unknown or ignored)[0][:60]!r} is not. Use human gene symbols, Entrez IDs or "
            "Ensembl IDs, not probes or row numbers. If another column has them, name it with "
            "--gene-column. If the genes are right, check --hgnc-file."
        )
    first_labels = [labels[0] for labels in measured.values()]
    # A table of genes holds a few miRNAs too.
    other_molecules = sum(bool(_OWN_NAME.match(x)) for x in first_labels) > len(measured) / 20
    own_names = kind != "expression" and (recognized < 0.5 or other_molecules)
    counts = Counter(features=len(measured), samples=len(values))
    candidates = defaultdict(list)
    for at, labels in measured.items():
        symbol, sureness = (None, 0) if own_names else matches[at]
        name = labels[0] if own_names else _name(labels, symbol, counts)
        candidates[name].append((sureness, at))
    counts["unnamed_dropped"] = len(candidates.pop("", []))
    if not candidates:
        raise InputError(f"{label} has values, but no names for its features.")
    counts["repeated_features"] = sum(len(found) - 1 for found in candidates.values())
    positions = {name: _best(found, values) for name, found in sorted(candidates.items())}
    in_mouse_style = sum(bool(_MOUSE_STYLE.match(name)) for name in first_labels)
    mouse_style = not own_names and in_mouse_style > len(first_labels) / 2
    return Features(positions, recognized, own_names, mouse_style, ignored, dict(counts))


def _is_no_feature(label: str, kind: Kind) -> bool:
    # A regulator of the user's own making may well be age or purity.
    return is_summary(label) or (kind != "other" and is_about_patients(label))


def _own_label(labels: tuple[str, ...]) -> str:
    return next(filter(None, labels), "")


def _match(
    labels: tuple[str, ...], columns: GeneColumns, names: GeneNames
) -> tuple[str | None, int]:
    if not columns.used:
        return None, 0
    if columns.trust_joined_ids:
        return names.resolve(labels)
    symbols = [part for part in label_parts(labels[0]) if not is_gene_id(part)]
    return names.resolve([*symbols, *labels[1:]])


def _name(labels: tuple[str, ...], symbol: str | None, counts: Counter[str]) -> str:
    """The symbol, or else the feature's own label; empty to drop it."""
    own = _own_label(labels)
    if any(map(looks_like_date, labels)):
        counts["dates_restored" if symbol else "dates_dropped"] += 1
        own = ""
    elif not labels[0]:
        counts["blank_symbols"] += 1
    if not symbol:
        counts["unrecognized"] += 1
    elif symbol not in labels:
        counts["renamed"] += 1
    return symbol or own


def _best(candidates: list[tuple[int, int]], values: np.ndarray) -> int:
    """Of one name's (sureness, position) pairs: the surest, then the fullest, then the highest.

    The first in the file would make the result depend on the order of its rows.
    """

    def merit(candidate: tuple[int, int]) -> tuple[int, int, float, list[float]]:
        sureness, position = candidate
        column = values[:, position]
        observed = sorted(column[~np.isnan(column)].tolist())
        return sureness, len(observed), sum(observed), observed

    return candidates[0][1] if len(candidates) == 1 else max(candidates, key=merit)[1]
