"""How segments, mutations and other 0/1 assays were read, in plain sentences."""

from collections import Counter
from collections.abc import Iterator

from ..cohort.carriers import MIN_GENES_FOR_BURDEN
from ..record.reading import Reading
from ..study.accounts import AssayAccount, CarrierAccount, MutationAccount, SegmentAccount
from ..study.builds import builds_named_in
from .words import counted, listed

_GENES_SHOWN, _CLASSES_SHOWN = 12, 4


def segment_facts(assay: AssayAccount, how: SegmentAccount) -> list[str]:
    scale = ", as log2 ratios to each sample's median" if how.absolute else ""
    build = f" ({how.build})" if how.build else ""
    facts = [
        f"{counted(how.segments, 'segment')} of {_samples(assay)}",
        f"values from {' plus '.join(how.value_columns)}{scale}",
        f"averaged over {counted(assay.features, 'gene')} placed by {how.positions}{build}",
    ]
    if how.genes_not_covered:
        facts.append(f"no segment touches {counted(how.genes_not_covered, 'other gene')}")
    if how.without_value:
        facts.append(f"ignored {counted(how.without_value, 'segment')} without a value")
    if how.on_other_contigs:
        facts.append(f"ignored {counted(how.on_other_contigs, 'segment')} not on 1 to 22, X or Y")
    return facts


def segment_doubts(file: str, how: SegmentAccount) -> Iterator[str]:
    if how.build and (named := builds_named_in(file)) and how.build not in named:
        yield f"The name of {file} says {listed(named)}, but it was read as {how.build} (--genome)."
    if how.overlapping:
        yield (
            f"In {file}, segments of one sample overlap {counted(how.overlapping, 'time')}, and "
            "were averaged there. Check that no two samples share an ID."
        )


def mutation_facts(assay: AssayAccount, how: MutationAccount) -> list[str]:
    facts = [
        f"{counted(how.counted, 'protein-changing mutation')} in {counted(assay.features, 'gene')}",
        _samples(assay),
    ]
    if how.sequenced_listed:
        facts.append(f"{how.without_variants:,} of them listed as sequenced, without any variant")
    if how.not_counted:
        facts.append(f"not counted: {_commonest(how.not_counted, _CLASSES_SHOWN)}")
    return facts


def mutation_doubts(file: str, how: MutationAccount, samples_lost: int) -> Iterator[str]:
    if how.unknown_classes:
        classes = {name or "none given": count for name, count in how.unknown_classes.items()}
        yield (
            f"In {file}, mutations of an unknown class were not counted: "
            f"{_commonest(classes, _CLASSES_SHOWN)}."
        )
    if samples_lost and not how.sequenced_listed:
        yield (
            f"Left out {counted(samples_lost, 'sample')} with no row in {file}, as not sequenced. "
            "Name any that were sequenced on a first line that starts with '#sequenced_samples:'."
        )


def about_carriers(name: str, carriers: CarrierAccount) -> str:
    rest = " The manifest lists them all." if len(carriers.tested) > _GENES_SHOWN else ""
    total = len(carriers.tested) + carriers.not_tested
    return (
        f"Tested in {name}: the {len(carriers.tested):,} of {total:,} with at least "
        f"{carriers.needed} carriers and {carriers.needed} others, which are "
        f"{_commonest(carriers.tested, _GENES_SHOWN)}.{rest}"
    )


def carrier_doubts(carriers: CarrierAccount) -> Iterator[str]:
    if genes := [f"{gene} (r = {r:.2f})" for gene, r in carriers.with_own_copy_number.items()]:
        yield (
            f"Mutations go with copy number. The carriers of {_first(genes, _GENES_SHOWN)} also "
            "differ in that gene's copy number. Each assay is tested on its own, so a cluster that "
            "goes with both the gene and its region is one finding, not two."
        )


def variant_methods(reading: Reading | None) -> Iterator[str]:
    """For a paper's methods."""
    if not reading:
        return
    for name, assay in reading.assays.items():
        if how := assay.segments:
            ratios = "taken as log2 ratios to each sample's median, and " if how.absolute else ""
            yield (
                f"Segments of copy number were {ratios}averaged over each gene, weighted by their "
                f"overlap ({how.build or 'by our own gene positions'})."
            )
        if assay.mutations:
            yield (
                "A sequenced sample was a carrier of each gene in which it had a protein-changing "
                "mutation."
            )
        if carriers := reading.carriers.get(name):
            burden = assay.features >= MIN_GENES_FOR_BURDEN
            yield (
                f"In {name}, we tested the {len(carriers.tested):,} with at least "
                f"{carriers.needed} carriers and as many others. Each had to pass both a t-test "
                "and a saddlepoint test of its carriers' scores"
                f"{', given the burden of each sample' if burden else ''}."
            )


def _samples(assay: AssayAccount) -> str:
    heading = assay.id_columns[0] or "the column without a heading"
    return f"{counted(assay.samples, 'sample')}, named by {heading}"


def _commonest(counts: dict[str, int], shown: int) -> str:
    return _first([f"{name} ({count:,})" for name, count in Counter(counts).most_common()], shown)


def _first(items: list[str], shown: int) -> str:
    more = [f"{len(items) - shown:,} more"] if len(items) > shown else []
    return listed([*items[:shown], *more])
