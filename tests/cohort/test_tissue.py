from pathlib import Path

import pandas as pd
import pytest
from tiny import CLINICAL, CNA, EXPRESSION, IDS, account, cohort, tsv

from ancut_tcga import InputError
from ancut_tcga.sources import demo
from ancut_tcga.study.sample_types import type_from_text
from support import LOCAL_GO, merged

# The normal samples sort first.
TUMOURS, NORMALS = [f"{x}b" for x in IDS], [f"{x}a" for x in IDS]
PAIRED = pd.concat([CLINICAL.assign(sample=NORMALS), CLINICAL.assign(sample=TUMOURS)])
MATRICES = {
    name: pd.concat([(x + 1).set_axis(NORMALS, axis=1), x.set_axis(TUMOURS, axis=1)], axis=1)
    for name, x in (("expression", EXPRESSION), ("cna", CNA))
}


def typed(normal, tumour):
    return [normal] * 40 + [tumour] * 40


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("normal", ["NAT", "N", "Non tumor", "non-tumour", "Solid Tissue Normal", "TumorAdjacent"]),
        ("tumour", ["T", "Tumor", "Non-metastatic", "nonmetastatic", "Melanoma"]),
        ("tumour", ["Tumor, control arm", "Tumor (control)", "Melanoma, normal karyotype"]),
        ("normal", ["Control group", "Non-tumor control", "Cancer-free control group"]),
        ("normal", ["Normal, control arm", "Tumor, matched normal", "No tumor, control"]),
        ("primary", ["Primary, non-metastatic", "Primary Blood Derived Cancer", "TP"]),
        ("metastatic", ["Metastasis", "Additional Metastatic"]),
        ("recurrent", ["Recurrent Tumor", "Local recurrence"]),
        ("", ["Abnormal", "Normal-like", "Tumor free", "N0", "Native", "Metabolic", "Stroma"]),
    ],
)
def test_whole_words(kind, texts):
    assert {text: type_from_text(text) for text in texts} == dict.fromkeys(texts, kind)


@pytest.mark.parametrize(
    ("heading", "normal", "tumour"),
    [
        ("art", "NAT", "Tumor"),
        ("art", "N", "T"),
        ("art", "Non tumor", "HCC"),
        ("art", "Normal lung", "Lung adenocarcinoma"),
        ("tissue", "normal", "LUAD"),
        ("art", "Normal", "HCC"),
        ("art", "Adjacent", "early HCC"),
        ("art", "Adjacent", "Lesion"),
        ("art", "Non-tumor liver", "Tumor"),
        ("art", "healthy control", "breast cancer"),
        ("tissue", "Not tumor", "Tumor"),
        ("tissue", "Benign", "Tumor"),
        ("group", "Control", "Case"),
        ("group", "Benign", "Tumor"),
        ("sample_type", "Normal, control arm", "Tumor, control arm"),
        ("is_tumor", 0, 1),
        ("is_normal", "Yes", "No"),
    ],
)
def test_column_is_found_by_its_values(heading, normal, tumour):
    found = cohort(PAIRED.assign(**{heading: typed(normal, tumour)}), **MATRICES)
    assert found.expression.index.tolist() == TUMOURS
    assert found.samples.code.value_counts().to_dict() == {"": 40, "normal": 40}


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("smoker", ["Y", "N"]),
        ("histology", ["Seminoma", "Non-seminoma"]),
        ("histology", ["Pheochromocytoma", "Paraganglioma"]),
        ("histology", ["Adenocarcinoma", "Non-adenocarcinoma"]),
        ("LDH", ["Normal", "Elevated"]),
        ("PAM50", ["Normal", "LumA", "Basal", "Her2"]),
        ("bone_scan", ["Normal", "Metastasis"]),
        ("arm", ["Control", "Cancer vaccine"]),
        ("group", ["Control", "Cancer vaccine"]),
        ("group", ["Control", "Treated"]),
        ("relapse_study", ["Control", "Case"]),
        ("tumor_status", ["WITH TUMOR", "TUMOR FREE"]),
        ("cause_of_death", ["Cancer", "Non-cancer"]),
        ("spread", ["Metastatic", "Non-metastatic"]),
    ],
)
def test_other_columns_are_not_types(heading, values):
    found = cohort(CLINICAL.assign(**{heading: values * (40 // len(values))}))
    assert found.samples.used.all()
    assert set(found.samples.type) == {""}


def test_column_may_have_other_values_too():
    table = PAIRED.assign(art=[*typed("Normal", "Tumor")[:-1], "Organoid"])
    assert cohort(table, **MATRICES).expression.index.tolist() == TUMOURS


def test_unknown_types_are_never_settled_by_name():
    with pytest.raises(InputError, match=r"40 patients have several.*--type-column"):
        cohort(PAIRED, **MATRICES)
    codes = cohort(PAIRED[38:], **MATRICES).samples.set_index("sample").code
    assert codes[codes == "type_unknown"].index.tolist() == ["P38a", "P38b", "P39a", "P39b"]


def test_names_that_suggest_normals_need_a_clinical_table():
    names = {"a$": ".N", "b$": ""}
    ids = pd.Series(NORMALS + TUMOURS).replace(names, regex=True)
    matrices = {name: table.set_axis(ids, axis=1) for name, table in MATRICES.items()}
    with pytest.raises(InputError, match=r"such as P00 and P00\.N"):
        cohort([], **matrices, screen="variance")


def test_names_may_start_with_the_type():
    ids = [f"{kind}_{x}" for kind in ("Normal", "Tumor") for x in IDS]
    matrices = {name: table.set_axis(ids, axis=1) for name, table in MATRICES.items()}
    with pytest.raises(InputError, match="such as Normal_P00 and Tumor_P00"):
        cohort([], **matrices, screen="variance")


def test_samples_that_may_not_be_tumours_get_a_note():
    table = CLINICAL.assign(sample_type=["Tumor"] * 38 + ["Blood"] * 2)
    assert "2 samples of no known type in sample_type (P38 and P39)" in account(table)
    expression, cna = (x.rename(columns={"P00": "normal_skin"}) for x in (EXPRESSION, CNA))
    assert "1 sample named like normal tissue" in account([], expression, cna, screen="variance")
    assert "The tumours include" not in account()


def test_columns_that_disagree_need_the_flag():
    table = PAIRED.assign(new=typed("Normal", "Tumor"), old=typed("Tumor", "Normal"))
    with pytest.raises(InputError, match=r"disagree.*--type-column"):
        cohort(table, **MATRICES)
    assert cohort(table, **MATRICES, type_column="new").expression.index.tolist() == TUMOURS
    with pytest.raises(InputError, match="No value of days"):
        cohort(table, **MATRICES, type_column="days")


def test_own_types_override_the_studys():
    simulated = demo.simulate_cohort(30)
    Path("study.tar.gz").write_bytes(demo.packed(demo.study_files(simulated)))
    simulated.samples.assign(SAMPLE_TYPE="Recurrence").iloc[:, 1:].to_csv("own.csv", index=False)
    found = merged(cohort="study.tar.gz", clinical="own.csv", screen="variance", **LOCAL_GO)
    assert set(found.samples.type) == {"recurrent"}


def test_tumour_and_its_kind_may_be_in_two_columns():
    table = PAIRED.assign(tissue_type=typed("Normal", "Tumor"), how=["Primary", "Metastatic"] * 40)
    found = cohort(table, **MATRICES, sample_types=["primary"])
    assert found.expression.index.tolist() == TUMOURS[::2]


@pytest.mark.parametrize("place", ["GEO", "second header", "column"])
def test_matrix_may_tell_the_types_itself(place):
    table, types = MATRICES["expression"], typed("normal", "tumor")
    geo = "\t".join(["!Sample_characteristics_ch1", *(f"tissue: {x}" for x in types)])
    text = {
        "GEO": f"{geo}\n{tsv(table)}",
        "second header": tsv(table.set_axis([table.columns, types], axis=1)),
        "column": tsv(table.T.assign(group=types)),
    }[place]
    found = cohort([], expression=text, cna=MATRICES["cna"], screen="variance")
    assert found.expression.index.tolist() == TUMOURS
