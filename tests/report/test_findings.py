from dataclasses import replace

import numpy as np
import pytest

from ancut_tcga.report.findings import summary_lines


@pytest.mark.parametrize(("share", "is_said"), [(0.9, True), (0.3, False), (np.nan, False)])
def test_the_summary_says_when_amplitude_predicts_most_of_what_the_regulators_do(
    demo_result, share, is_said
):
    record = demo_result.record
    genes = record.clusters.assign(r2_amplitude=share * record.manifest.model.mean_r2)
    lines = summary_lines(replace(record, tables=record.tables | {"clusters": genes}))
    (line,) = (line for line in lines if line.startswith("The regulators"))
    assert ("tumour purity" in line) == is_said
