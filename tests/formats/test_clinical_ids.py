"""Each clinical table is keyed by the IDs that the matrices have."""

import numpy as np
import pandas as pd
import pytest
from tiny import CLINICAL, CNA, DAYS, DIED, EXPRESSION, IDS, assert_true_survival, cohort, tsv

from ancut_tcga import InputError

OUTCOME = CLINICAL[["days", "event"]]
BARCODES = [f"TCGA-ZZ-A0{number:02}" for number in range(40)]


def with_ids(ids):
    return {"expression": EXPRESSION.set_axis(ids, axis=1), "cna": CNA.set_axis(ids, axis=1)}


HEADER, BODY = tsv(CLINICAL, index=False).split("\n", 1)
FORMS = {
    "an unknown heading, last": OUTCOME.assign(sample_id=DAYS + 1, wer=IDS),
    "on its side": tsv(CLINICAL.T, header=False),
    "a header after #": f"#{HEADER}\n{BODY}",
    "cBioPortal's comments": f"#Who\tWhen\tWhat\n#1\t1\t1\n{HEADER}\n{BODY}",
    "TCGA's three header rows": f"{HEADER}\nbarcode\tos\tdead\nCDE:1\tCDE:2\tCDE:3\n{BODY}",
    "a total": f"{HEADER}\n{BODY}Total\t9999\t20\n",
    "two files of one layout": [CLINICAL[:15], CLINICAL[15:]],
    "patients by way of their samples": [
        OUTCOME.assign(age=DAYS, who=BARCODES).replace("TCGA", "X", regex=True),
        pd.DataFrame({"rna": IDS, "patient": BARCODES}).replace("TCGA", "X", regex=True),
    ],
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    assert_true_survival(cohort(FORMS[form]))


def test_each_table_has_its_own_id_column():
    samples = [f"{patient}-01A" for patient in BARCODES]
    phenotype = pd.DataFrame({"patient_id": [x[-4:] for x in BARCODES], "age": DAYS, "s": samples})
    tables = [OUTCOME.assign(_PATIENT=BARCODES), phenotype[::-1]]
    found = cohort(tables, **with_ids(samples), covariates="age")
    assert_true_survival(found)
    assert found.covariates[:, 0].tolist() == DAYS.tolist()


@pytest.mark.parametrize("spell", [int, float, "X{:04}".format])
def test_padding_does_not_matter(spell):
    numbers = range(75, 115)
    matrices = with_ids([f"{x:03}" for x in numbers]) | {"cna": CNA.set_axis(numbers, axis=1)}
    found = cohort(OUTCOME.assign(sample=list(map(spell, numbers))), **matrices)
    assert_true_survival(found)
    assert found.expression.index[0] == "075"


def test_padding_matters_where_it_tells_samples_apart():
    ids = ["075", "75", *map(str, range(800, 838))]
    assert_true_survival(cohort(OUTCOME.assign(sample=ids)[::-1], **with_ids(ids)))


def test_row_numbers_and_ages_are_not_the_ids_of_numbered_samples():
    ids = list(range(10, 50))
    table = OUTCOME.assign(age=np.resize(range(30, 50), 40), nummer=ids)[::-1]
    assert_true_survival(cohort(tsv(table.set_axis(ids)), **with_ids(ids)))
    with pytest.raises(InputError, match="share no samples"):
        cohort(tsv(CLINICAL.set_axis(ids)), **with_ids(ids))


def test_two_columns_of_ids_need_the_flag():
    table = OUTCOME.assign(own=IDS, matched=np.roll(IDS, 1))
    with pytest.raises(InputError, match="--id-column"):
        cohort(table)
    assert_true_survival(cohort(table, id_column="own"))


def test_mistyped_id_column():
    with pytest.raises(InputError, match=r"no column 'patinet'.*Did you mean patient"):
        cohort(id_column="patinet")


def test_samples_without_a_patient_are_not_one_patient():
    found = cohort(pd.DataFrame({"sample": IDS, "patient": "NA", "days": DAYS, "event": DIED}))
    assert_true_survival(found)
