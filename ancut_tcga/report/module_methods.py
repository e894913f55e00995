"""The sentences of the methods paragraph on clustering thousands of genes."""

from collections.abc import Iterator

from ..cluster.association import PERMUTATIONS
from ..cluster.held_out import ENOUGH_OF_THE_BEST
from ..cluster.landmarks import COMPONENTS
from ..cluster.modules import CORE_CORRELATION, CORE_MARGIN
from ..record.record import Record
from .words import permutation_p


def module_sentences(record: Record) -> Iterator[str]:
    model, genes = record.manifest.model, len(record.clusters)
    if model.association_p is not None:
        yield (
            "The genes' mean correlation with their own copy number was tested with "
            f"{PERMUTATIONS} permutations ({permutation_p(model.association_p, PERMUTATIONS)})."
        )
    components = f"first {min(COMPONENTS, min(record.expression.shape) - 1)} principal components"
    if model.assisted:
        yield (
            "Each gene's own copy number was regressed out of its expression, with slopes shrunk "
            "toward their mean by empirical Bayes and floored at zero. Genes were compared in the "
            f"{components} of the residuals, with each singular value replaced by its square root."
        )
    else:
        yield f"No regulator was used. Genes were compared in the {components} of expression."
    cut = (
        "A regularized form of ANCut's normalized cut (Teran Hidalgo et al. 2017) of the positive "
        "cosines was minimized by local search"
    )
    if model.landmarks == genes:
        yield f"{cut}."
    else:
        yield (
            f"{cut} on {model.landmarks:,} random genes. Every gene then joined the nearest "
            "cluster's centre, and this was repeated with the new centres."
        )
    if record.settings.k == "gap":
        yield (
            f"For K on a grid from 1 to {record.tables['coherence'].k.max()}, clusters were found "
            "in each of two halves of the patients, and the genes' mean correlation with their "
            f"cluster was measured in the other. K = {record.k} was the smallest to reach "
            f"{ENOUGH_OF_THE_BEST:.0%} of the best, or to come within chance of it."
        )
    else:
        yield f"K was set to {record.k}."
    yield (
        f"Core genes correlate with the rest of their cluster at {CORE_CORRELATION} or more and "
        f"beyond chance, and their cosine with its centre is {CORE_MARGIN} above any other's."
    )
    if model.halves:
        yield "A cluster's stability and held-out coherence are those of its core."
