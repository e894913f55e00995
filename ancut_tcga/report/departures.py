"""Each way in which a run differs from the paper's analysis."""

from ..record.record import Record
from .earlier_method import is_earlier


def departures(record: Record) -> list[str]:
    s, model = record.settings, record.manifest.model
    paper_samples = s.sample_types == ["metastatic"] and [x.upper() for x in s.where] == [
        "RACE=WHITE"
    ]
    candidates = {
        "The paper took the metastatic samples of white patients.": not paper_samples,
        "The paper used z-scores as they are, not ranks.": s.transform != "none",
        "The paper screened by overall survival.": not s.needs_survival or s.endpoint != "OS",
        "The paper's screen kept 1,000 genes.": s.top_genes != 1000
        or bool(s.gene_list)
        or s.takes_every_gene,
        "The paper counted survival from diagnosis, without delayed entry.": (
            "entry" in model.survival_columns
        ),
        "The paper adjusted for no clinical variable.": bool(s.covariates or s.regress_out),
        "The paper kept 382 genes with GO terms, by a rule that it does not state.": True,
        "The paper's only regulator was copy number.": list(s.regulator_files) != ["cna"],
        "The paper cross-validated alpha.": s.alpha != "cv" and not record.by_landmarks,
        "The paper used an elastic net, and cut all genes at once.": record.by_landmarks,
        "The paper used the regulators without testing them.": bool(s.regulator_files)
        and not model.assisted,
        "The paper's similarity was inverse Euclidean distance.": s.similarity != "euclidean",
        "The paper minimized cut / volume, which favours clusters of equal size, with the cut in "
        "the observed and the volume in the regulated similarity.": s.objective != "published",
        "The paper searched by one run of simulated annealing.": s.search != "annealing",
        "The paper chose K by GAP.": s.k != "gap" or record.by_landmarks,
        "The paper chose K by GAP alone, not by stability.": record.chosen_by_stability,
        "The paper's GAP rule had no floor.": (
            is_earlier(record.manifest) and s.k == "gap" and s.objective == "regularized"
        ),
        "The paper left the screen's direction in the genes that it clustered.": (
            model.screen_direction == "removed"
        ),
        "The paper described the clusters' processes without testing them.": True,
    }
    return [text for text, differs in candidates.items() if differs]
