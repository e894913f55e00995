"""Frames and AnnData are read as files are."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from tiny import CLINICAL, CNA, ENTREZ, EXPRESSION, IDS, NAMES, SYMBOLS, assert_true_survival, saved

from ancut_tcga import InputError, Result, analyze
from ancut_tcga.cohort.preparation import prepare_cohort
from ancut_tcga.formats.gene_list import read_gene_list
from ancut_tcga.sources.in_memory import InMemory
from ancut_tcga.sources.inputs import fetch_sources
from ancut_tcga.sources.sites import Sites
from ancut_tcga.store.stages import Stages
from support import LOCAL_GO, QUICK, own_files, small_archive, small_cohort, tables_in

FRAMES = {"expression": EXPRESSION.T, "regulators": {"cna": CNA.T}, "clinical": CLINICAL}


def read(cohort="", **changes):
    objects, sites = InMemory(), Sites.from_environment()
    settings = objects.settings(cohort, LOCAL_GO | {"expression_scale": "normalized"} | changes)
    sources = fetch_sources(settings, sites, objects)
    return prepare_cohort(settings, sources, Stages(sites.cache)).cohort, sources


def annotated(frame, obs=None, form=np.asarray):
    anndata = pytest.importorskip("anndata")
    obs = pd.DataFrame(index=frame.index) if obs is None else obs
    return anndata.AnnData(form(frame.to_numpy()), obs, pd.DataFrame(index=frame.columns))


@pytest.mark.slow
def test_frames_anndata_and_files_give_identical_tables(tmp_path):
    base = small_cohort()
    expression, cna = (table.droplevel(1).T for table in (base.expression, base.cna))
    brief = QUICK | {"subsamples": 0, "permutations": 0}
    files = analyze(**own_files(tmp_path), **brief).save("files")
    as_anndata = annotated(expression, form=sparse.csr_matrix), annotated(cna)
    for name, (rna, copies) in {"frames": (expression, cna), "anndata": as_anndata}.items():
        given = {"expression": rna, "regulators": {"cna": copies}, "clinical": base.patients}
        folder = analyze(**given, **LOCAL_GO, **brief).save(name)
        assert tables_in(folder) == tables_in(files)
    with pytest.raises(InputError, match="was an object in Python"):
        analyze(Result.load(folder).settings)


FORMS = {
    "IDs in the index": {"clinical": CLINICAL.set_index("patient")},
    "categories and booleans": {
        "clinical": CLINICAL.astype({"patient": "category", "event": bool, "days": "Int64"})
    },
    "a list of tables": {"clinical": [CLINICAL[:9], CLINICAL[9:]]},
    "IDs in a column": {"expression": EXPRESSION.T.reset_index()},
    "genes in rows": {"expression": EXPRESSION},
    "Entrez IDs as integers": {"expression": EXPRESSION.set_axis(map(int, ENTREZ)).T},
    "two levels of genes": {"expression": EXPRESSION.set_axis([ENTREZ, SYMBOLS]).T},
    "objects": {"expression": EXPRESSION.T.astype(object)},
    "nullable floats": {"expression": EXPRESSION.T.astype("Float64")},
    "sparse": {"expression": EXPRESSION.T.astype(pd.SparseDtype(float, 0))},
    "a path among the regulators": {"regulators": {"cna": Path("cna.tsv")}},
    "no regulator": {"regulators": {}},
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    saved()
    found, _ = read(**FRAMES | FORMS[form])
    np.testing.assert_array_equal(found.expression.loc[IDS, SYMBOLS], EXPRESSION.T)
    assert_true_survival(found)


@pytest.mark.parametrize("form", [list, set, pd.Index, np.array])
def test_gene_list(form):
    _, sources = read(**FRAMES, gene_list=form([SYMBOLS[0].lower(), ENTREZ[1], "NOVEL"]))
    assert read_gene_list(sources.gene_list, NAMES) == [*SYMBOLS[:2], "NOVEL"]


def test_no_digit_is_lost():
    found, _ = read(**FRAMES | {"expression": np.exp(EXPRESSION.T)})
    np.testing.assert_array_equal(found.expression, np.exp(EXPRESSION.T))


def test_obs_is_the_clinical_table():
    data = annotated(EXPRESSION.T, CLINICAL.set_index("patient"))
    assert_true_survival(read(expression=data, regulators={"cna": CNA.T})[0])
    assert_true_survival(read(**FRAMES | {"clinical": data})[0])


def test_frames_join_a_cohort():
    Path("study.tar.gz").write_bytes(small_archive())
    purity = pd.DataFrame({"purity": np.linspace(0, 1, 120)}, small_cohort().samples.SAMPLE_ID)
    protein = small_cohort().cna.droplevel(1).T ** 2
    regulators = {"cna": "", "protein": protein}
    found, _ = read("study.tar.gz", regulators=regulators, clinical=purity, regress_out="purity")
    assert found.kinds == {"cna": "copy number", "protein": "other"}
    np.testing.assert_array_equal(found.to_remove[:, 0], purity.purity[3:115])


def test_digests_follow_the_content():
    def digests(**changes):
        return [source.provenance().sha256 for source in read(**FRAMES | changes)[1].all()[:3]]

    changed = EXPRESSION.T.copy()
    changed.iloc[3, 3] += 1e-12
    assert digests() == digests(expression=EXPRESSION.T.copy())
    assert np.equal(digests(), digests(expression=changed)).tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"expression": EXPRESSION.to_numpy()}, "cannot be this ndarray"),
        ({"expression": EXPRESSION.T.replace(EXPRESSION.iloc[0, 0], np.inf)}, "is infinite"),
        ({"expression": EXPRESSION.T[:0]}, "has no rows"),
        ({"expression": pd.DataFrame(EXPRESSION.to_numpy())}, "0% of the genes"),
        ({"regulators": CNA.T}, "a dict such as"),
        ({"regulators": [CNA.T]}, "a dict such as"),
        ({"regulators": {"cna": CNA.T.add_prefix("x", axis=0)}}, "share no samples"),
        ({"clinical": CLINICAL.days}, "cannot be this Series"),
        ({"clinical": CLINICAL.to_dict()}, "cannot be this dict"),
        ({"gene_list": EXPRESSION}, "list of gene names"),
        ({"gene_list": []}, "is empty"),
        ({"covariates": CLINICAL}, "takes no table"),
        ({"cohort": EXPRESSION}, "expression="),
    ],
)
def test_short_errors(changes, message):
    with pytest.raises(InputError, match=message) as error:
        analyze(**FRAMES | changes, **LOCAL_GO)
    assert len(str(error.value)) < 300
