"""report.html of `score`, and its Kaplan-Meier figures."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..describe import preservation
from ..describe.projection import MIN_FIDELITY
from ..record.scoring import ScoreManifest, ScoreRecord
from .colours import colour
from .html import png_url, render
from .reading import outcome_words
from .score_findings import hazard_words, score_account, score_cautions, score_findings
from .style import panel, save, styled
from .survival_curves import Group, draw_curves, margin_below

_LOW = "#777777"


def write_score_report(record: ScoreRecord, folder: Path) -> None:
    m, table = record.manifest, record.validation
    fitted = table.dropna(subset="p")
    curves, survival = [], record.survival
    for row in fitted.to_dict("records"):
        stem = folder / "figures" / f"survival_{row['cluster']}"
        stem.parent.mkdir(exist_ok=True)
        with styled():
            save(_curves(survival, row, m), stem)
        curves.append(row | {"url": png_url(stem.with_suffix(".png"))})
    page = render(
        "score.html",
        manifest=m,
        cautions=score_cautions(record),
        findings=score_findings(record),
        clusters=table.join(_interval_places(fitted)).to_dict("records"),
        unscored=table.cluster[~(table.fidelity >= MIN_FIDELITY)].tolist(),
        curves=curves,
        outcome=outcome_words(m.reading, m.settings),
        repeated=record.samples[record.samples.same_as != ""].to_dict("records"),
        account=score_account(record).lines(),
        hazard_words=hazard_words,
        rules=preservation,
        min_fidelity=MIN_FIDELITY,
    )
    (folder / "report.html").write_text(page, encoding="utf-8")


def _interval_places(fitted: pd.DataFrame) -> pd.DataFrame:
    """In percent of a log scale that has 1 in its middle."""
    logs = np.log(fitted[["low", "hazard_ratio", "high"]])
    return (50 + 48 * logs / logs.abs().max(axis=None)).add_suffix("_at")


def _curves(survival: pd.DataFrame, row: dict[str, Any], manifest: ScoreManifest) -> Figure:
    score = survival[f"cluster_{row['cluster']}"]
    high = score > score.median()
    groups = [
        Group("High", survival[high], colour(row["cluster"])),
        Group("Low", survival[~high], _LOW, "--"),
    ]
    figure, axes = panel(2.4, left=0.95, bottom=margin_below(2), top=0.55, right=0.25)
    account = manifest.reading.survival
    draw_curves(axes, groups, account.unit if account else "", manifest.reading.endpoint)
    title = f"Score of cluster {row['cluster']}"
    figure.legend(loc="upper center", ncols=2, handlelength=2.2, title=title, borderpad=0)
    return figure
