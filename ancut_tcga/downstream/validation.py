"""A saved result's clusters, tested in other patients: the stages, in order."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..cohort.other_patients import FollowUp, read_follow_up
from ..cohort.survival import MIN_EVENTS
from ..describe.preservation import LOST, UNTESTED, preservation, preservation_verdict
from ..describe.same_patients import BY_EXPRESSION, Patients, find_same_patients
from ..numeric.multiple_testing import benjamini_hochberg
from ..numeric.resampling import MIN_SAMPLES
from ..numeric.threads import serial_blas
from ..record.derived import Origin
from ..record.reading import count_cohort, describe_reading
from ..record.record import Record
from ..record.scoring import VALIDATION_COLUMNS, ScoreManifest, ScoreRecord, Tested
from ..screen.hazard import hazard_ratios
from ..sources.inputs import cohort_name
from ..sources.sites import Sites
from ..store.stages import Runner, Stages, run_directly
from .scoring import Scored, score_cohort

_NO_SURVIVAL = pd.DataFrame(columns=["time", "event", "entry"], dtype=float)


def validation_of(
    result: Record, given: Mapping[str, Any], offline: bool, runner: Runner = run_directly
) -> ScoreRecord:
    """`given` holds the settings that name the other cohort, and say how to read it."""
    sites = Sites.from_environment(offline)
    run = Stages(sites.cache, runner=runner)
    return _validate(result, score_cohort(result, given, sites, run), run)


@serial_blas()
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
    on_a_panel = _is_panel(result, held.genes.sum(), expression.shape[1])
    # A few stray genes, or a comparison with other clusters' genes, cannot refute a cluster.
    unfair = on_a_panel & (held.verdict == LOST) & (held.mean_r >= held.original_r / 2)
    held.loc[unfair | np.isnan(scored.projection.scores[0]), "verdict"] = UNTESTED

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
        on_a_panel=on_a_panel,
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


def _is_panel(result: Record, clustered: int, measured: int) -> bool:
    """Whether the cohort has little but the clustered genes, where the result's had far more."""
    return bool(clustered > measured / 2 and measured < result.manifest.counts.genes_usable / 2)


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
        settings=inputs.settings.model_copy(update={"regress_out": adjusted}),
        inputs=[source.provenance() for source in inputs.used()],
        reading=reading,
        counts=counts,
        not_regressed_out=scored.not_regressed_out,
        tested=tested,
    )
