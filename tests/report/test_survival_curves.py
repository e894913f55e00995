import numpy as np
import pandas as pd

from ancut_tcga.report.style import panel
from ancut_tcga.report.survival_curves import Group, draw_curves, kaplan_meier, margin_below

# The last two enter late, one of them at the very time of the first event.
SURVIVAL = pd.DataFrame(
    {"time": [2, 3, 6, 8, 10], "event": [1, 0, 1, 1, 0], "entry": [0, 0, 0, 2, 5]}, dtype=float
)


def test_a_patient_counts_only_after_their_entry():
    times, shares = kaplan_meier(SURVIVAL)
    assert times.tolist() == [0, 2, 6, 8, 10]
    np.testing.assert_allclose(shares, [1, 2 / 3, 4 / 9, 2 / 9, 2 / 9])


def test_the_figure_has_censor_marks_numbers_at_risk_and_plain_labels():
    figure, axes = panel(2, left=0.95, bottom=margin_below(2))
    groups = [Group("high", SURVIVAL), Group("low", SURVIVAL.assign(event=0))]
    draw_curves(axes, groups, "months", "OS")
    np.testing.assert_allclose(axes.lines[1].get_xydata(), [[3, 2 / 3], [10, 2 / 9]])
    assert axes.get_xticks().tolist() == [0, 2, 4, 6, 8, 10]
    assert [text.get_text() for text in axes.texts[:8]] == ["Number at risk", "high", *"332321"]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Time in months", "Share alive")
    figure.draw_without_rendering()
    assert all(text.get_window_extent().min.min() >= 0 for text in axes.texts)
