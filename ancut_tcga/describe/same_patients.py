"""Which samples of another cohort come from the patients that a result was made from."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..numeric.columns import correlations, standardize
from ..numeric.correlation_test import correlation_p
from ..numeric.multiple_testing import benjamini_hochberg
from ..numeric.threads import serial_blas
from ..study.sample_ids import identify, loose_key

BY_ID, BY_EXPRESSION = "id", "expression"
# Two measurements of one tumour share at least this correlation, once the programmes are gone.
_SAME_TUMOUR = 0.5
_A_COPY = 0.9  # and the same values, ranked in another cohort, share about this
_FDR = 0.01
_CHANCE_Z = 3
_MOST_GENES, _FEWEST_GENES, _MOST_PROGRAMMES = 2000, 5, 20


@dataclass(frozen=True)
class Patients:
    expression: pd.DataFrame  # samples x genes
    ids: pd.Series  # each sample's patient, row for row


@dataclass(frozen=True)
class Overlap:
    table: pd.DataFrame  # by new sample that was in the result: same_as, found_by
    namesakes: int  # samples that share an ID with an original one, and nothing else
    by_id_alone: bool  # the genes are too few to be sure of recognizing a renamed sample


@serial_blas()
def find_same_patients(new: Patients, original: Patients) -> Overlap:
    """By expression, whatever they are called; and by ID, unless the expression says otherwise."""
    named = _same_ids(new, original)
    twins: dict[int, int] = {}
    namesakes: list[int] = []
    by_id_alone = True
    if (likeness := _likeness(new.expression, original.expression)) is not None:
        # Nearly all pairs are of two people, so they show what chance gives.
        chance = 1.4826 * float(np.median(np.abs(likeness)))
        twins = _twins(likeness, chance)
        by_id_alone = bool(correlation_p(_A_COPY, _freedom(chance)) * likeness.size > _FDR)
        # No other study gives out TCGA's barcodes, but many have an S1.
        doubtful = {row: at for row, at in named.items() if not identify(new.ids.iloc[row]).patient}
        if _only_share_names(doubtful, twins, likeness, chance):
            namesakes = [row for row in doubtful if row not in twins]
    found = {row: (at, BY_ID) for row, at in named.items() if row not in namesakes}
    found |= {row: (at, BY_EXPRESSION) for row, at in twins.items() if named.get(row) != at}
    table = pd.DataFrame(
        [(original.expression.index[at], way) for at, way in found.values()],
        new.expression.index[list(found)],
        ["same_as", "found_by"],
    )
    return Overlap(table, len(namesakes), by_id_alone)


def _same_ids(new: Patients, original: Patients) -> dict[int, int]:
    """Rows of `new`, each with the row of `original` that has its patient's or its own ID."""

    def rows(patients: Patients) -> list[tuple[int, str]]:
        labels = [*enumerate(patients.expression.index), *enumerate(patients.ids)]
        return [(row, re.sub(r"[\W_]+", "-", loose_key(label))) for row, label in labels]

    known = {key: row for row, key in rows(original)}
    return {row: known[key] for row, key in rows(new) if key in known}


def _likeness(new: pd.DataFrame, original: pd.DataFrame) -> np.ndarray | None:
    """New x original samples: their correlation in what is each tumour's own.

    Any two tumours that are both inflamed, or of one batch, correlate strongly. So each cohort's
    leading components are taken out first.
    """
    genes = original.columns.intersection(new.columns).sort_values()
    if len(genes) < _FEWEST_GENES:
        return None
    genes = genes[:: -(-len(genes) // _MOST_GENES)]
    both = [standardize(frame[genes].to_numpy(float)) for frame in (new, original)]
    programmes = np.linalg.qr(np.hstack([_leading_axes(values) for values in both]))[0]
    own = [values - values @ programmes @ programmes.T for values in both]
    return correlations(own[0].T, own[1].T)


def _leading_axes(values: np.ndarray) -> np.ndarray:
    """Genes x components: a tenth of the dimensions at most, from a few hundred samples."""
    excerpt = values[:: -(-len(values) // 500)]
    count = min(_MOST_PROGRAMMES, min(excerpt.shape) // 10)
    vectors = np.linalg.eigh(excerpt @ excerpt.T)[1]
    return excerpt.T @ vectors[:, len(vectors) - count :]


def _twins(likeness: np.ndarray, chance: float) -> dict[int, int]:
    """Each new sample's best match, where that is both strong and far beyond chance."""
    best, r = likeness.argmax(axis=1), likeness.max(axis=1)
    p = np.minimum(correlation_p(r, _freedom(chance)) * likeness.shape[1], 1)
    same = (r >= _SAME_TUMOUR) & (benjamini_hochberg(p) < _FDR)
    return {int(row): int(best[row]) for row in np.flatnonzero(same)}


def _freedom(chance: float) -> float:
    """The degrees of freedom of a correlation that has this spread by chance."""
    return max(1 / max(chance, 1e-6) ** 2 - 1, 1)


def _only_share_names(
    named: dict[int, int], twins: dict[int, int], likeness: np.ndarray, chance: float
) -> bool:
    """IDs are judged together, since a patient's second biopsy is only a little like the first."""
    unconfirmed = [likeness[row, at] for row, at in named.items() if row not in twins]
    confirmed = sum(twins.get(row) == at for row, at in named.items())
    if confirmed >= len(unconfirmed):
        return False
    by_chance = _CHANCE_Z * chance / np.sqrt(len(unconfirmed))
    # With too few genes and pairs, even the same tumours might not stand out.
    return bool(np.mean(unconfirmed) < by_chance < _SAME_TUMOUR)
