from math import comb

import numpy as np
import pytest
from goatools.go_enrichment import GOEnrichmentStudy
from scipy.stats import false_discovery_control

from ancut_tcga.formats.hgnc import read_hgnc
from ancut_tcga.formats.source import local_source
from ancut_tcga.gene_sets.annotations import read_gaf, read_ontology
from ancut_tcga.gene_sets.enrichment import representatives
from ancut_tcga.sources import demo
from ancut_tcga.study.gene_names import GeneNames


def test_p_is_the_hypergeometric_tail_against_the_clustered_genes(demo_result):
    table, sizes = demo_result.enrichment, demo_result.clusters.cluster.value_counts()
    total = int(sizes.sum())
    for row in table.sort_values("p").iloc[[*range(20), *range(20, len(table), 97)]].itertuples():
        drawn, marked = int(sizes[row.cluster]), row.term_size
        ways = (
            comb(marked, i) * comb(total - marked, drawn - i)
            for i in range(row.overlap, min(marked, drawn) + 1)
        )
        assert row.p == pytest.approx(sum(ways) / comb(total, drawn), rel=1e-9, abs=0)
        assert len(row.genes.split()) == row.overlap
    np.testing.assert_allclose(table.fdr, false_discovery_control(table.p))
    assert table.term_size.min() == 5


def test_matches_a_goatools_study(demo_result):
    names = GeneNames(read_hgnc(local_source("names", demo.GENE_NAMES)))
    rows = read_gaf(local_source("gaf", demo.DATA / "annotations.gaf.gz"), names)
    dag = read_ontology(local_source("obo", demo.DATA / "go-basic.obo.gz"))
    genes, annotations = demo_result.clusters, rows.groupby("gene").go_id.apply(set).to_dict()
    study = GOEnrichmentStudy(
        set(genes.gene),
        annotations,
        dag,
        relationships={"part_of"},
        alternative="greater",
        log=None,
    )
    records = study.run_study(set(genes.gene[genes.cluster == 3]), prt=None)
    expected = {r.GO: r.p_uncorrected for r in records if r.pop_count >= 5 and r.GO != "GO:0008150"}
    ours = demo_result.enrichment.query("cluster == 3").set_index("go_id").p.to_dict()
    assert ours == pytest.approx(expected, rel=1e-6, abs=0)


def test_redundant_terms_fold_under_the_best():
    members = np.array(
        [[1, 1, 1, 1, 0, 0], [0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0], [0, 0, 0, 0, 1, 1]]
    )
    assert representatives(members > 0).tolist() == [0, 1, 0, 1]
