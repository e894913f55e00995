"""A record, put together from what the stages found."""

import platform
from dataclasses import dataclass
from datetime import UTC, datetime

import pandas as pd

from ..cluster.clustering import Clustering
from ..cluster.own_copy_number import NO_COLUMN
from ..cohort.prepared import Prepared
from ..cohort.regulators import Matrices
from ..describe.tables import level_table
from ..limits import LANDMARKS
from ..numeric.labels import among
from ..numeric.multiple_testing import FDR_LEVEL
from ..screen.ranking import Selection
from ..screen.validation import Validation
from ..settings import Settings
from ..sources.inputs import RunInputs, cohort_name, run_key
from ..store.fingerprint import code_version, package_versions
from ..store.stages import Stages
from .manifest import Counts, Manifest, Model, StudyIdentity
from .reading import count_cohort, describe_reading
from .record import Record
from .tables import SCHEMAS, conformed


@dataclass(frozen=True)
class Findings:
    prepared: Prepared
    selection: Selection
    matrices: Matrices
    clustering: Clustering
    validation: Validation | None
    description: dict[str, pd.DataFrame]  # tables, by file name


def assemble_record(
    found: Findings, settings: Settings, sources: RunInputs, go_release: str, run: Stages
) -> Record:
    study, tables = found.prepared.study, _tables(found)
    manifest = Manifest(
        cohort=cohort_name(settings),
        study=StudyIdentity.model_validate(study, from_attributes=True),
        simulated="simulated" in study.title.lower(),
        created=datetime.now(UTC).isoformat(timespec="milliseconds"),
        key=run_key(settings, sources),
        settings=settings,
        seed=settings.seed,
        inputs=[source.provenance() for source in sources.all()],
        go_release=go_release,
        packages={"python": platform.python_version(), **package_versions()},
        code_version=code_version(),
        reading=describe_reading(found.prepared),
        pairing=found.prepared.pairing,
        counts=_counts(found),
        model=_model(found, settings),
        timings=run.timings,
        reused=run.reused,
        tables=list(tables),
    )
    expression, fit = found.matrices.expression, found.clustering.fit
    if found.clustering.by_landmarks:
        expression = expression.astype("float32")  # as it was clustered, and half the size
    regulated = expression
    if fit and fit.regulated is not None:
        regulated = pd.DataFrame(fit.regulated, *expression.axes)
    return Record(manifest, tables, expression, regulated)


def _tables(found: Findings) -> dict[str, pd.DataFrame]:
    genes, prescreen = found.selection.genes, found.selection.prescreen
    tables = found.description | {
        "prescreen": prescreen.assign(clustered=among(prescreen.index, genes)).reset_index(),
        "samples": found.prepared.cohort.samples,
    }
    if choice := found.clustering.choice:
        tables["coherence" if found.clustering.by_landmarks else "gap"] = choice.curve
        tables["levels"] = level_table(genes, choice.levels)
    if found.validation:
        tables["risk_groups"] = found.validation.groups
    return conformed({name: tables[name] for name in SCHEMAS if name in tables})


def _counts(found: Findings) -> Counts:
    prescreen, features = found.selection.prescreen, found.matrices.features
    by_survival = found.prepared.cohort.survival is not None
    return Counts(
        **dict(count_cohort(found.prepared)),
        genes_without_estimate=int(prescreen.p.isna().sum()) if by_survival else None,
        genes_passing_fdr=int((prescreen.fdr < FDR_LEVEL).sum()) if by_survival else None,
        genes_screened=int(prescreen.selected.sum()),
        genes_clustered=len(found.selection.genes),
        regulator_features=features.assay.value_counts(sort=False).to_dict(),
        own_gene_regulators=[
            str(assay)
            for assay, names in features.groupby("assay").feature
            if among(names, found.selection.genes).all()
        ],
        regulator_values_imputed=found.matrices.imputed,
    )


def _model(found: Findings, settings: Settings) -> Model:
    clustering, cohort, screen = found.clustering, found.prepared.cohort, found.selection.screen
    choice, fit = clustering.choice, clustering.fit
    by_survival = cohort.survival is not None
    return Model(
        k=clustering.k,
        close_k=choice.close if choice else [],
        gap_ceiling=choice.ceiling if choice else None,
        gap_still_rising=choice is not None and choice.k == max(choice.levels) > 1,
        landmarks=min(len(clustering.labels), LANDMARKS) if clustering.by_landmarks else None,
        halves=clustering.stability.halves if clustering.stability else 0,
        objective=clustering.partition.objective,
        screen_direction=("checks" if settings.preset == "paper" else "removed")
        if by_survival
        else "ignored",
        variance_of_logs=screen.took_logs if screen and not by_survival else None,
        assisted=clustering.assisted,
        own_copy_number_first=settings.preset != "paper"
        and bool((found.matrices.own != NO_COLUMN).any()),
        association_p=fit.association_p if fit else None,
        alpha=fit.alpha if fit else None,
        penalty=fit.penalty if fit else None,
        mean_r2=float(found.description["clusters"].r2.mean()) if fit else None,
        regulated_weight=fit.weight if fit else 0.0,
        survival_columns=cohort.survival_columns,
        survival_p=found.validation.p if found.validation else None,
    )
