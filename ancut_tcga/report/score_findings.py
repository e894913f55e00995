"""What scoring another cohort found, and how far to trust it, in plain sentences."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..cohort.survival import FEW_EVENTS, MIN_EVENTS
from ..describe.preservation import PRESERVED, UNTESTED, WEAK
from ..numeric.multiple_testing import FDR_LEVEL
from ..record.scoring import ScoreRecord
from .account import Account
from .cautions import unreachable
from .reading import outcome_words
from .words import counted, listed

_FEW_PATIENTS = 30
_CLUSTERS_LISTED = 15


def score_account(record: ScoreRecord) -> Account:
    m = record.manifest
    return Account(m.reading, None, m.counts, record.samples, m.settings)


def score_cautions(record: ScoreRecord) -> list[str]:
    m, found = record.manifest, []
    if m.simulated:
        found.append("These data are simulated. They say nothing about any cancer.")
    found += _about_patients(record)
    found += scoring_cautions(record.scores, m.not_regressed_out)
    if m.settings.transform == "none":
        found.append(
            "The result used expression as it was given, without ranks, and so does this. The "
            "scores are comparable only if this cohort is on the same scale, such as logs."
        )
    if m.tested.on_a_panel:
        found.append(
            "Most of the measured genes are clustered ones, so random sets of them correlate too, "
            "and z is too low. Give every gene that was measured, or judge each mean correlation "
            "by the one in the result."
        )
    found += _about_survival(record)
    return [*found, *score_account(record).cautions(), *unreachable(m.inputs)]


def scoring_cautions(scores: pd.DataFrame, not_regressed_out: list[str]) -> Iterator[str]:
    """Those that concern the scores themselves."""
    if len(thin := scores.columns[scores.isna().all()].str.removeprefix("cluster_")):
        yield (
            f"No score is given for cluster{'s' * (len(thin) > 1)} {listed(thin)}: too few genes "
            "were measured to stand for the rest."
        )
    if not_regressed_out:
        yield (
            f"The result had {listed(not_regressed_out)} regressed out, which no clinical table "
            "gives for these patients. Their scores are not adjusted for it."
        )


def _about_patients(record: ScoreRecord) -> Iterator[str]:
    tested, scored = record.manifest.tested, len(record.scores)
    if tested.in_result:
        renamed = f", {tested.renamed:,} of them under another ID" if tested.renamed else ""
        yield (
            f"{tested.in_result:,} of the {scored:,} patients were in the original result{renamed}."
            " They are scored, but left out of the test of survival"
            + (" and that of preservation." if tested.preservation_is_independent else ".")
        )
    if not tested.preservation_is_independent:
        yield (
            "Too few patients are new, so preservation was measured in all of them. That flatters "
            "the clusters, and is no validation."
        )
    if tested.by_id_alone and tested.in_result < scored:
        yield (
            "With so few genes, a patient of the original result may go unnoticed under another "
            "ID. Make sure that these are other people."
        )
    if tested.namesakes:
        yield (
            f"{counted(tested.namesakes, 'ID')} of this cohort can also be found in the result, "
            "but the expression is unrelated. These were taken for other people."
        )
    if tested.preservation < _FEW_PATIENTS:
        yield f"With only {tested.preservation} patients, the correlations are rough."


def _about_survival(record: ScoreRecord) -> Iterator[str]:
    m, tested = record.manifest, record.manifest.tested
    if not (survival := m.reading.survival):
        if tested.no_survival:
            yield f"There are no hazard ratios. {tested.no_survival}"
        return
    if tested.events < MIN_EVENTS:
        yield (
            f"There are no hazard ratios: they need {MIN_EVENTS} events in new patients, and "
            f"there are {tested.events}."
        )
        return
    if tested.events < FEW_EVENTS:
        yield f"With only {tested.events} events, a real effect on survival may well be missed."
    if lacking := len(record.scores) - tested.in_result - tested.survival:
        yield f"The test of survival leaves out {counted(lacking, 'patient')} without usable times."
    if m.counts.samples_metastatic > m.counts.samples_used / 10 and not survival.entry:
        yield (
            f"{m.counts.samples_metastatic} samples are metastases. If {survival.time} counts from "
            "diagnosis, name the time of sampling with --entry-column, or the test has "
            "immortal-time bias."
        )


def score_findings(record: ScoreRecord) -> list[str]:
    m, table = record.manifest, record.validation
    lines = [
        f"{table.genes.sum():,} of the {table['size'].sum():,} clustered genes of "
        f"{m.result.cohort} were measured in {len(record.scores):,} patients of {m.cohort}."
    ]
    if tested := (table.verdict != UNTESTED).sum():
        strong, weak = ((table.verdict == verdict).sum() for verdict in (PRESERVED, WEAK))
        more = f", and {weak} more weakly" if weak else ""
        lines.append(f"Clusters whose genes still move together: {strong} of {tested}{more}.")
    if fitted := table.p.notna().sum():
        lines.append(
            f"Clusters linked to {outcome_words(m.reading, m.settings)} at FDR < {FDR_LEVEL}: "
            f"{(table.fdr < FDR_LEVEL).sum()} of {fitted}, in {m.tested.survival:,} new patients "
            f"with {m.tested.events:,} events."
        )
    elif not m.reading.survival:
        lines.append("No survival was read, so there is no test of prognosis.")
    return lines


def score_lines(record: ScoreRecord) -> list[str]:
    """What `score` prints."""
    table = record.validation
    lines = [f"Note: {text}" for text in score_cautions(record)] + score_findings(record)
    if len(table) > _CLUSTERS_LISTED:
        lines.append(f"The {_CLUSTERS_LISTED} that stand out most, from validation.tsv:")
        table = table.sort_values(["p", "z"], ascending=[True, False]).head(_CLUSTERS_LISTED)
    lines += [f"  {_cluster_line(row)}" for row in table.to_dict("records")]
    account = score_account(record).lines()
    return [*lines, "How the inputs were read:", *(f"  {line}" for line in account)]


def _cluster_line(row: dict[str, Any]) -> str:
    line = f"Cluster {row['cluster']}: {row['name']} ({row['genes']:,} of {row['size']:,} genes)"
    if row["verdict"] != UNTESTED:
        line += f"; {row['verdict']} (r {row['mean_r']:z.2f}, random genes {row['random_r']:z.2f})"
    if not np.isnan(row["p"]):
        line += f"; hazard ratio {hazard_words(row)}, p = {row['p']:.2g}, FDR {row['fdr']:.2g}"
    return line


def hazard_words(row: dict[str, Any]) -> str:
    return f"{row['hazard_ratio']:.2f} ({row['low']:.2f} to {row['high']:.2f})"
