"""Which of a matrix's columns are samples: those that are known, or that look like the others."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..study.sample_ids import identify, loose_key
from .headings import is_about_genes, is_unnamed, names_genes, names_ids

_REFERENCE_SAMPLES = 30
# featureCounts and its kin head each column with the path of a file.
_FILE_NAME = re.compile(
    r"(?i)(?:.*[/\\])?(.+?)[._]?(?:Aligned)?(?:[._](?:sorted\w*|out|markdup|dedup|htseq))*"
    r"\.(?:bam|sam|cram|cel|counts)(?:\.txt)?(?:\.gz)?"
)


class KnownSamples:
    """TCGA's barcodes, and the IDs that the other inputs hold."""

    def __init__(self, labels: Iterable[str]) -> None:
        self.keys = set(map(loose_key, labels)) - {""}

    def __contains__(self, label: str) -> bool:
        return loose_key(label) in self.keys or bool(identify(label).patient)

    def share(self, labels: list[str]) -> float:
        return sum(label in self for label in set(labels)) / max(len(labels), 1)


def without_file_endings(header: list[str], known: KnownSamples) -> list[str]:
    """S1 for bams/S1.sorted.bam, unless that would make two samples one."""
    short = [
        file[1] if (file := _FILE_NAME.fullmatch(name[:300])) and name not in known else name
        for name in header
    ]
    return short if len(set(short)) == len(set(header)) else header


def oddly_named(labels: list[str], known: KnownSamples) -> list[bool]:
    """Samples are mostly numbered, on one pattern. Only one that is not can be doubted."""
    patterns = [re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", "a", label)) for label in labels]
    counts = Counter(patterns)
    return [
        ("0" not in pattern or counts[pattern] <= len(labels) / 10) and label not in known
        for label, pattern in zip(labels, patterns, strict=True)
    ]


def is_annotation(label: str) -> bool:
    """Whether an odd name says that its numbers are not a sample's."""
    return bool(label) and (
        is_about_genes(label) or names_genes(label) or names_ids(label) or is_unnamed(label)
    )


@np.errstate(over="ignore")
def unlike_the_others(labels: list[str], values: np.ndarray, doubted: list[bool]) -> list[int]:
    """The doubted rows of `values` that hold coordinates, lengths or the like."""
    measured = [at for at in range(len(labels)) if not np.isnan(values[at]).all()]
    suspects = [at for at in measured if doubted[at]]
    if not suspects or len(measured) < 5:
        return []
    trusted = [at for at in measured if not doubted[at]]
    others = sorted(trusted if len(trusted) >= 3 else measured, key=labels.__getitem__)
    reference = values[others[:: 1 + len(others) // _REFERENCE_SAMPLES]]
    ceiling = max(float(np.median(np.nanmax(np.abs(reference), axis=1))), 1)
    fractional = np.mean([not _is_whole(row) for row in reference]) > 0.8
    # Unless genes are centred, every sample has the same ones high and the same ones low.
    ranks = pd.DataFrame(reference.T).rank()
    profile = ranks.median(axis=1)
    usual_likeness = np.median([_likeness(ranks[column], profile) for column in ranks])

    def is_unlike(row: np.ndarray) -> bool:
        observed = row[~np.isnan(row)]
        if np.median(np.abs(observed)) / 2 > ceiling:
            return True
        if fractional and _is_whole(observed) and len(np.unique(observed)) > 2:
            return True
        return usual_likeness > 0.4 and _likeness(pd.Series(row), profile) < usual_likeness / 2

    return [at for at in suspects if is_unlike(values[at])]


def _is_whole(row: np.ndarray) -> bool:
    return not (row % 1 > 0).any()


def _likeness(row: pd.Series, profile: pd.Series) -> float:
    """Spearman's correlation; 0 if either is flat."""
    both = row.notna() & profile.notna()
    if row[both].nunique() < 2 or profile[both].nunique() < 2:
        return 0.0
    return row[both].rank().corr(profile[both].rank())
