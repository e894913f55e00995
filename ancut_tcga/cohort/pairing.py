"""Whether each sample's expression and copy number come from one tumour.

docs/checks.md gives the reasons for these rules.
"""

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy.linalg import eigh

from ..numeric.columns import centred
from ..numeric.threads import blocks, serial_blas, thread_map
from .excerpt import evenly_by_name

_MIN_GENES, _MIN_GENES_TO_NAME = 20, 1000
_SAMPLES_MEASURED, _GENES_MEASURED = 300, 2500
_SAMPLES_PER_JOB = 250
_LEAST_R, _USUAL_R = 0.05, 0.2
_TIMES_CHANCE = 2.5
_OUTLYING = 3  # standard deviations; one amplification must not outweigh the genome
_PROGRAMMES, _SAMPLES_PER_PROGRAMME, _PATTERNS = 5, 8, 100
_CLEARLY_BETTER = 0.2


class Mismatch(BaseModel):
    copy_number_of: str
    expression_of: str
    fit: float
    own_fit: float  # the better of the two samples' fits as they are labelled


class PairingAccount(BaseModel):
    genes: int  # that were compared
    median_r: float
    follows: bool  # expression follows copy number, over the cohort as a whole
    mismatches: list[Mismatch] | None  # the clearest first; None if the genes are too few to tell

    @property
    def named(self) -> list[str]:
        pairs = [(each.copy_number_of, each.expression_of) for each in self.mismatches or []]
        return list(dict.fromkeys(name for pair in pairs for name in pair))


class _Scores:
    """Some genes of a matrix, standardized as in its reference samples. A gap scores zero."""

    def __init__(self, table: pd.DataFrame, genes: pd.Index, reference: np.ndarray) -> None:
        self._values, self._columns = table.to_numpy(), table.columns.get_indexer(genes)
        values = self._rows(reference)
        known = np.isfinite(values)
        counts = np.maximum(known.sum(axis=0), 1)
        self._means = np.where(known, values, 0).sum(axis=0) / counts
        squares = np.where(known, values - self._means, 0) ** 2
        spreads = np.sqrt(squares.sum(axis=0) / counts)
        self.varies = spreads > 1e-9 * np.abs(self._means)
        self._spreads = np.where(self.varies, spreads, np.inf)
        self.reference = self._standardized(values)

    def of(self, rows: np.ndarray) -> np.ndarray:
        return self._standardized(self._rows(rows))

    def _rows(self, rows: np.ndarray) -> np.ndarray:
        return self._values[np.ix_(rows, self._columns)].astype(float, copy=False)

    def _standardized(self, values: np.ndarray) -> np.ndarray:
        scores = ((values - self._means) / self._spreads).astype(np.float32)
        scores[np.isnan(scores)] = 0
        return scores.clip(-_OUTLYING, _OUTLYING, out=scores)


def check_pairing(expression: pd.DataFrame, copy_number: pd.DataFrame) -> PairingAccount | None:
    """Both are samples x genes, with the samples in one order. None if too few genes can tell."""
    shared = expression.columns.intersection(copy_number.columns)
    genes = shared[evenly_by_name(shared, _GENES_MEASURED)]
    reference = evenly_by_name(expression.index, _SAMPLES_MEASURED)
    rna, dna = thread_map(lambda table: _Scores(table, genes, reference), (expression, copy_number))
    usable = rna.varies & dna.varies
    if usable.sum() < _MIN_GENES:
        return None
    with serial_blas():
        y, x = (_unit(centred(scores.reference[:, usable]), axis=0) for scores in (rna, dna))
        r = np.einsum("ij,ij->j", y, x)
        median_r = float(np.median(r))
        # The standard deviation of the mean r, were the labels shuffled.
        chance = np.linalg.norm(y @ x.T) / np.sqrt(len(y) - 1) / len(r)
        follows = bool(median_r >= np.clip(_TIMES_CHANCE * chance, _LEAST_R, _USUAL_R))
        mismatches = None
        if len(r) >= _MIN_GENES_TO_NAME:
            rna_marks, dna_marks = _marks(rna, dna, usable, len(expression))
            mismatches = _mismatches(rna_marks, dna_marks, expression.index, follows)
    return PairingAccount(
        genes=len(r), median_r=round(median_r, 3), follows=follows, mismatches=mismatches
    )


def _marks(rna: _Scores, dna: _Scores, usable: np.ndarray, samples: int) -> list[np.ndarray]:
    """Each sample's place along the cohort's patterns of copy number, by either assay.

    Nothing here uses the pairing, so a wrong label cannot make itself look right.
    """
    # Programmes such as immune infiltration move expression far more than copy number does.
    removed = min(_PROGRAMMES, samples // _SAMPLES_PER_PROGRAMME)
    programmes, _ = _axes(rna.reference[:, usable], removed)
    copies = dna.reference[:, usable]
    patterns, strengths = _axes(copies - copies @ programmes @ programmes.T, _PATTERNS)
    # Rare patterns tell tumours apart best, and common ones are measured best: this weighs both.
    weights = np.zeros((len(usable), patterns.shape[1]), np.float32)
    weights[usable] = patterns / np.sqrt(strengths)

    def project(scores: _Scores) -> np.ndarray:
        jobs = [np.arange(samples)[block] for block in blocks(samples, _SAMPLES_PER_JOB)]
        return _unit(np.vstack(thread_map(lambda rows: scores.of(rows) @ weights, jobs)), axis=1)

    return [project(rna), project(dna)]


def _mismatches(rna: np.ndarray, dna: np.ndarray, names: pd.Index, follows: bool) -> list[Mismatch]:
    """Pairs that fit each other best, and clearly better than either sample fits itself."""
    own, samples = np.einsum("ij,ij->i", rna, dna), len(names)
    squares = np.sum((rna.T @ rna) * (dna.T @ dna)) - own @ own
    spread = np.sqrt(max(squares, 0) / (samples * (samples - 1)))
    # The best that chance gives among n partners; or among all pairs, if no label can be trusted.
    by_chance = spread * np.sqrt(2 * np.log(samples if follows else samples**2))

    def search(block: slice) -> list[Mismatch]:
        fits = dna[block] @ rna.T
        partners = fits.argmax(axis=1)
        best, rival = fits.max(axis=1), np.maximum(own[block], own[partners])
        better = np.flatnonzero(best > np.maximum(rival + _CLEARLY_BETTER, by_chance))
        mutual = (rna[partners[better]] @ dna.T).argmax(axis=1) == block.start + better
        return [
            Mismatch(
                copy_number_of=str(names[block.start + row]),
                expression_of=str(names[partners[row]]),
                fit=round(float(best[row]), 3),
                own_fit=round(float(rival[row]), 3),
            )
            for row in better[mutual]
        ]

    found = [each for job in thread_map(search, blocks(samples, _SAMPLES_PER_JOB)) for each in job]
    if not follows and len(found) < samples / 4:
        return []  # the partners are not in the cohort, so these few fit by chance
    return sorted(found, key=lambda each: (each.own_fit - each.fit, each.copy_number_of))


def _axes(matrix: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading right singular vectors, as columns, and their singular values."""
    squares, left = eigh(matrix @ matrix.T, driver="evd")
    kept = np.flatnonzero(squares > 1e-5 * squares[-1])[::-1][:most]
    strengths = np.sqrt(squares[kept])
    return matrix.T @ (left[:, kept] / strengths), strengths


def _unit(matrix: np.ndarray, axis: int) -> np.ndarray:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=axis, keepdims=True), 1e-20)
