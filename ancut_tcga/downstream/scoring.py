"""A saved result's clusters in other patients: the stages, in order."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..analysis import prepare_cohort
from ..cohort.other_patients import FollowUp, read_follow_up, read_nuisance, under_saved_names
from ..cohort.prepared import Prepared
from ..cohort.reasons import Code
from ..cohort.survival import MIN_EVENTS
from ..describe.preservation import preservation, preservation_verdict
from ..describe.projection import Projection, project
from ..describe.same_patients import BY_EXPRESSION, Patients, find_same_patients
from ..describe.tables import score_table
from ..formats.frames import is_anndata
from ..numeric.columns import residuals
from ..numeric.multiple_testing import benjamini_hochberg
from ..numeric.resampling import MIN_SAMPLES
from ..record.derived import Origin
from ..record.reading import count_cohort, describe_reading
from ..record.record import Record
from ..record.scoring import VALIDATION_COLUMNS, ScoreManifest, ScoreRecord, Tested
from ..report.score_findings import scoring_cautions
from ..report.words import counted
from ..screen.hazard import hazard_ratios
from ..sources.inputs import cohort_name
from ..sources.other_patients import OtherInputs, fetch_other_inputs
from ..sources.sites import Sites
from ..store.stages import Runner, Stages, run_directly
from ..study.sample_ids import identify

_NO_SURVIVAL = pd.DataFrame(columns=["time", "event", "entry"], dtype=float)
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
    scored = _score(result, {"expression": expression, **settings}, sites, Stages(sites.cache))
    scores, samples = scored.table.set_index("sample"), scored.prepared.cohort.samples
    for text in scoring_cautions(scores, scored.not_regressed_out):
        log.warning(text)
    for reason, count in (
        samples.reason[~samples.used & (samples.code != Code.NO_EXPRESSION)].value_counts().items()
    ):
        log.warning("No score for %s: %s.", counted(count, "sample"), reason)
    labels = expression.obs_names if is_anndata(expression) else getattr(expression, "index", None)
    if not isinstance(labels, pd.Index):
        return scores
    rows = scored.prepared.cohort.used.index.get_indexer([identify(str(x)).key for x in labels])
    if sorted(rows[rows >= 0]) != list(range(len(scores))):  # as with two vials of one sample
        return scores
    return scores.iloc[rows[rows >= 0]].set_axis(labels[rows >= 0])


def validation_of(
    result: Record, given: Mapping[str, Any], offline: bool, runner: Runner = run_directly
) -> ScoreRecord:
    """`given` holds the settings that name the other cohort, and say how to read it."""
    sites = Sites.from_environment(offline)
    run = Stages(sites.cache, runner=runner)
    return _validate(result, _score(result, given, sites, run), run)


def _score(result: Record, given: Mapping[str, Any], sites: Sites, run: Stages) -> Scored:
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


def _validate(result: Record, scored: Scored, run: Stages) -> ScoreRecord:
    """Test the clusters in the patients who had no part in making them."""
    prepared, settings, expression = scored.prepared, scored.inputs.settings, scored.expression
    patient_of = result.tables["samples"].set_index("sample").patient
    overlap = run.always(
        "Look for the result's patients",
        find_same_patients,
        new=Patients(expression, prepared.cohort.used.patient),
        original=Patients(result.expression, patient_of[result.expression.index]),
    )
    is_new = ~expression.index.isin(overlap.table.index)
    independent = is_new.sum() >= MIN_SAMPLES
    measured = expression[is_new] if independent else expression
    held = run.always("Measure preservation", _preservation, result=result, expression=measured)

    follow_up = read_follow_up(prepared.clinical, prepared.cohort.used, settings)
    survival = _NO_SURVIVAL if follow_up.survival is None else follow_up.survival
    survival = survival.drop(overlap.table.index, errors="ignore")
    scores = scored.projection.scores[expression.index.get_indexer(survival.index)]
    hazards = run.always("Fit the Cox models", _hazards, scores=scores, survival=survival)

    summary = result.tables["cluster_summary"]
    validation = pd.concat([summary[["cluster", "name", "size"]], held, hazards], axis=1)
    validation = validation.assign(fidelity=scored.projection.fidelity, expected=summary.hazard)
    tested = Tested(
        in_result=len(overlap.table),
        renamed=(overlap.table.found_by == BY_EXPRESSION).sum(),
        namesakes=overlap.namesakes,
        by_id_alone=overlap.by_id_alone,
        preservation=len(measured),
        preservation_is_independent=bool(independent),
        survival=len(survival),
        events=survival.event.sum(),
        no_survival=follow_up.lacking,
    )
    samples = prepared.cohort.samples.join(overlap.table, on="sample").join(survival, on="sample")
    return ScoreRecord(
        _manifest(result, scored, follow_up, tested),
        scored.table,
        validation[VALIDATION_COLUMNS],
        samples.fillna({"same_as": "", "found_by": ""}),
    )


def _preservation(result: Record, expression: pd.DataFrame) -> pd.DataFrame:
    """A row per cluster, with the same genes' mean correlation in the result beside it."""
    clusters = result.clusters[["cluster", "gene"]].assign(cohort="")
    shared = result.expression.columns.intersection(expression.columns)
    here, there = (
        preservation(values, clusters, result.settings.seed).sort_values(
            "cluster", ignore_index=True
        )
        for values in (expression, result.expression[shared])
    )
    table = here.assign(original_r=there.mean_r, verdict=here.z.map(preservation_verdict))
    return table.drop(columns=["cohort", "cluster"])


def _hazards(scores: np.ndarray, survival: pd.DataFrame) -> pd.DataFrame:
    events = int(survival.event.sum())
    fits = hazard_ratios(scores if events >= MIN_EVENTS else np.full_like(scores, np.nan), survival)
    ratios = np.exp(fits[["coef", "low", "high"]]).rename(columns={"coef": "hazard_ratio"})
    fdr = benjamini_hochberg(fits.p.to_numpy())
    return ratios.assign(p=fits.p, fdr=fdr, patients=len(survival), events=events)


def _manifest(result: Record, scored: Scored, follow_up: FollowUp, tested: Tested) -> ScoreManifest:
    inputs, prepared = scored.inputs, scored.prepared
    reading, counts = describe_reading(prepared), count_cohort(prepared)
    if follow_up.account and follow_up.survival is not None:
        reading.survival, reading.endpoint = follow_up.account, follow_up.account.endpoint
        counts.events = int(follow_up.survival.event.sum())
    adjusted = [name for name in inputs.regress_out if name not in scored.not_regressed_out]
    return ScoreManifest(
        result=Origin.of(result.manifest),
        cohort=cohort_name(inputs.settings),
        simulated=result.manifest.simulated or "simulated" in prepared.study.title.lower(),
        settings=inputs.settings.model_copy(update={"regress_out": adjusted, "go_folder": ""}),
        inputs=[source.provenance() for source in inputs.used()],
        reading=reading,
        counts=counts,
        not_regressed_out=scored.not_regressed_out,
        tested=tested,
    )
