"""What the checks of the expression's scale and of the samples' pairing found."""

import math
from collections.abc import Iterator

from ..cohort.depth import DepthAccount
from ..cohort.pairing import PairingAccount
from ..cohort.scale import Evidence
from .words import counted, listed

_PAIRS_SHOWN = 10
_UNSCALED_BECAUSE: dict[Evidence, str] = {
    "stated": "--expression-scale says so",
    "level": "too little of the differences between the samples' levels could be sequencing depth",
    "biology": "the samples' levels differ, but the genes follow them unequally, as in biology",
    "equalized": "the samples' totals or upper quartiles are alike",
    "small": "its values are fractions that are too small to be read counts",
    "negative": "many of its values are negative, as in z-scores or log ratios",
    "unmeasured": "it is not whole numbers, and too few genes are above zero to measure a depth",
}


def scale_line(account: DepthAccount) -> str:
    if not account.scaled:
        because = _UNSCALED_BECAUSE[account.evidence]
        return f"Expression is taken as normalized, and is not scaled: {because}."
    because = "--expression-scale says so"
    if account.evidence == "depth":
        because = "the samples' levels differ in all genes alike, as sequencing depth makes them"
    line = f"Expression is taken as {_counts(account)}: {because}."
    if account.factor_range:
        least, greatest = account.factor_range
        line += f" Each sample is scaled by its size factor ({least:.2f} to {greatest:.2f})."
    return line


def scale_method(account: DepthAccount) -> str:
    if not account.scaled:
        return ""
    scaled = "scaled by each sample's median ratio (Anders and Huber 2010)"
    if account.log_base is None:
        return f"Read counts were {scaled}."
    return f"The {_counts(account)} were unlogged, {scaled}, and logged again."


def pairing_line(account: PairingAccount | None) -> str:
    if account is None:
        return (
            "The pairing of the samples was not checked: too few genes vary in both expression "
            "and copy number."
        )
    verb = "follows" if account.follows else "does not follow"
    line = f"Expression {verb} each gene's own copy number ({_correlation(account)})."
    if account.mismatches is None:
        return f"{line} The genes are too few to check each sample."
    if account.mismatches:
        return f"{line} {counted(len(account.named), 'sample')} may be mislabelled."
    return f"{line} No sample fits another's copy number clearly better than its own."


def pairing_cautions(account: PairingAccount | None) -> Iterator[str]:
    if account is None:
        return
    if not account.follows:
        yield (
            f"Expression does not follow each gene's own copy number ({_correlation(account)}; "
            "about 0.2 is usual). The sample or gene IDs of the two files may be mispaired, "
            "unless these tumours have few changes in copy number."
        )
    if account.mismatches:
        pairs = [
            f"the copy number of {each.copy_number_of} fits the expression of {each.expression_of}"
            for each in account.mismatches[:_PAIRS_SHOWN]
        ]
        if (more := len(account.mismatches) - len(pairs)) > 0:
            pairs.append(f"manifest.json lists {more:,} more")
        yield (
            f"{counted(len(account.named), 'sample')} may be mislabelled, as they fit each other "
            f"clearly better than themselves: {listed(pairs)}. They were analysed as labelled, "
            "so check their IDs."
        )


def _counts(account: DepthAccount) -> str:
    if account.log_base is None:
        return "read counts"
    log = "natural log" if account.log_base == math.e else f"log{account.log_base:g}"
    return f"{log} read counts"


def _correlation(account: PairingAccount) -> str:
    return f"median r {account.median_r:z.2f} over {counted(account.genes, 'gene')}"
