"""One tumour sample per patient, with every assay, and the reason for each sample left out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..numeric.resampling import MIN_SAMPLES
from ..settings import Settings
from ..sources import tcga
from ..study.clinical import Clinical
from ..study.study import Study
from .attributes import colorectal_codes, design_matrix, failed_filters, read_attributes
from .roster import ABSENT, CONFLICTING, Roster, build_roster
from .survival import Outcome, check_events, read_survival, unusable

MAX_MISSING = 0.2
SECOND_TUMOUR = "another tumour of this patient is used"
_TYPE_ORDER = {"primary": 0, "": 1, "recurrent": 2, "metastatic": 3}


@dataclass(frozen=True)
class Criteria:
    sample_types: list[str]
    where: list[str]
    colorectal: str  # COAD or READ, to split the study that holds both
    outcome: Outcome | None
    covariates: list[str]
    regress_out: list[str]

    @classmethod
    def of(cls, s: Settings) -> "Criteria":
        code = tcga.code_of(s.cohort)
        outcome = Outcome(s.endpoint, s.time_column, s.event_column, s.entry_column, s.time_unit)
        return cls(
            sample_types=list(s.sample_types),
            where=s.where,
            colorectal=code if code in tcga.COLORECTAL else "",
            outcome=outcome if s.needs_survival else None,
            covariates=s.covariates,
            regress_out=s.regress_out,
        )


@dataclass(frozen=True)
class Cohort:
    expression: pd.DataFrame
    regulators: dict[str, pd.DataFrame]
    survival: pd.DataFrame | None  # time, event, entry
    survival_columns: dict[str, str]
    covariates: np.ndarray | None
    to_remove: np.ndarray | None
    samples: pd.DataFrame  # sample, patient, used, reason, type
    counts: dict[str, dict[str, int]]


def merge(study: Study, criteria: Criteria) -> Cohort:
    assays = {"expression": study.expression.values}
    assays |= {name: assay.values for name, assay in study.regulators.items()}
    roster, clinical = build_roster(assays, study.clinical), study.clinical
    samples = roster.samples
    _check_overlap(roster, assays, clinical if criteria.outcome else None)

    failures = _wrong_kind(study, samples, criteria)
    for name, rows in roster.rows.items():
        failures[f"no {name} data"] = rows == ABSENT
        failures[f"twice in the {name} data, with different values"] = rows == CONFLICTING
    failures |= failed_filters(clinical, samples, criteria.where)
    survival, survival_columns = None, dict[str, str]()
    if criteria.outcome:
        survival, survival_columns = read_survival(clinical, samples, criteria.outcome)
        _check_endpoint_has_values(survival, criteria.outcome)
        failures |= unusable(survival)
    covariates = read_attributes(clinical, samples, criteria.covariates)
    to_remove = read_attributes(clinical, samples, criteria.regress_out)
    for name, column in (*covariates.items(), *to_remove.items()):
        failures[f"no value for {name}"] = column.isna()

    costs = {
        name: _patients_lost(samples, failures, f"no {name} data") for name in study.regulators
    }
    candidates = _remaining(failures)
    features = {}
    for name, values in assays.items():
        features[name], sparse = _well_measured(name, values, roster.rows[name][candidates])
        reason = f"over {MAX_MISSING:.0%} of the {name} values are missing"
        failures[reason] = sparse.reindex(samples.index, fill_value=False)
    ranked = samples[_remaining(failures)].sort_values(
        "type", key=lambda types: types.map(_TYPE_ORDER), kind="stable"
    )
    second = ranked.index[ranked.patient_key.duplicated()]
    failures[SECOND_TUMOUR] = pd.Series(samples.index.isin(second), samples.index)

    used = _remaining(failures)
    reasons = pd.DataFrame(failures).idxmax(axis=1).where(~used, "")
    merged = {
        name: pd.DataFrame(
            values.to_numpy()[roster.rows[name][used]].compress(features[name], axis=1),
            samples["sample"][used].tolist(),
            values.columns[features[name]],
            copy=False,
        )
        for name, values in assays.items()
    }
    if survival is not None and criteria.outcome:
        survival = survival[used].set_axis(merged["expression"].index)
        check_events(survival, criteria.outcome.endpoint)
    table = samples.assign(used=used, reason=reasons).reset_index(drop=True)
    return Cohort(
        expression=merged.pop("expression"),
        regulators=merged,
        survival=survival,
        survival_columns=survival_columns,
        covariates=design_matrix(covariates[used]),
        to_remove=design_matrix(to_remove[used]),
        samples=table[["sample", "patient", "used", "reason", "type"]],
        counts={
            "samples_left_out": reasons[~used].value_counts().to_dict(),
            "repeated_samples": roster.repeats,
            "patients_lost_to_regulator": costs,
            "sparse_features_dropped": {
                name: int((~kept).sum()) for name, kept in features.items()
            },
        },
    )


def _wrong_kind(study: Study, samples: pd.DataFrame, criteria: Criteria) -> dict[str, pd.Series]:
    failures = {"normal tissue or control": samples.type == "normal"}
    if criteria.colorectal and study.identifier.startswith("coadread"):
        codes = colorectal_codes(study.clinical, samples, study.identifier)
        failures[f"not known to be {criteria.colorectal}"] = codes != criteria.colorectal
    if criteria.sample_types:
        reason = f"not {' or '.join(criteria.sample_types)} (see --sample-types)"
        failures[reason] = ~samples.type.isin(criteria.sample_types)
    return failures


def _remaining(failures: dict[str, pd.Series]) -> pd.Series:
    table = pd.DataFrame(failures)
    remaining = ~table.any(axis=1)
    if remaining.sum() < MIN_SAMPLES:
        reasons = table[~remaining].idxmax(axis=1).value_counts().head(3)
        causes = "; ".join(f"{reason}: {count}" for reason, count in reasons.items())
        raise InputError(
            f"Only {remaining.sum()} of {len(table)} samples can be used, and {MIN_SAMPLES} are "
            f"needed.\nLeft out: {causes or 'none'}."
        )
    return remaining


def _patients_lost(samples: pd.DataFrame, failures: dict[str, pd.Series], reason: str) -> int:
    table = pd.DataFrame(failures)
    without = samples.patient_key[~table.drop(columns=reason).any(axis=1)].nunique()
    return without - samples.patient_key[~table.any(axis=1)].nunique()


def _well_measured(
    name: str, values: pd.DataFrame, rows: pd.Series
) -> tuple[np.ndarray, pd.Series]:
    """The features to keep, and then the samples that lack too many of them."""
    missing = np.isnan(values.to_numpy())[rows]
    features = missing.mean(axis=0) <= MAX_MISSING
    if not features.any():
        raise InputError(f"Every {name} feature is missing in over {MAX_MISSING:.0%} of samples.")
    return features, pd.Series(missing[:, features].mean(axis=1) > MAX_MISSING, rows.index)


def _check_overlap(
    roster: Roster, assays: dict[str, pd.DataFrame], clinical: Clinical | None
) -> None:
    present = roster.rows != ABSENT
    examples = {name: values.index[0] for name, values in assays.items()}
    for name in assays:
        if not present[name].any():
            raise InputError(f"The {name} data are missing in every sample. Leave that input out.")
    if clinical and clinical.tables:
        present["clinical"] = clinical.covers(roster.samples)
        examples["clinical"] = next(iter(clinical.tables[0].ids), "")
    for name, column in present.items():
        if not (column & present.expression).any():
            raise InputError(
                f"The expression and {name} data share no samples: one has IDs like "
                f"{examples['expression']!r}, the other like {examples[name]!r}. Make them match."
            )


def _check_endpoint_has_values(survival: pd.DataFrame, outcome: Outcome) -> None:
    if (survival.time.isna() | survival.event.isna()).all():
        raise InputError(
            f"The {outcome.endpoint} endpoint is empty for the whole cohort. "
            "Try another --endpoint, or --screen variance."
        )
