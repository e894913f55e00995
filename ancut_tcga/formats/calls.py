"""Matrices that say only whether each sample carries something."""

from dataclasses import replace

import numpy as np

from ..study.study import Assay, names_mutations


def with_calls_recognized(assay: Assay, name: str) -> Assay:
    """Of the kind 0/1 if it has no other value, or if it counts the mutations in each gene."""
    values = assay.values.to_numpy()
    if names_mutations(name) and not assay.account.own_names:
        is_call = (values >= 0) & (values % 1 == 0)
    else:
        is_call = (values == 0) | (values == 1)
    if not (is_call | np.isnan(values)).all():
        return assay
    account = assay.account.model_copy(update={"kind": "0/1"})
    return replace(assay, values=assay.values.clip(upper=1), account=account)
