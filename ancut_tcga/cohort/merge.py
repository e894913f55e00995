"""One tumour sample per patient, with every assay, and the reason for each sample left out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..settings import Settings
from ..sources import tcga
from ..study.accounts import AttributeAccount, CarrierAccount, Kind, SurvivalAccount
from ..study.sample_ids import is_uuid
from ..study.sample_types import NORMAL
from ..study.study import Study
from .attributes import (
    colorectal_codes,
    describe_attributes,
    design_matrix,
    failed_filters,
    read_attributes,
)
from .carriers import count_carriers
from .losses import check_losses
from .reasons import Code, LeftOut
from .regulators import first_copy_number
from .roster import ABSENT, CONFLICTING, Roster, build_roster
from .survival import check_events, leave_out_unusable, read_survival
from .survival_columns import SurvivalChoice
from .tissue import keep_one_tumour_each

MAX_MISSING = 0.2


@dataclass(frozen=True)
class Criteria:
    sample_types: list[str]
    type_column: str
    where: list[str]
    colorectal: str  # COAD or READ, to split the study that holds both
    survival: SurvivalChoice | None
    covariates: list[str]
    regress_out: list[str]

    @classmethod
    def of(cls, s: Settings) -> "Criteria":
        code = tcga.code_of(s.cohort)
        return cls(
            sample_types=list(s.sample_types),
            type_column=s.type_column,
            where=s.where,
            colorectal=code if code in tcga.COLORECTAL else "",
            survival=SurvivalChoice.of(s) if s.needs_survival else None,
            covariates=s.covariates,
            regress_out=s.regress_out,
        )

    @property
    def need_clinical(self) -> bool:
        return bool(self.survival or self.where or self.regress_out)


@dataclass(frozen=True)
class MergeAccount:
    survival: SurvivalAccount | None
    attributes: list[AttributeAccount]
    type_columns: list[str]
    matched: dict[str, int]  # by regulator, its samples that have expression
    carriers: dict[str, CarrierAccount]  # by 0/1 assay


@dataclass(frozen=True)
class Cohort:
    expression: pd.DataFrame
    regulators: dict[str, pd.DataFrame]
    kinds: dict[str, Kind]  # by regulator
    survival: pd.DataFrame | None  # time, event, entry
    covariates: np.ndarray | None
    to_remove: np.ndarray | None
    samples: pd.DataFrame  # sample, patient, used, reason, type, code
    used: pd.DataFrame  # the roster's rows for the samples of `expression`, to look them up by
    counts: dict[str, dict[str, int]]
    account: MergeAccount

    @property
    def survival_columns(self) -> dict[str, str]:
        if not (found := self.account.survival):
            return {}
        time = " or ".join(filter(None, (found.time, found.censored_time)))
        return {"time": time, "event": found.event} | (
            {"entry": found.entry} if found.entry else {}
        )


def merge(study: Study, criteria: Criteria) -> Cohort:
    roster, clinical = build_roster(study, criteria.type_column), study.clinical
    samples, rows = roster.samples, roster.rows
    _check_overlap(study, roster, criteria)

    # A sample gets the first reason that applies. The user's own choices come first, so that they
    # are not counted as losses; and regulators late, so that each is charged what it alone costs.
    left_out = LeftOut(samples.index)
    _leave_out_unwanted(study, samples, criteria, left_out)
    left_out.add(Code.NO_EXPRESSION, "no expression data", rows.expression == ABSENT)
    for name in study.assays:
        reason = f"twice in the {name} data, with different values"
        left_out.add(Code.CONFLICTING, reason, rows[name] == CONFLICTING)
    survival = outcome = None
    if criteria.survival:
        survival, outcome = read_survival(clinical, samples, criteria.survival)
        leave_out_unusable(survival, left_out)
    covariates = read_attributes(clinical, samples, criteria.covariates)
    to_remove = read_attributes(clinical, samples, criteria.regress_out)
    for name, column in (*covariates.items(), *to_remove.items()):
        left_out.add(Code.NO_ATTRIBUTE, f"no value for {name}", column.isna())
    costs = {
        name: left_out.add(Code.NO_REGULATOR, f"no {name} data", rows[name] == ABSENT)
        for name in study.regulators
    }
    features = _well_measured_features(study, rows, left_out)
    if survival is not None and outcome:
        check_losses(left_out, survival, outcome)
    left_out.check_enough_remain()
    keep_one_tumour_each(samples, left_out)
    left_out.check_enough_remain()

    used = left_out.remaining
    merged = {
        name: pd.DataFrame(
            _selected(assay.values.to_numpy(), rows[name][used].to_numpy(), features[name]),
            samples["sample"][used].tolist(),
            assay.values.columns[features[name]],
            copy=False,
        )
        for name, assay in study.assays.items()
    }
    if survival is not None and outcome:
        survival = survival[used].set_axis(merged["expression"].index)
        check_events(survival, outcome)
    table = samples.assign(used=used, reason=left_out.reasons, code=left_out.codes)
    present = rows != ABSENT
    expression = merged.pop("expression")
    kinds = {name: assay.kind for name, assay in study.regulators.items()}
    copy_number = first_copy_number(merged, kinds)
    return Cohort(
        expression=expression,
        regulators=merged,
        kinds=kinds,
        survival=survival,
        covariates=design_matrix(covariates[used]),
        to_remove=design_matrix(to_remove[used]),
        samples=table.reset_index()[["sample", "patient", "used", "reason", "type", "code"]],
        used=samples[used],
        counts={
            "samples_left_out": left_out.counts(),
            "repeated_samples": roster.repeats,
            "patients_lost_to_regulator": costs,
            "sparse_features_dropped": {
                name: int((~kept).sum()) for name, kept in features.items()
            },
        },
        account=MergeAccount(
            survival=outcome,
            attributes=describe_attributes(clinical, covariates[used], "covariate")
            + describe_attributes(clinical, to_remove[used], "regress_out"),
            type_columns=roster.type_columns,
            matched={name: int((present[name] & present.expression).sum()) for name in merged},
            carriers={
                name: count_carriers(name, calls, copy_number)
                for name, calls in merged.items()
                if kinds[name] == "0/1"
            },
        ),
    )


def _selected(values: np.ndarray, rows: np.ndarray, kept_columns: np.ndarray) -> np.ndarray:
    return values.take(rows, axis=0) if kept_columns.all() else values[np.ix_(rows, kept_columns)]


def _leave_out_unwanted(
    study: Study, samples: pd.DataFrame, criteria: Criteria, left_out: LeftOut
) -> None:
    left_out.add(Code.NORMAL, "normal tissue or control", samples.type == NORMAL)
    if criteria.colorectal and study.identifier.startswith("coadread"):
        codes = colorectal_codes(study.clinical, samples, study.identifier)
        reason = f"not known to be {criteria.colorectal}"
        left_out.add(Code.OTHER_CANCER, reason, codes != criteria.colorectal)
    if criteria.sample_types:
        reason = f"not {' or '.join(criteria.sample_types)} (see --sample-types)"
        left_out.add(Code.OTHER_TYPE, reason, ~samples.type.isin(criteria.sample_types))
    if criteria.need_clinical:
        left_out.add(Code.NO_CLINICAL, "no clinical data", ~study.clinical.covers(samples))
    for reason, failing in failed_filters(study.clinical, samples, criteria.where).items():
        left_out.add(Code.FILTERED, reason, failing)


def _well_measured_features(
    study: Study, rows: pd.DataFrame, left_out: LeftOut
) -> dict[str, np.ndarray]:
    """Per assay, the features to keep. Samples that lack too many of those are left out."""
    candidates, features = rows[left_out.remaining], {}
    if candidates.empty:
        return {}
    for name, assay in study.assays.items():
        missing = np.isnan(assay.values.to_numpy())[candidates[name]]
        features[name] = missing.mean(axis=0) <= MAX_MISSING
        if not features[name].any():
            raise InputError(
                f"Every {name} feature is missing in over {MAX_MISSING:.0%} of samples."
            )
        sparse = pd.Series(missing[:, features[name]].mean(axis=1) > MAX_MISSING, candidates.index)
        reason = f"over {MAX_MISSING:.0%} of the {name} values are missing"
        left_out.add(Code.SPARSE, reason, sparse)
    return features


def _check_overlap(study: Study, roster: Roster, criteria: Criteria) -> None:
    present = roster.rows != ABSENT
    for name in study.assays:
        if not present[name].any():
            raise InputError(f"The {name} data are missing in every sample. Leave that input out.")

    def refuse(name: str, example: str, mend: str = "") -> InputError:
        return InputError(
            f"The expression and {name} data share no samples: one has IDs like "
            f"{study.expression.values.index[0]!r}, the other like {example!r}. "
            f"Make them match{mend}."
        )

    for name, assay in study.regulators.items():
        if not (present[name] & present.expression).any():
            example = assay.values.index[0]
            mend = ": GDC names aliquots by UUID, and its metadata give each one's barcode"
            raise refuse(name, example, mend if is_uuid(example) else "")
    clinical = study.clinical
    covered = clinical.covers(roster.samples) & present.expression
    if clinical.tables and (clinical.own or criteria.need_clinical) and not covered.any():
        mend = f" in {clinical.labels}, or name the column of IDs with --id-column"
        raise refuse("clinical", next(iter(clinical.tables[0].ids), ""), mend)
