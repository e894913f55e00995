"""report.html of `compare`."""

from pathlib import Path

from ..record.comparison import MOVED, SAME, ComparisonRecord
from .changes import change_lines, changed_settings, comparison_cautions, overview_lines
from .html import render

_MOST_ROWS = 2000  # the folder's tables have the rest


def write_compare_report(comparison: ComparisonRecord, folder: Path) -> None:
    genes, terms, overlap = comparison.genes, comparison.terms, comparison.overlap
    moved, changed = genes[genes.status == MOVED], terms[terms.status != SAME]
    page = render(
        "compare.html",
        a=comparison.a,
        b=comparison.b,
        cautions=list(comparison_cautions(comparison)),
        overview=overview_lines(comparison),
        matches=comparison.matches.to_dict("records"),
        overlap={(x["cluster_a"], x["cluster_b"]): x for x in overlap.to_dict("records")},
        has_overlap=overlap.shared.any(),
        changes=change_lines(comparison),
        settings=changed_settings(comparison),
        moved=moved.head(_MOST_ROWS).to_dict("records"),
        moved_count=len(moved),
        terms=changed.head(_MOST_ROWS).to_dict("records"),
        term_count=len(changed),
    )
    (folder / "report.html").write_text(page, encoding="utf-8")
