import gzip
from fractions import Fraction
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control

from ancut_tcga import InputError, analyze
from ancut_tcga.formats.gmt import GeneSet
from ancut_tcga.gene_sets.collections import as_annotations, enrich_collections, enrich_later
from ancut_tcga.sources import demo
from support import QUICK

GENES = pd.Index([f"G{number:03}" for number in range(120)])
LABELS = np.arange(120) // 40


def collection(**sets):
    return as_annotations([GeneSet(name, "", frozenset(x)) for name, x in sets.items()])


def exact_tail(overlap, population, marked, drawn):
    ways = sum(
        comb(marked, x) * comb(population - marked, drawn - x) for x in range(overlap, drawn + 1)
    )
    return float(Fraction(ways, comb(population, drawn)))


def write_programmes(path):
    members = demo.planted_programmes().reset_index().groupby("programme").gene.agg("\t".join)
    Path(path).write_text("".join(f"{name}\tsimulated\t{x}\n" for name, x in members.items()))


def test_each_collection_has_its_own_background_and_fdr():
    rng, pool = np.random.default_rng(0), [*GENES, *(f"other{x}" for x in range(50))]
    sets = {
        "wide": {f"w{at}": {*GENES[:15], *rng.choice(pool, 30)} for at in range(6)},
        "narrow": {"a": GENES[25:45], "b": GENES[70:95], "tiny": GENES[:4]},
    }
    table = enrich_collections({x: collection(**sets[x]) for x in sets}, GENES, LABELS, False)
    assert len(table) == 3 * (6 + 2)
    for name, rows in table.groupby("collection"):
        background = set(GENES) & set().union(*sets[name].values())
        for row in rows.itertuples():
            members = background & set(sets[name][row.set])
            cluster = background & set(GENES[row.cluster - 1 == LABELS])
            counts = len(members & cluster), len(background), len(members), len(cluster)
            assert (row.overlap, row.background, row.set_size, row.cluster_size) == counts
            assert row.p == pytest.approx(exact_tail(*counts), rel=1e-9)
        np.testing.assert_allclose(rows.fdr, false_discovery_control(rows.p))


def test_a_single_set_is_tested_against_all_clustered_genes():
    table = enrich_collections({"one": collection(a=GENES[:12])}, GENES, LABELS, False)
    assert table.p[0] == pytest.approx(exact_tail(12, 120, 12, 40))


def test_a_collection_of_other_genes_gives_no_rows_and_says_so(caplog):
    table = enrich_collections({"far": collection(a="ABC", b="DEF")}, GENES, LABELS, False)
    assert table.empty and "No set of far" in caplog.text


@pytest.mark.slow
def test_the_demo_finds_its_programmes_and_keeps_its_clusters(demo_result):
    write_programmes("planted.gmt")
    result = analyze("demo", gene_sets="planted.gmt", offline=True)
    pd.testing.assert_frame_equal(result.clusters, demo_result.clusters)
    table = result.tables["gene_sets"]
    best = table.groupby("cluster").head(1)
    assert sorted(best["set"]) == sorted(programme.name for programme in demo.PROGRAMMES)
    assert best.fdr.max() < 1e-20 and set(table.collection) == {"planted"}
    later = enrich_later("planted.gmt", demo_result.clusters, demo_result.settings, False)
    pd.testing.assert_frame_equal(later[table.columns], table, check_dtype=False)


def test_a_dict_of_sets_is_a_collection(demo_result):
    sets = {"first": demo_result.genes(1), "second": demo_result.genes(2)}
    table = enrich_later(sets, demo_result.clusters, demo_result.settings, False)
    assert table[table.fdr < 0.05]["set"].tolist() == ["first", "second"]
    for bad, message in (({"a": "CD8A"}, "list of genes"), ({}, "no genes"), (["a"], "Pass one")):
        with pytest.raises(InputError, match=message):
            enrich_later(bad, demo_result.clusters, demo_result.settings, False)


def test_mistakes_are_refused():
    with pytest.raises(InputError, match="hallmark, reactome"):
        analyze("demo", gene_sets="halmark")
    Path("b").mkdir()
    for path in ("a.gmt", "b/a.gmt"):
        write_programmes(path)
    with pytest.raises(InputError, match="Two collections of gene sets are named a"):
        analyze("demo", gene_sets=["a.gmt", "b/a.gmt"])


@pytest.mark.slow
def test_go_functions_and_components_come_from_their_own_branches(demo_result):
    Path("go").mkdir()
    obo = gzip.decompress((demo.DATA / "go-basic.obo.gz").read_bytes()).decode()
    gaf = gzip.decompress((demo.DATA / "annotations.gaf.gz").read_bytes()).decode()
    branches = {"F": ("molecular_function", 3674), "C": ("cellular_component", 5575)}
    for at, (aspect, (namespace, root)) in enumerate(branches.items()):
        obo += f"\n[Term]\nid: GO:{root:07}\nname: root\nnamespace: {namespace}\n"
        for cluster in (1, 2):
            go_id = f"GO:99999{at}{cluster}"
            obo += f"\n[Term]\nid: {go_id}\nname: {aspect}{cluster}\nnamespace: {namespace}\n"
            obo += f"is_a: GO:{root:07}\n"
            row = f"DB\t{{0}}\t{{0}}\t\t{go_id}\t\tIDA\t\t{aspect}\t\t\tprotein\t\t\t\t\t\n"
            gaf += "".join(map(row.format, demo_result.genes(cluster)))
    Path("go/go-basic.obo").write_text(obo)
    Path("go/human.gaf").write_text(gaf)
    table = analyze("demo", **QUICK, go_folder="go", gene_sets=["GO-MF", "go-cc"]).tables[
        "gene_sets"
    ]
    found = table.groupby("collection")["set"].agg(set).to_dict()
    assert found == {"go-mf": {"F1", "F2"}, "go-cc": {"C1", "C2"}}
