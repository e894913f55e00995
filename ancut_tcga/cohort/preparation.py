"""The stages before the screen, which a run shares with `check`, `score` and a batch."""

import numpy as np

from ..numeric.threads import serial_blas
from ..settings import Settings
from ..sources.inputs import RunInputs
from ..sources.study import read_gene_names, read_study
from ..store.stages import Stages
from ..study.gene_names import GeneNames
from ..study.study import Study
from .depth import level_depth
from .merge import Criteria, merge
from .pairing import check_pairing
from .prepared import Prepared
from .regulators import first_copy_number
from .transform import prepare_expression


def prepare_cohort(settings: Settings, sources: RunInputs, run: Stages) -> Prepared:
    names = run.always(
        "Read the gene names", read_gene_names, source=sources.gene_names, cache=run.cache
    )
    study = run.always(
        "Read the study",
        read_study,
        sources=sources,
        names=names,
        settings=settings,
        cache=run.cache,
    )
    return prepare_study(study, names, settings, run)


@serial_blas()
def prepare_study(study: Study, names: GeneNames, settings: Settings, run: Stages) -> Prepared:
    """Merge the assays by sample, remove the sequencing depth, transform and impute."""
    # A stage that always runs is quicker than storing its result.
    cohort = run.always("Merge by sample", merge, study=study, criteria=Criteria.of(settings))
    levelled = run.always(
        "Measure the depth",
        level_depth,
        observed=cohort.expression,
        scale=settings.expression_scale,
    )
    # Only imputation takes longer than storing the matrix would.
    run_transform = run if np.isnan(levelled.values.to_numpy()).any() else run.always
    expression = run_transform(
        "Transform and impute",
        prepare_expression,
        observed=levelled.values,
        transform=settings.transform,
    )
    notes, pairing = study.notes(), None
    if (copy_number := first_copy_number(cohort.regulators, notes.kinds)) is not None:
        pairing = run.always(
            "Check the pairing",
            check_pairing,
            expression=expression.values,
            copy_number=copy_number,
        )
    genes = study.expression.values.columns
    return Prepared(names, notes, cohort, levelled, expression, pairing, genes, study.clinical)
