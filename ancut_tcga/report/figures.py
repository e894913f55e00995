"""Every figure of the report, with a caption that says how to read it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

from ..errors import InputError
from ..record.record import Record
from . import cluster_figures, cohort_figures, process_figures
from .style import save, styled


@dataclass(frozen=True)
class Plot:
    name: str
    draw: Callable[[Record], Figure | None]  # None where there is nothing to show
    title: str
    caption: str
    compares_clusters: bool = False


PLOTS = (
    Plot(
        "enrichment",
        process_figures.term_dots,
        "Enriched processes",
        "The clusters' best processes, without their near repeats. A dot marks enrichment at "
        "FDR < 0.05 against the clustered genes; a larger dot is a smaller FDR.",
    ),
    Plot(
        "heatmap",
        cluster_figures.heatmap,
        "Expression of the clustered genes",
        "Each row is a gene, ordered by cluster with hubs first, and each column a patient. Of "
        "more than 420 genes or patients, an even selection is shown.",
    ),
    Plot(
        "similarity",
        cluster_figures.similarity,
        "Observed and regulated similarity",
        "Correlation between genes, ordered by cluster with hubs first. Red blocks on the diagonal "
        "are tight clusters. Where regulators were used, the right panel shows the part of "
        "expression that they fit. That can echo the left even for unrelated regulators, so the "
        "held-out R2 is the evidence.",
    ),
    Plot(
        "gap",
        cohort_figures.gap_curve,
        "Choice of K",
        "How much tighter the clusters are than in data without any, with one standard error. The "
        "chosen K is shaded. Where stability was measured to choose it, the lower panel shows each "
        "K's least stable cluster, and the dashed line what it must reach.",
    ),
    Plot(
        "coherence",
        cohort_figures.coherence_curve,
        "Choice of K",
        "The genes' mean correlation with their cluster, in patients who played no part in finding "
        "it. The shaded K is the first that comes close to the best.",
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
        "Kaplan-Meier curves. Each patient's risk comes from genes screened without that patient, "
        "with no covariates. The p-value is small only if high risk does worse. "
        "Curves by cluster score are not shown: the genes were chosen for "
        "survival in these patients, so such curves would separate even by chance.",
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


def draw_figures(record: Record, folder: Path) -> list[Plot]:
    """Save each figure as PNG and PDF, and return those that had something to show."""
    folder.mkdir()
    drawn = []
    with styled():
        for plot in PLOTS:
            if figure := _draw(plot, record):
                save(figure, folder / plot.name)
                drawn.append(plot)
    return drawn


def draw_figure(record: Record, name: str) -> Figure:
    plots = {plot.name: plot for plot in PLOTS}
    if name not in plots:
        raise InputError(f"There is no figure {name!r}. Choose from {', '.join(plots)}.")
    with styled():
        if (figure := _draw(plots[name], record)) is None:
            raise InputError(f"This result has nothing to show in the figure {name!r}.")
        figure.draw_without_rendering()  # tick labels take their style when they are first drawn
    return figure


def _draw(plot: Plot, record: Record) -> Figure | None:
    figure = plot.draw(record) if record.k > 1 or not plot.compares_clusters else None
    if figure and record.manifest.simulated:
        figure.text(0.01, 0.01, "Simulated data", fontsize=7, color="#666666")
    return figure
