"""Sequencing depth, which ranks do not hide."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import BaseModel

from ..errors import InputError
from ..numeric.threads import blocks, thread_map
from .excerpt import evenly_by_name
from .levels import MAX_UNDETECTED, Levels, detected, log_ratios, measure_levels, row_medians
from .notation import LOGS_REACH, Notation, log_notation
from .scale import Evidence, equalized, judge_fractions, judge_whole

_SAMPLES_MEASURED, _GENES_MEASURED = 200, 1500
_SAMPLES_TOTALLED, _SAMPLES_PER_JOB = 60, 8
_MAX_NEGATIVE = 0.1


class DepthAccount(BaseModel):
    scaled: bool
    evidence: Evidence
    log_base: float | None = None  # None if the values were not taken for logs
    whole: bool = False  # many values are whole numbers, once unlogged
    levels: Levels | None = None
    factor_range: tuple[float, float] | None = None  # the least and greatest size factor


@dataclass(frozen=True)
class Levelled:
    values: pd.DataFrame
    account: DepthAccount


def level_depth(observed: pd.DataFrame, scale: str) -> Levelled:
    """Counts lose their depth, and stay logged if they were. Other values are left as they are."""
    if scale == "normalized":
        return Levelled(observed, DepthAccount(scaled=False, evidence="stated"))
    values = observed.to_numpy(dtype=float)
    rows = evenly_by_name(observed.index, _SAMPLES_MEASURED)
    excerpt = values[np.ix_(rows, evenly_by_name(observed.columns, _GENES_MEASURED))]
    lowest, highest = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    above_lowest = excerpt[excerpt > lowest]  # which may be the log of a zero count
    negative = (above_lowest < 0).sum() > _MAX_NEGATIVE * len(above_lowest)
    if scale == "auto" and negative:
        return Levelled(observed, DepthAccount(scaled=False, evidence="negative"))
    _check_possible(scale, excerpt, lowest, highest, negative)

    logged = scale == "log-counts" or (scale == "auto" and highest <= LOGS_REACH)
    notation = log_notation(excerpt, lowest) if logged else Notation()
    plain, whole = notation.unlogged(excerpt), notation.is_whole(excerpt)
    expressed = detected(plain)
    levels = measure_levels(plain[:, expressed])
    genes = round(expressed.mean() * values.shape[1])
    judge = judge_whole if whole else judge_fractions
    evidence = judge(levels, genes) if scale == "auto" else "stated"
    if levels and evidence in ("depth", None):
        in_full = values[evenly_by_name(observed.index, _SAMPLES_TOTALLED)]
        evidence = "equalized" if equalized(notation.unlogged(in_full), levels) else evidence
    if evidence is None:
        raise InputError(_question(levels, genes, logged))

    account = DepthAccount(
        scaled=False, evidence=evidence, log_base=notation.base, whole=whole, levels=levels
    )
    if evidence in ("stated", "depth"):
        return _scaled(observed, notation, account)
    return Levelled(observed, account)


def _scaled(observed: pd.DataFrame, notation: Notation, account: DepthAccount) -> Levelled:
    values, jobs = observed.to_numpy(dtype=float), blocks(len(observed), _SAMPLES_PER_JOB)
    scaled = np.empty(values.shape)

    def unlog(rows: slice) -> None:
        scaled[rows] = notation.unlogged(values[rows])

    def divide(rows: slice) -> None:
        scaled[rows] = notation.written(scaled[rows] / factors[rows, None])

    thread_map(unlog, jobs)
    factors = size_factors(scaled, observed.index)
    thread_map(divide, jobs)
    extremes = round(float(factors.min()), 4), round(float(factors.max()), 4)
    return Levelled(
        pd.DataFrame(scaled, observed.index, observed.columns, copy=False),
        account.model_copy(update={"scaled": True, "factor_range": extremes}),
    )


def size_factors(counts: np.ndarray, samples: pd.Index) -> np.ndarray:
    """Each sample's median ratio to the genes' geometric means (Anders and Huber 2010)."""
    if not (genes := detected(counts)).any():
        raise InputError(
            f"The counts cannot be scaled: no gene has reads in {1 - MAX_UNDETECTED:.0%} of the "
            "samples. Normalize them yourself, and pass --expression-scale normalized."
        )
    ratios, jobs = log_ratios(counts.compress(genes, axis=1)), blocks(len(counts), _SAMPLES_PER_JOB)
    factors = 2 ** np.concatenate(thread_map(lambda rows: row_medians(ratios[rows]), jobs))
    if len(empty := samples[np.isnan(factors)]):
        raise InputError(
            f"The counts cannot be scaled: sample {empty[0]!r} has almost no reads. Remove it."
        )
    return factors


def _check_possible(
    scale: str, excerpt: np.ndarray, lowest: float, highest: float, negative: bool
) -> None:
    if scale == "counts" and lowest < 0:
        fault, instead = f"it has negative values, down to {lowest:g}", "normalized"
    elif scale == "counts" and highest <= LOGS_REACH and not Notation().is_whole(excerpt):
        fault, instead = f"its values are fractions that reach only {highest:g}", "log-counts"
    elif scale == "log-counts" and negative:
        fault, instead = "many of its values are negative", "normalized"
    elif scale == "log-counts" and highest > LOGS_REACH:
        fault, instead = f"its values reach {highest:g}, which is too large for a log", "counts"
    else:
        return
    raise InputError(
        f"The expression cannot be {scale}, as --expression-scale says: {fault}. "
        f"Try --expression-scale {instead}, or auto."
    )


def _question(levels: Levels | None, genes: int, logged: bool) -> str:
    cause = "too few genes are above zero to measure it"
    if levels:
        cause = (
            f"the samples' levels differ by about {2**levels.spread - 1:.0%}, and among about "
            f"{genes:,} expressed genes that could be depth or biology"
        )
    counts = "log-counts for logs of" if logged else "counts for"
    return (
        f"It is not clear whether the expression still holds the sequencing depth: {cause}.\n"
        f"Pass --expression-scale {counts} raw or estimated read counts, or --expression-scale "
        "normalized for values such as TPM, FPKM or normalized counts."
    )
