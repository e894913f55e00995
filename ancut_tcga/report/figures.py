"""Every figure of the report, with a caption that says how to read it."""

from collections.abc import Callable
from dataclasses import dataclass

from ..errors import InputError
from ..record.record import Record
from . import cluster_figures, cohort_figures, diagram_figures, overview_figures, process_figures
from .style import Picture, styled, write


@dataclass(frozen=True)
class Plot:
    name: str
    draw: Callable[[Record], Picture | None]  # None where there is nothing to show
    title: str
    caption: str
    compares_clusters: bool = False

    def of(self, record: Record) -> Picture | None:
        figure = self.draw(record) if record.k > 1 or not self.compares_clusters else None
        if figure and record.manifest.simulated:
            write(figure, 0.05, 0.08, "Simulated data", 7, color="#666666")
        return figure


# The page draws these itself, from the same layouts, so that they follow its width and theme.
_EXPLORED = (
    Plot(
        "relations",
        overview_figures.relations,
        "How the clusters relate",
        "The correlation between their scores.",
    ),
    Plot(
        "heatmap",
        overview_figures.heatmap,
        "Genes by patients",
        "Each row is a gene, with a cluster's hubs first, and each column a patient. Where they "
        "do not all fit, an even selection is shown.",
    ),
    Plot(
        "traits",
        overview_figures.traits,
        "Clusters by traits",
        "The change in a cluster's score, in standard deviations (SD): per SD of a number, per "
        "step of a stage, or between two categories. Survival, if it was tested, has a hazard "
        "ratio (HR) per SD of the score. Only results at FDR < 0.05 are shaded, red for a rise and "
        "blue for a fall, and deeper where the FDR is smaller.",
    ),
    Plot(
        "hubs",
        diagram_figures.hubs,
        "Hub network",
        "Each hub is linked to the two that it correlates with most. A thicker link is a higher "
        "correlation, and a larger dot has more links.",
    ),
    Plot(
        "bands",
        overview_figures.bands,
        "Copy number along the genome",
        "The score's correlation with each band's copy number: red where the score is higher "
        "with more copies, and blue where it is higher with fewer.",
    ),
    Plot(
        "levels",
        diagram_figures.levels,
        "How the clusters split as K grows",
        "Each column is one K, and each box a cluster, coloured as most of its genes are in this "
        "result. Ribbons follow the genes; the thinnest are left out. The chosen K is shaded.",
    ),
)
_CHOICE_OF_K = (
    Plot(
        "gap",
        cohort_figures.gap_curve,
        "The gap curve",
        "How much tighter the clusters are than in data without any, with one standard error. The "
        "chosen K is shaded. Where stability was measured to choose it, the lower panel shows each "
        "K's least stable cluster, and the dashed line what it must reach.",
    ),
    Plot(
        "coherence",
        cohort_figures.coherence_curve,
        "Coherence in held-out patients",
        "The genes' mean correlation with their cluster, in patients who played no part in finding "
        "it. The shaded K is the first that comes close to the best.",
    ),
)
FURTHER = (
    Plot(
        "enrichment",
        process_figures.term_dots,
        "Enriched processes",
        "The clusters' best processes, without their near repeats. A dot marks enrichment at "
        "FDR < 0.05 against the clustered genes; a larger dot is a smaller FDR.",
    ),
    Plot(
        "similarity",
        cluster_figures.similarity,
        "Observed and regulated similarity",
        "Correlation between genes, ordered by cluster with hubs first. Red blocks on the diagonal "
        "are tight clusters. Where regulators were used, the right panel shows the part of "
        "expression that they fit. That can echo the left even for unrelated regulators, so the "
        "held-out R\N{SUPERSCRIPT TWO} is the evidence.",
    ),
    Plot(
        "genome",
        cluster_figures.genome,
        "Clusters along the genome",
        "Each line is a gene, in cytoband order. A cluster that crowds into one stretch may be "
        "neighbours that share copy number, and not a shared function.",
        compares_clusters=True,
    ),
    Plot(
        "funnel",
        cohort_figures.funnel,
        "Samples and genes through the stages",
        "What remains after each step; the dark bars were clustered. A sample counts under the "
        "first reason that applies to it.",
    ),
    Plot(
        "volcano",
        cohort_figures.volcano,
        "The survival screen",
        "One Cox model per gene. To the right, higher expression goes with earlier events. Genes "
        "above the dashed line, if there is one, pass FDR < 0.05. Grey genes were not clustered.",
    ),
    Plot(
        "survival",
        cohort_figures.survival_curves,
        "Survival in held-out patients",
        "Kaplan-Meier curves, with a tick for each censored patient. Each patient's risk comes "
        "from genes screened without that patient, with no covariates. With delayed entry, a "
        "patient is at risk only from the day of sampling. Curves by cluster score are not shown: "
        "the genes were chosen for survival in these patients, so such curves would separate "
        "even by chance.",
    ),
    Plot(
        "modes",
        process_figures.functional_modes,
        "Functional modes",
        "Each cluster's annotations, by kind, among the processes that are enriched in all the "
        "clustered genes against the genome. K-means numbers its own clusters. A description, not "
        "a test.",
        compares_clusters=True,
    ),
    Plot(
        "processes",
        process_figures.all_processes,
        "All processes, by cluster",
        "One thin bar for each process enriched in the clustered genes against the genome. A bar "
        "of one colour is a process that lies within one cluster.",
        compares_clusters=True,
    ),
    Plot(
        "representative_processes",
        process_figures.representative_processes,
        "Representative processes, by cluster",
        "The strongest of those processes, up to ten, without their near repeats. Large clusters "
        "take large shares by chance alone.",
        compares_clusters=True,
    ),
)
PLOTS = {plot.name: plot for plot in (*_EXPLORED, *_CHOICE_OF_K, *FURTHER)}


def draw_figure(record: Record, name: str) -> Picture:
    if name not in PLOTS:
        raise InputError(f"There is no figure {name!r}. Choose from {', '.join(sorted(PLOTS))}.")
    with styled():
        if (figure := PLOTS[name].of(record)) is None:
            raise InputError(f"This result has nothing to show in the figure {name!r}.")
        figure.draw_without_rendering()  # tick labels take their style when they are first drawn
    return figure
