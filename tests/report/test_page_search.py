"""The report's search box, in a browser."""

from dataclasses import replace

import pytest

from ancut_tcga import Result, analyze
from support import FROZEN

pytestmark = pytest.mark.slow
NO_MATCH = "No gene, cluster or enriched term matches."


def search(page, query):
    """The summary, and each gene's row by its symbol."""
    page.fill("#search", query)
    while (more := page.locator("#found .more:visible")).count():
        more.first.click()
    rows = page.locator("#found-gene-table tbody tr:visible").all_inner_texts()
    return page.inner_text("#found-summary"), {row.split()[0]: row for row in rows}


def terms_found(page):
    return page.locator("#found-term-table tbody tr:visible td:first-child").all_inner_texts()


def test_any_gene_is_answered_from_the_table(page, demo_result, demo_folder):
    page.goto((demo_folder / "report.html").as_uri())
    genes = demo_result.tables["genes"].set_index("gene")

    summary, rows = search(page, "mdr1")
    assert list(rows) == ["ABCB1"]
    assert summary.startswith("mdr1 is an alias of ABCB1")
    assert f"cluster {genes.cluster.ABCB1}." in summary
    assert "No gene of the input has the symbol mdr1" in summary

    for code in ("screened_out", "no_go"):
        gene = next(genes[genes.code == code].itertuples())
        summary, rows = search(page, gene.Index)
        assert list(rows) == [gene.Index]
        assert gene.reason in summary
        assert f"nearest is cluster {gene.cluster} (r = {gene.membership:z.2f})" in summary

    longer = next(gene for gene in genes.index if gene.startswith("COL1"))
    summary, rows = search(page, "COL1")
    assert "COL1 was not measured" in summary
    assert rows == {}
    page.click(f"#found-similar button:text-is('{longer}')")
    assert page.inner_text("#found-summary").startswith(f"{longer} ")

    for separator in (", ", " ", "\n", ";", "\t"):
        summary, rows = search(page, separator.join(["MYC", "mitf", "MDR1", "NOSUCH1", "MYC"]))
        assert list(rows) == ["MYC", "MITF", "ABCB1", "NOSUCH1"]
        assert summary.startswith("4 genes")
        assert "not measured" in rows["NOSUCH1"]


def test_places_phrases_and_clusters(page, demo_result, demo_folder):
    page.goto((demo_folder / "report.html").as_uri())
    genes = demo_result.tables["genes"]
    assert genes.location.str.startswith("16q").any()
    for query, start in (("6q", "6q"), ("chr1", "1[pq]"), ("8q24 9p", "8q24|9p")):
        assert set(search(page, query)[1]) == set(genes.gene[genes.location.str.match(start)])
    assert list(search(page, "4")[1]) == demo_result.genes(4, core=False)

    enriched = demo_result.enrichment.query("fdr < 0.05")
    for phrase in ("cell cycle", "type I interferon"):
        assert search(page, phrase)[1] == {}
        assert set(terms_found(page)) == set(enriched.term[enriched.term.str.contains(phrase)])
    assert enriched.term.str.contains("c cell").any()  # as in "mitotic cell cycle"
    assert search(page, "c cell") == (NO_MATCH, {})
    assert search(page, "5") == (NO_MATCH, {})
    assert search(page, enriched.go_id.iloc[0])[1] == {}
    assert terms_found(page) == [enriched.term.iloc[0]]
    assert search(page, "HALLMARK_NO_SUCH_SET") == (NO_MATCH, {})


def test_a_symbol_finds_no_longer_word_and_an_id_is_not_called_unmeasured(page, demo_folder):
    page.goto((demo_folder / "report.html").as_uri())
    search(page, "mito")
    assert terms_found(page)
    search(page, "MITO")
    assert terms_found(page) == []
    for query in ("ENSG00000136997", "MYC, 4609"):
        summary = search(page, query)[0]
        assert "not looked up" in summary
        assert "not measured" not in summary


def test_a_gene_says_what_it_may_drive_and_whether_its_cluster_is_unstable(page, demo_result):
    tables = demo_result.tables
    unstable = {"cluster_summary": tables["cluster_summary"].assign(verdict="unstable")}
    result = Result(replace(demo_result.record, tables=tables | unstable))
    page.goto((result.save("out").absolute() / "report.html").as_uri())
    best = tables["drivers"].iloc[0]
    summary = search(page, best.gene)[0]
    assert f"candidate driver of cluster {best.cluster} (FDR {best.fdr:.2g})" in summary
    gene = next(x for x in result.genes(2) if x not in set(tables["drivers"].gene))
    assert search(page, gene)[0] == f"{gene} is a core gene of the unstable cluster 2."


def test_the_answer_fits_the_box_after_going_back(page, demo_folder):
    page.goto((demo_folder / "report.html").as_uri())
    search(page, "MYC")
    page.goto((demo_folder / "manifest.json").as_uri())
    page.go_back()
    page.wait_for_selector("#found-summary:has-text('MYC')")
    assert page.input_value("#search") == "MYC"


def test_a_result_of_format_1_is_searched_by_its_screen(page):
    result = Result.load(FROZEN / "format-1" / "result")
    page.goto((result.save("out").absolute() / "report.html").as_uri())
    member, screen = result.clusters.iloc[-1], result.tables["prescreen"]
    assert f"cluster {member.cluster}." in search(page, member.gene)[0]
    assert search(page, screen.gene[~screen.selected].iloc[0])[0].endswith("screened out.")
    assert "keeps no aliases" in search(page, "NOSUCH1")[0]


def test_melanoma_genes_by_their_usual_names(page, mirror):
    result = analyze("SKCM", k=4, subsamples=0, permutations=0)
    page.goto((result.save("out").absolute() / "report.html").as_uri())
    assert list(search(page, "CD45, PVRL4")[1]) == ["PTPRC", "NECTIN4"]
    assert list(search(page, "TYR, BAP1")[1]) == ["TYR", "BAP1"]
    assert "screened out. Its nearest is cluster" in search(page, "PMEL")[0]
    assert "no GO biological process. Its nearest is cluster" in search(page, "GIMAP2")[0]
    assert "not measured" in search(page, "CD8A")[0]
    assert search(page, "T cell")[1] == {}
    assert terms_found(page)
    assert all("T cell" in term for term in terms_found(page))
