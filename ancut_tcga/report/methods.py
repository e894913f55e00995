"""A methods paragraph, written from the settings that were really used."""

from collections.abc import Iterator

import pandas as pd

from ..cluster.association import PERMUTATIONS
from ..cluster.stability import STABLE_FROM
from ..cohort.impute import NEIGHBOURS
from ..cohort.merge import MAX_MISSING
from ..cohort.survival_headings import Heading
from ..describe.copy_number import MIN_CHROMOSOMES
from ..describe.names import MIN_COVERAGE
from ..describe.tables import CORE_MEMBERSHIP
from ..gene_sets.enrichment import MIN_TERM_GENES
from ..numeric.resampling import FOLDS
from ..record.record import Record
from ..study.study import regulator_kind
from .description_methods import description_sentences
from .earlier_method import is_earlier
from .measured import scale_method
from .module_methods import module_sentences
from .plain_names import plain, plain_filter
from .reading_variants import variant_methods
from .words import ENDPOINTS, assay_name, counted, listed, permutation_p

_SIMILARITIES = {
    "correlation": "Pearson correlation with negatives set to zero",
    "euclidean": "inverse Euclidean distance",
    "absolute": "absolute Pearson correlation",
    "gaussian": "a Gaussian kernel of Euclidean distance",
}
_TUMOURS = {"primary": "primary tumours", "metastatic": "metastases", "recurrent": "recurrences"}
_VARIANCE_SCALES = {True: " of log2(x + 1)", False: " of the values as given", None: ""}
_OBJECTIVES = {
    "regularized": "a regularized normalized cut",
    "normalized": "the sum over clusters of cut / (cut + volume)",
    "published": "the sum over clusters of cut / volume",
}


def methods_paragraphs(record: Record) -> list[str]:
    clustering = (
        [module_sentences] if record.by_landmarks else [_regulation, _clusters, _choice_of_k]
    )
    paragraphs = [[_cohort, _genes], clustering, [_description], [description_sentences, _checks]]
    return [" ".join(x for part in parts for x in part(record)) for parts in paragraphs]


def _cohort(record: Record) -> Iterator[str]:
    m, s = record.manifest, record.settings
    assays = listed(["expression", *map(assay_name, s.regulator_files)])
    yield (
        f"We analysed {m.counts.samples_used} samples of {m.study.title or m.cohort}, one tumour "
        f"per patient, with {assays}."
    )
    limits = [f"{' or '.join(s.sample_types)} tumours"] if s.sample_types else []
    if s.where:
        limits.append(f"patients whose {listed(map(plain_filter, s.where))}")
    if limits:
        yield f"The cohort was restricted to {listed(limits)}."
    yield from _tumour_types(record.tables["samples"])
    if m.reading and m.reading.depth.scaled:
        yield scale_method(m.reading.depth)
    elif m.counts.expression.samples_scaled_as_read_counts:
        yield "Read counts were scaled by each sample's median ratio."
    yield from variant_methods(m.reading)
    yield (
        f"Features, then samples, with over {MAX_MISSING:.0%} missing values were dropped, as were "
        "genes with one value in over half of the samples."
    )
    if s.transform == "ranks":
        yield "Each gene's expression was replaced by the normal scores of its ranks."
    in_regulators = any(m.counts.regulator_values_imputed.values())
    if m.counts.expression.values_imputed or (in_regulators and not record.by_landmarks):
        yield f"Missing values were imputed from the {NEIGHBOURS} nearest features."
    if in_regulators and record.by_landmarks:
        yield "Missing copy number was replaced by the gene's mean."


def _tumour_types(samples: pd.DataFrame) -> Iterator[str]:
    counts = samples.type[samples.used].value_counts()
    words = {kind: _TUMOURS.get(kind, "of unknown type") for kind in counts.index}
    if len(counts) > 1:
        yield f"Of the samples, {listed(f'{n} were {words[kind]}' for kind, n in counts.items())}."
    elif counts.index[0] in _TUMOURS:
        yield f"All of the samples were {words[counts.index[0]]}."


def _genes(record: Record) -> Iterator[str]:
    m, s = record.manifest, record.settings
    kept = f"{m.counts.genes_screened:,}"
    if s.gene_list:
        yield f"We took {kept} genes from a list."
    elif s.takes_every_gene:
        yield f"We took all {kept} remaining genes, without a screen."
    elif s.screen == "variance":
        scale = _VARIANCE_SCALES[m.model.variance_of_logs]
        yield f"We kept the {kept} genes with the highest variance{scale}."
    else:
        details = [f"{m.counts.events} events", "Efron ties"]
        if entry := m.model.survival_columns.get("entry"):
            day = "the day of sampling" if s.entry_column.lower() == "auto" else plain(entry)
            details.append(f"delayed entry at {day}")
        if s.covariates:
            details.append(f"adjusted for {listed(map(plain, s.covariates))}")
        yield (
            f"We kept the {kept} of {m.counts.genes_usable:,} genes with the smallest Wald p in "
            f"one-gene Cox models of {_outcome(record)} ({'; '.join(details)})."
        )
    if s.filters_by_go:
        yield (
            f"Of these, {m.counts.genes_clustered:,} had a Gene Ontology biological process "
            f"({_go_release(record)}) and were clustered."
        )
    else:
        yield f"All were clustered, whatever their Gene Ontology terms ({_go_release(record)})."
    matrices = "expression and regulators" if s.regulator_files else "expression"
    if s.regress_out:
        yield f"We first regressed {listed(map(plain, s.regress_out))} out of {matrices}."
    if m.model.screen_direction != "ignored":
        when = "Before clustering and testing"
        if m.model.screen_direction == "checks":
            when = "For the tests and the stability analysis, but not for the clustering"
        yield (
            f"{when}, the direction that the screen selects on (the martingale residuals of the "
            f"Cox model without genes) was projected out of {matrices}."
        )


def _outcome(record: Record) -> str:
    """The account of the inputs names the columns. Here they stand in for an unknown endpoint."""
    reading, time = record.manifest.reading, record.manifest.model.survival_columns["time"]
    endpoint = reading.endpoint if reading else Heading.of(time).endpoint
    return ENDPOINTS[endpoint] if endpoint else f"survival ({plain(time)})"


def _go_release(record: Record) -> str:
    s, parts = record.settings, [f"release {record.manifest.go_release}"]
    if s.evidence:
        parts.append(f"evidence {listed(s.evidence)} only")
    if s.exclude_evidence:
        parts.append(f"without {listed(s.exclude_evidence)} evidence")
    return "; ".join(parts)


def _regulation(record: Record) -> Iterator[str]:
    m, model = record.manifest, record.manifest.model
    if model.association_p is None:
        return
    regulators = []
    for name, count in m.counts.regulator_features.items():
        if name in m.counts.own_gene_regulators:
            regulators.append(f"the {assay_name(name)} of {count:,} of the clustered genes")
        else:
            regulators.append(counted(count, f"{assay_name(name)} feature"))
    tuned = "lambda" if record.settings.alpha != "cv" else "both"
    yield (
        f"The regulators were {listed(regulators)}. Each gene's expression was regressed on them "
        f"by an elastic net (alpha = {model.alpha:g}, lambda = {model.penalty:.3g}; {tuned} by "
        f"{FOLDS}-fold cross-validation), and the joint association was tested with "
        f"{PERMUTATIONS} permutations ({permutation_p(model.association_p, PERMUTATIONS)})."
    )
    if m.model.own_copy_number_first:
        yield (
            "A gene's own copy number was fitted first, outside that penalty, with slopes shrunk "
            "toward their mean by empirical Bayes."
        )
    if not model.assisted:
        yield "As they were not shown to predict it, the clustering did not use them."


def _clusters(record: Record) -> Iterator[str]:
    model, s = record.manifest.model, record.settings
    name = "ANCut" if model.assisted else "the cut of ANCut, on expression alone"
    search = "local search from many starts"
    if s.search == "annealing":
        search = f"simulated annealing (B = {s.annealing_steps:,}, L = {s.annealing_coefficient:g})"
    yield (
        f"Genes were clustered by {name} (Teran Hidalgo et al. 2017), with "
        f"{_SIMILARITIES[s.similarity]} as the similarity, minimizing {_OBJECTIVES[s.objective]} "
        f"by {search}."
    )
    if s.objective == "regularized" and model.assisted:
        yield (
            "Half of the cut was taken in the expression that the regulators did not predict; "
            f"the regulated similarity had weight {model.regulated_weight:.2f} in the volume."
        )


def _choice_of_k(record: Record) -> Iterator[str]:
    m, s = record.manifest, record.settings
    if s.k != "gap":
        yield f"K was set to {record.k}."
        return
    statistic = (
        f"GAP statistic (Tibshirani et al. 2001; K from 1 to {record.tables['gap'].k.max()}, "
        f"{s.gap_references} reference sets)"
    )
    if is_earlier(m) and s.objective == "regularized":
        yield (
            f"K = {record.k} was the first at which the {statistic} rose by less than one "
            "standard error, or by less than 3% of its whole rise."
        )
    elif not record.chosen_by_stability or m.model.gap_ceiling == 1:
        yield f"The {statistic} chose K = {record.k}."
    else:
        ceiling = f"The {statistic} set a ceiling of K = {m.model.gap_ceiling}."
        stable = (
            f"every cluster was stable (a mean Jaccard index of {STABLE_FROM} or more with its "
            "best match in random halves of the patients)"
        )
        if record.k > 1:
            yield f"{ceiling} We took K = {record.k}, the largest up to it at which {stable}."
        else:
            yield f"{ceiling} There was no K up to it at which {stable}, so K was 1."


def _description(record: Record) -> Iterator[str]:
    m, s = record.manifest, record.settings
    if record.k > 1:
        yield (
            f"Processes with at least {MIN_TERM_GENES} clustered genes, counting those of their "
            "subtypes and parts, were tested by one-sided hypergeometric tests against the "
            "clustered genes that have any process, with Benjamini-Hochberg adjustment over all "
            "pairs of cluster and process."
        )
    yield "A cluster's score is the first principal component of its genes."
    if is_earlier(m):
        yield "Each regulator was correlated with each score, without allowing for the others."
        return
    stays = f", and stay with it in {STABLE_FROM:.0%} of the halves" if m.model.halves else ""
    if not record.by_landmarks:
        yield f"Core genes correlate with the score at {CORE_MEMBERSHIP} or more{stays}."
    if record.k > 1:
        part = "its core" if record.by_landmarks else "it"
        yield (
            "A cluster was named for a specific process that is enriched against all expressed "
            f"genes and covers {MIN_COVERAGE:.0%} more of {part} than by chance, or else for its "
            "hubs."
        )
    if s.regulator_files:
        yield (
            "Regulators of each score were chosen by forward selection among all features of each "
            "assay, with Bonferroni adjustment, and are reported given one another."
        )
    if any(regulator_kind(name) == "copy number" for name in s.regulator_files):
        yield (
            "For copy number, the candidates were the autosomes' arms, bands and genes. Where the "
            f"data span {MIN_CHROMOSOMES} chromosomes, each sample was first centred and divided "
            "by its amplitude, and a region had to pass with and without that as a covariate."
        )


def _checks(record: Record) -> Iterator[str]:
    m, s = record.manifest, record.settings
    if m.model.halves and record.k > 1:
        yield f"Stability was assessed on {m.model.halves} random halves of the patients."
    if m.model.survival_p is not None:
        yield (
            f"Prediction of survival was assessed by repeating an unadjusted score-test screen in "
            f"{FOLDS} cross-validation folds, against {s.permutations} permutations."
        )
    yield f"We used ancut-tcga {m.packages['ancut-tcga']} with seed {s.seed}."
