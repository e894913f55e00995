"""A methods paragraph, written from the settings that were really used."""

from collections.abc import Iterator

from ..cluster.association import PERMUTATIONS
from ..cohort.impute import NEIGHBOURS
from ..cohort.merge import MAX_MISSING
from ..gene_sets.enrichment import MIN_TERM_GENES
from ..numeric.resampling import FOLDS
from ..record.record import Record
from .words import ENDPOINTS, assay_name, listed

_SIMILARITIES = {
    "correlation": "Pearson correlation with negatives set to zero",
    "euclidean": "inverse Euclidean distance",
    "absolute": "absolute Pearson correlation",
    "gaussian": "a Gaussian kernel of Euclidean distance",
}
_OBJECTIVES = {
    "regularized": "a regularized normalized cut",
    "normalized": "the sum over clusters of cut / (cut + volume)",
    "published": "the sum over clusters of cut / volume",
}


def methods_paragraph(record: Record) -> str:
    return " ".join([*_cohort(record), *_genes(record), *_clusters(record), *_checks(record)])


def _cohort(record: Record) -> Iterator[str]:
    m, s = record.manifest, record.settings
    source = m.study.title or m.cohort
    limits = [*([" or ".join(s.sample_types) + " tumours"] * bool(s.sample_types)), *s.where]
    yield (
        f"We analysed {m.counts.samples_used} samples of {source}, one tumour per patient, "
        f"with {listed(['expression', *map(assay_name, s.regulator_files)])}"
        + (f", restricted to {listed(limits)}." if limits else ".")
    )
    if m.counts.expression.samples_scaled_as_read_counts:
        yield "Read counts were scaled by each sample's median ratio."
    yield (
        f"Features, then samples, with over {MAX_MISSING:.0%} missing values were dropped, as were "
        "genes with one value in over half of the samples."
    )
    if s.transform == "ranks":
        yield "Each gene's expression was replaced by the normal scores of its ranks."
    yield f"Missing values were imputed from the {NEIGHBOURS} nearest features."


def _genes(record: Record) -> Iterator[str]:
    m, s = record.manifest, record.settings
    counts, entry = m.counts, m.model.survival_columns.get("entry")
    kept = f"{counts.genes_screened:,}"
    if s.gene_list:
        yield f"We took {kept} genes from a list."
    elif s.screen == "variance":
        yield f"We kept the {kept} genes with the highest variance on a log scale."
    else:
        columns = m.model.survival_columns
        outcome = "survival" if s.time_column else ENDPOINTS[s.endpoint]
        yield (
            f"We kept the {kept} of {counts.genes_usable:,} genes with the smallest Wald p in "
            f"one-gene Cox models of {outcome} ({columns['time']} and {columns['event']}; "
            f"{counts.events} events; Efron ties"
            + (f"; delayed entry at {entry}" if entry else "")
            + (f"; adjusted for {listed(s.covariates)})." if s.covariates else ").")
        )
    evidence = f"; evidence {listed(s.evidence)} only" if s.evidence else ""
    evidence += f"; without {listed(s.exclude_evidence)} evidence" if s.exclude_evidence else ""
    yield (
        f"Of these, {counts.genes_clustered:,} had a Gene Ontology biological process (release "
        f"{m.go_release}{evidence}) and were clustered."
    )
    if s.regress_out:
        yield f"We first regressed {listed(s.regress_out)} out of expression and regulators."


def _clusters(record: Record) -> Iterator[str]:
    m, s = record.manifest, record.settings
    model, features = m.model, sum(m.counts.regulator_features.values())
    yield (
        f"Expression was regressed on {features:,} regulators by an elastic net (alpha = "
        f"{model.alpha:g}, lambda = {model.penalty:.3g}; {FOLDS}-fold cross-validation), and "
        f"their joint association tested with {PERMUTATIONS} permutations "
        f"(p = {model.association_p:.2g})."
    )
    name = "ANCut (Teran Hidalgo et al. 2017)" if model.assisted else "NCut, without regulators"
    annealing = f"simulated annealing (B = {s.annealing_steps:,}, L = {s.annealing_coefficient:g})"
    yield (
        f"Genes were clustered by {name}, with {_SIMILARITIES[s.similarity]} as the similarity, "
        f"minimizing {_OBJECTIVES[s.objective]} by "
        f"{annealing if s.search == 'annealing' else 'local search from many starts'}."
    )
    if s.objective == "regularized" and model.assisted:
        yield (
            "Half of the cut was taken in the expression that the regulators did not predict; "
            f"the regulated similarity had weight {model.regulated_weight:.2f} in the volume."
        )
    if s.k == "gap":
        yield (
            f"K = {record.k} was chosen from 1 to {record.tables['gap'].k.max()} by the GAP "
            f"statistic (Tibshirani et al. 2001), with {s.gap_references} reference sets."
        )
    else:
        yield f"K was set to {record.k}."


def _checks(record: Record) -> Iterator[str]:
    m, s = record.manifest, record.settings
    yield (
        f"Processes with at least {MIN_TERM_GENES} clustered genes, propagated by is_a and "
        "part_of, were tested by one-sided hypergeometric tests against the clustered genes, with "
        "Benjamini-Hochberg adjustment over all pairs of cluster and process."
    )
    if s.subsamples:
        yield f"Stability was assessed on {s.subsamples} random halves of the patients."
    if m.model.survival_p is not None:
        yield (
            f"Prediction of survival was assessed by repeating an unadjusted score-test screen in "
            f"{FOLDS} cross-validation folds, against {s.permutations} permutations."
        )
    yield f"We used ancut-tcga {m.packages['ancut-tcga']} with seed {s.seed}."


def departures(record: Record) -> list[str]:
    """Each way in which this run differs from the paper's analysis."""
    s, model = record.settings, record.manifest.model
    paper_samples = s.sample_types == ["metastatic"] and [x.upper() for x in s.where] == [
        "RACE=WHITE"
    ]
    candidates = {
        "The paper took the metastatic samples of white patients.": not paper_samples,
        "The paper used z-scores as they are, not ranks.": s.transform != "none",
        "The paper screened by overall survival.": not s.needs_survival or s.endpoint != "OS",
        "The paper's screen kept 1,000 genes.": s.top_genes != 1000 or bool(s.gene_list),
        "The paper counted survival from diagnosis, without delayed entry.": (
            "entry" in model.survival_columns
        ),
        "The paper adjusted for no clinical variable.": bool(s.covariates or s.regress_out),
        "The paper kept 382 genes with GO terms, by a rule that it does not state.": True,
        "The paper's only regulator was copy number.": list(s.regulator_files) != ["cna"],
        "The paper cross-validated alpha.": s.alpha != "cv",
        "The paper used the regulators without testing them.": not model.assisted,
        "The paper's similarity was inverse Euclidean distance.": s.similarity != "euclidean",
        "The paper minimized cut / volume, which favours clusters of equal size, with the cut in "
        "the observed and the volume in the regulated similarity.": s.objective != "published",
        "The paper searched by one run of simulated annealing.": s.search != "annealing",
        "The paper chose K by GAP.": s.k != "gap",
        "The paper's GAP rule had no floor; here a further cluster must add 3% of the curve's "
        "rise.": s.k == "gap" and s.objective == "regularized",
        "The paper described the clusters' processes without testing them.": True,
    }
    return [text for text, differs in candidates.items() if differs]
