"""The pages of score, compare and a batch, in a browser."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from programmes import simulate

from ancut_tcga import Result
from ancut_tcga.report.index import write_index
from ancut_tcga.report.saving import save_result
from ancut_tcga.sources.tcga import CANCERS

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def marked(result):
    """The result, with markup for its clusters' names."""
    summary = result.tables["cluster_summary"].assign(name=MARKUP, name_go_id="GO:1")
    return Result(replace(result.record, tables=result.tables | {"cluster_summary": summary}))


def visit(page, file):
    """The page must fit a phone, show markup as text, and raise no error."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(Path(file).absolute().as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert MARKUP in page.inner_text("main")
    assert (errors, page.locator("img[src=x]").count()) == ([], 0)
    page.set_viewport_size({"width": 1280, "height": 900})


def as_printed(page):
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")


def column(page, table, number):
    return page.locator(f"#{table} tbody tr > :nth-child({number})").all_inner_texts()


def test_score_page_shows_the_tables_numbers(marked, page):
    expression, clinical, _ = simulate(1)
    folder = marked.validate(expression=expression, clinical=clinical).save("out")
    table = pd.read_csv(folder / "validation.tsv", sep="\t")
    visit(page, folder / "report.html")
    assert column(page, "preservation", 3) == [f"{x:.2f}" for x in table.mean_r]
    assert column(page, "survival", 2) == [f"{x:.2f}" for x in table.hazard_ratio]
    for row, ratio in zip(page.locator(".interval").all(), table.hazard_ratio, strict=True):
        scale, dot = row.bounding_box(), row.locator(".estimate").bounding_box()
        assert (dot["x"] + dot["width"] / 2 < scale["x"] + scale["width"] / 2) == (ratio < 1)
    assert page.locator("figure img").evaluate_all("x => x.map(y => y.naturalWidth > 0)") == [1] * 3
    assert column(page, "survival", 6) == [f"{x:.2g}" for x in table.fdr]
    links = [x.get_attribute("href") for x in page.locator(".files a").all()]
    assert len(links) == 6
    assert {folder / x for x in links} == set(folder.glob("figures/*"))


def test_compare_page_shows_what_moved(result, marked, page):
    genes = marked.clusters.copy()
    genes.loc[:3, "cluster"] = 2
    other = Result(replace(marked.record, tables=marked.tables | {"clusters": genes}))
    visit(page, result.compare(other).save("out") / "report.html")
    assert column(page, "matches", 5) == ["26", "30", "30"]
    assert column(page, "overlap", 3) == ["4", "30", ""]
    assert column(page, "moved", 1) == sorted(genes.gene[:4])
    as_printed(page)
    assert page.locator("#moved tbody tr:visible").count() == 4


def index_of(result, codes, **second_cohort):
    """The same result under each code. `second_cohort` changes what was measured there."""
    results = {}
    for code in codes:
        settings = result.settings.changed(cohort=code)
        manifest = result.record.manifest.model_copy(update={"settings": settings})
        results[code] = replace(result.record, manifest=manifest)
    keys = [codes, [1, 2, 3], codes]
    measured = pd.MultiIndex.from_product(keys, names=["cohort", "cluster", "measured_in"])
    table = measured.to_frame(index=False).assign(genes=30, mean_r=0.4, random_r=0.06, z=30.0)
    for name, values in second_cohort.items():
        table.loc[table.measured_in == codes[1], name] = values * len(codes)
    return write_index(Path("batch"), results, [], {}, table, [])


def test_index_shows_all_33_cohorts_by_name_and_their_programmes(marked, page):
    visit(page, index_of(marked, list(CANCERS)))
    assert column(page, "cohort-table", 1) == [f"{code} {x}" for code, x in CANCERS.items()]
    hidden = "x => x.filter(y => y.scrollHeight > y.clientHeight || y.scrollWidth > y.clientWidth)"
    assert page.locator(".scroll").evaluate_all(f"{hidden}.length") == 0
    rows = page.locator("#programme-table tbody tr")
    found = [row.locator("td").all_inner_texts() for row in rows.all()]
    assert found == [[cluster] * 33 for cluster in "123"]
    rows.last.locator("th a").click()
    assert page.locator("#programme-3 table").is_visible()


def test_index_shades_by_certainty_and_states_chance(marked, page):
    visit(page, index_of(marked, ["SKCM", "UVM"], genes=[30, 30, 7], z=[30, 4, 30]))
    cells = [page.locator(f"#programme-{x} tbody tr:first-child td").last for x in (1, 2, 3)]
    sure, unsure, partial = (
        float(x.evaluate("x => x.style.getPropertyValue('--s')")) for x in cells
    )
    assert sure > 2 * unsure > partial == 0
    assert "7 genes, chance 0.06" in cells[2].inner_text()
    assert page.inner_text("#chance") == "0.06 to 0.06"


def test_index_counts_shared_genes_and_prints_the_cautions(marked, page):
    genes = marked.clusters.copy()
    genes.loc[:3, "gene"] += "-other"
    record = marked.record
    manifest = record.manifest.model_copy(update={"simulated": True})
    other = replace(record, manifest=manifest, tables=record.tables | {"clusters": genes})
    nothing = pd.DataFrame(columns=["mean_r"])
    visit(page, write_index(Path("batch"), {"A": record, MARKUP: other}, [], {}, nothing, []))
    assert page.inner_text("#programme-1").count("30 genes, 26 shared") == 2
    assert page.inner_text("#programme-2").count("30 genes, 30 shared") == 2
    assert "They say nothing" not in page.inner_text("#cohort-table")
    as_printed(page)
    assert "They say nothing" in page.inner_text("#cohort-table")


def test_index_links_both_ways_and_its_search_survives_going_back(result, marked, page):
    save_result(result.record, Path("batch/UVM"), overwrite=False, in_batch=True)
    visit(page, index_of(marked, ["SKCM", "UVM"]))
    page.fill("#cohort-table-search", "uveal")
    page.locator("#cohort-table .names a").nth(1).click()
    page.wait_for_url("**/UVM/report.html#cluster-2")
    assert page.locator("#cluster-2").is_visible()
    page.go_back()
    shown = 1 if page.input_value("#cohort-table-search") else 2
    page.wait_for_function(f"document.querySelector('#cohort-table tbody').rows.length == {shown}")
    page.go_forward()
    page.click("#batch")
    page.wait_for_url("**/batch/index.html")
