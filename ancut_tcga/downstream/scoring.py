"""A saved result's clusters, scored in other patients."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..cohort.other_patients import read_nuisance, under_saved_names
from ..cohort.preparation import prepare_cohort
from ..cohort.prepared import Prepared
from ..cohort.reasons import Code
from ..describe.projection import Projection, project
from ..describe.tables import score_table
from ..formats.frames import is_anndata
from ..numeric.columns import residuals
from ..numeric.threads import serial_blas
from ..record.record import Record
from ..report.score_findings import scoring_cautions
from ..report.words import counted
from ..sources.other_patients import OtherInputs, fetch_other_inputs
from ..sources.sites import Sites
from ..store.stages import Stages
from ..study.sample_ids import identify

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scored:
    inputs: OtherInputs
    prepared: Prepared
    expression: pd.DataFrame  # adjusted, and under the result's names
    not_regressed_out: list[str]
    projection: Projection

    @property
    def table(self) -> pd.DataFrame:
        return score_table(self.expression.index, self.projection.scores)


def scores_of(
    result: Record, expression: Any, settings: Mapping[str, Any], offline: bool
) -> pd.DataFrame:
    """Samples x clusters, under the labels and in the order of an `expression` in memory."""
    sites = Sites.from_environment(offline)
    given = {"expression": expression, **settings}
    scored = score_cohort(result, given, sites, Stages(sites.cache))
    scores, samples = scored.table.set_index("sample"), scored.prepared.cohort.samples
    for text in scoring_cautions(scores, scored.not_regressed_out):
        log.warning(text)
    left_out = samples[~samples.used & (samples.code != Code.NO_EXPRESSION)]
    for reason, count in left_out.reason.value_counts().items():
        log.warning("No score for %s: %s.", counted(count, "sample"), reason)
    return _under_own_labels(scores, scored.prepared.cohort.used.index, expression)


def _under_own_labels(scores: pd.DataFrame, keys: pd.Index, expression: Any) -> pd.DataFrame:
    """The cohort sorts its samples, and shortens their barcodes."""
    labels = expression.obs_names if is_anndata(expression) else getattr(expression, "index", None)
    if not isinstance(labels, pd.Index):
        return scores
    rows = keys.get_indexer([identify(str(x)).key for x in labels])
    if sorted(rows[rows >= 0]) != list(range(len(scores))):  # as with two vials of one sample
        return scores
    return scores.iloc[rows[rows >= 0]].set_axis(labels[rows >= 0])


@serial_blas()
def score_cohort(result: Record, given: Mapping[str, Any], sites: Sites, run: Stages) -> Scored:
    inputs = run.always(
        "Download the sources",
        fetch_other_inputs,
        given=given,
        saved=result.settings,
        saved_inputs=result.manifest.inputs,
        sites=sites,
    )
    prepared = prepare_cohort(inputs.settings, inputs.sources, run)
    expression = under_saved_names(
        prepared.expression.values, result.expression.columns, prepared.names
    )
    for column in inputs.regress_out if inputs.regress_out_is_named else []:
        prepared.clinical.require(column)
    design, absent = read_nuisance(prepared.clinical, prepared.cohort.used, inputs.regress_out)
    if design is not None:
        expression = pd.DataFrame(residuals(expression.to_numpy(), design), *expression.axes)
    saved = result.tables["scores"].set_index("sample")
    projection = run.always(
        "Score the clusters",
        project,
        expression=expression,
        original=result.expression,
        saved=saved.loc[result.expression.index].filter(like="cluster_").to_numpy(),
        clusters=result.clusters,
    )
    return Scored(inputs, prepared, expression, absent, projection)
