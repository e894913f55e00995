import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import anndata
import numpy as np
import openpyxl
import pandas as pd
import pytest

from ancut_tcga import InputError, Result
from ancut_tcga.report import workbook
from support import FROZEN


def test_workbook_holds_every_table(result):
    sheets = pd.read_excel(result.export("xlsx", "all.xlsx"), sheet_name=None)
    assert list(sheets) == ["about", *result.tables]
    for name, table in result.tables.items():
        assert sheets[name].shape == table.shape
        numbers = table.select_dtypes("number")
        np.testing.assert_allclose(
            sheets[name][numbers.columns].astype(float), numbers.astype(float)
        )
    assert sheets["clusters"].core.tolist() == result.clusters.core.tolist()


def test_names_stay_text():
    names = ["SEPT2", "MARCH1", "=x", "#N/A", "007", "1E5", "TRUE", "@a", "bell\a"]
    workbook.write_workbook({"t": pd.DataFrame({"=gene": names, "z": np.inf})}, Path("t.xlsx"))
    genes, numbers = openpyxl.load_workbook("t.xlsx")["t"].columns
    assert [cell.value for cell in genes] == ["=gene", *names[:-1], "bell\ufffd"]
    assert {(cell.data_type, cell.number_format) for cell in genes} == {("s", "@")}
    assert numbers[1].value == "inf"


def test_nothing_is_lost_at_excels_limits(monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 2)
    table = pd.DataFrame({"genes": ["A, " * 15_000 + "Z", "B", "C"], "n": [1, 2, 3]})
    workbook.write_workbook({"t": table, "empty": table[:0]}, Path("t.xlsx"))
    sheets = pd.read_excel("t.xlsx", sheet_name=None, keep_default_na=False)
    whole = pd.concat([sheets["t"], sheets["t (2)"]])
    assert whole.genes.str.len().max() == 32_767
    assert (whole.genes + whole["genes (2)"]).tolist() == table.genes.tolist()
    assert sheets["empty"].columns.tolist() == ["genes", "n"]


def test_links_for_cytoscape_in_each_form(result):
    links = pd.read_csv(result.export("cytoscape", "links.txt"), sep="\t")
    r = result.expression.corr()
    assert links.r.tolist() == pytest.approx(
        [r[x.source][x.target] for x in links.itertuples()], 1e-5
    )
    assert {*links.source, *links.target} == set(result.clusters.gene)
    pd.testing.assert_frame_equal(pd.read_csv(result.export("cytoscape", "links.csv")), links)
    pairs = links[["source", "target"]].to_numpy().tolist()
    sif = result.export("cytoscape", "links.sif").read_text().splitlines()
    assert [line.split("\t")[::2] for line in sif] == pairs
    graph = ElementTree.parse(result.export("cytoscape", "links.graphml"))
    assert [[x.get("source"), x.get("target")] for x in graph.findall(".//{*}edge")] == pairs


def test_result_of_format_1_exports():
    old = Result.load(FROZEN / "format-1" / "result")
    np.testing.assert_array_equal(anndata.read_h5ad(old.export("h5ad", "a.h5ad")).X, old.expression)
    assert len(pd.read_excel(old.export("xlsx", "a.xlsx"), "clusters")) == 12


def test_replaces_a_file_only_if_asked_and_never_one_of_a_result(result, snapshot):
    shutil.copytree(FROZEN / "format-2" / "result", "result")
    Path("mine.tsv").write_text("mine")
    before = snapshot(".")
    for arguments, message in [
        (("cytoscape", "mine.tsv"), "already exists"),
        (("cytoscape", "result/clusters.tsv", True), "part of the result"),
        (("xlsx", "result", True), "is a folder"),
        (("pdf", "new.pdf"), "Choose from xlsx"),
    ]:
        with pytest.raises(InputError, match=message):
            result.export(*arguments)
    assert snapshot(".") == before
    assert result.export("cytoscape", "mine.tsv", overwrite=True).read_text().startswith("source")


def test_missing_extra_says_how_to_install_it_and_leaves_no_file(result, monkeypatch):
    monkeypatch.setitem(sys.modules, "anndata", None)
    with pytest.raises(InputError, match=r'clone.*pip install --editable "\.\[anndata\]"'):
        result.export("h5ad", "a.h5ad")
    assert not list(Path().iterdir())


def test_enrich_tests_more_sets_and_leaves_the_result_alone(result):
    tables = dict(result.tables)
    sets = {f"set {x}": result.genes(x, core=False)[:20] for x in (1, 2, 3)}
    best = result.enrich(sets).query("fdr < 1e-6")
    assert dict(zip(best.cluster, best["set"], strict=True)) == {x: f"set {x}" for x in (1, 2, 3)}
    assert result.tables.keys() == tables.keys()
