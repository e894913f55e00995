"""The report's views and tables, in a browser."""

import math
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from ancut_tcga import Result
from ancut_tcga.record.tsv import read_tsv
from ancut_tcga.report.saving import redraw_report, save_result
from support import FROZEN, Site

pytestmark = pytest.mark.slow
A4_WIDTH = 695  # in pixels, within the margins


@pytest.fixture
def report(page, demo_folder):
    """The demo's report. It must log nothing, and load nothing but itself."""
    trouble, requests = [], []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(url := (demo_folder / "report.html").as_uri())
    yield page
    assert (trouble, requests) == ([], [url])


def cells(page, table):
    """What a table shows, as text."""
    script = "table => [...table.rows].map(row => [...row.cells].map(x => x.textContent))"
    headings, *rows = page.locator(table).evaluate(script)
    return pd.DataFrame(rows, columns=headings)


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path())


def pasted(page):
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").last.press("ControlOrMeta+v")
    return page.locator("textarea").last.input_value().split("\n")


def tip_at(page, picture, across, down):
    picture.scroll_into_view_if_needed()
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box = picture.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    return page.inner_text("#tip:visible")


def two_places(numbers):
    return [f"{number:z.2f}" for number in numbers]


def two_digits(numbers):
    return [f"{number:.2g}" for number in numbers]


def test_tables_equal_the_files(report, demo_folder):
    files = {"gene": "clusters", "trait": "traits", "regulator": "regulators", "driver": "drivers"}
    for name, file in files.items():
        table = read_tsv(demo_folder / f"{file}.tsv").query("cluster == 4")
        table = table.query("fdr < 0.05") if name == "driver" else table
        report.select_option(f"#{name}-table-cluster", "4")
        taken = read_tsv(downloaded(report, f".table:has(#{name}-table) .download"))
        expected = table.reset_index(drop=True)
        pd.testing.assert_frame_equal(taken[expected.columns], expected, check_dtype=False)

    genes = read_tsv(demo_folder / "clusters.tsv").query("cluster == 4")
    while (more := report.locator(".table:has(#gene-table) .more")).is_visible():
        more.click()
    shown = cells(report, "#gene-table")
    assert shown.Gene.tolist() == genes.gene.tolist()
    assert shown.Membership.tolist() == two_places(genes.membership)
    assert shown["Held-out R²"].tolist() == two_places(genes.r2)
    assert shown["Cox FDR"].tolist() == two_digits(genes.fdr)
    assert report.locator("#gene-table [tabindex='0']").count() == 1
    for falling in (False, True):
        report.click("#gene-table th:has-text('Cox FDR')")
        values = cells(report, "#gene-table")["Cox FDR"].astype(float).tolist()
        assert values == sorted(values, reverse=falling)

    terms = read_tsv(demo_folder / "enrichment.tsv").query("fdr < 0.05")
    taken = read_tsv(downloaded(report, ".table:has(#term-table) .download"))
    assert sorted(zip(taken.id, taken.fdr, strict=True)) == sorted(
        zip(terms.go_id, terms.fdr, strict=True)
    )


def test_tables_are_in_plain_words(report, demo_result):
    assert demo_result.tables["regulators"].assay.eq("cna").all()
    assert set(cells(report, "#regulator-table").Assay) == {"copy number"}
    assert demo_result.tables["traits"].unit.str.endswith("MALE").any()
    assert "MALE" not in report.inner_text("#trait-table")
    assert "against " in report.inner_text("#trait-table")


def test_each_finding_has_its_fdr_in_the_overview_and_its_view(page, demo_result):
    tested = demo_result.tables["traits"]  # none is linked to the demo's clusters
    tables = demo_result.tables | {"traits": tested.assign(fdr=tested.p / 1000)}
    folder = Result(replace(demo_result.record, tables=tables)).save("out").absolute()
    page.goto((folder / "report.html").as_uri())
    overview, seen = cells(page, "#cluster-table"), set()
    for cluster, row in enumerate(overview.to_dict("records"), start=1):
        traits, drivers, regulators, terms = (
            tables[name].query(f"cluster == {cluster} and fdr < 0.05")
            for name in ("traits", "drivers", "regulators", "enrichment")
        )
        view = page.locator(f"#cluster-{cluster}")
        if len(traits):
            seen.add("traits")
            fdr = f"FDR\xa0{traits.nsmallest(1, 'p').fdr.item():.2g}"
            assert row["Leading trait"].endswith(fdr)
            assert view.locator("p.trait").first.text_content().endswith(fdr)
        if len(drivers):
            seen.add("drivers")
            best = drivers.iloc[0]
            others = [f"+{len(drivers) - 1}"] * (len(drivers) > 1)
            expected = [best.gene, *others, "FDR", f"{best.fdr:.2g}"]
            assert row["Candidate drivers"].split() == expected
            shown = cells(view, "table:has-text('the best first')").iloc[0]
            assert shown.iloc[2:].tolist() == [f"{best.r_copy_number:.2f}", f"{best.fdr:.2g}"]
        if len(regulators):
            seen.add("regulators")
            shown = cells(view, "table:has-text('Partial r')")
            assert shown["Partial r"].tolist() == two_places(regulators.r[:5])
            assert shown.FDR.tolist() == two_digits(regulators.fdr[:5])
        if len(terms):
            seen.add("terms")
            shown = cells(view, ".panels table")
            named = terms.set_index("term").loc[shown.Term]
            assert shown.FDR.tolist() == two_digits(named.fdr)
            assert shown.Genes.tolist() == [
                f"{x.overlap}/{x.term_size}" for x in named.itertuples()
            ]
    assert seen == {"traits", "drivers", "regulators", "terms"}


def test_the_overview_fits_a_screen_and_equals_the_record(report, demo_result):
    box = report.locator("#overview").bounding_box()
    assert box["y"] + box["height"] <= report.viewport_size["height"]
    tables = demo_result.tables
    assert cells(report, "#cluster-table").Genes.tolist() == [
        str(size) for size in tables["cluster_summary"]["size"]
    ]
    grid = cells(report, "#relation-grid").iloc[:, 1:].to_numpy()
    for pair in tables["correlations"].itertuples():
        one, other = pair.cluster - 1, pair.other - 1
        assert grid[one, other] == grid[other, one] == f"{pair.r:z.2f}"
    ages = cells(report, "#trait-grid").set_index("").loc["Age"]
    assert ages.tolist() == two_places(tables["traits"].query("trait == 'age'").effect)
    assert "-0.00" not in report.text_content("#overview") + report.inner_text("main")
    assert report.evaluate("decimal(-0.001)") == "0.00"

    figures = report.locator(".figures figure").all()
    places = [(box["y"], box["x"]) for box in (figure.bounding_box() for figure in figures)]
    assert places == sorted(places)
    assert len({x for _, x in places}) > 1
    for number, figure in enumerate(figures, start=1):
        assert figure.inner_text().startswith(f"{number}. ")


def test_a_cluster_has_its_own_link_and_gives_its_genes_in_a_sandbox(
    page, demo_result, demo_folder
):
    site, sandbox = Site({}), {"Content-Security-Policy": "sandbox allow-scripts allow-downloads"}
    html = (demo_folder / "report.html").read_bytes()
    site.faults.append(lambda handler: handler.reply(200, html, sandbox))
    try:
        page.goto(f"{site.url}/report.html#cluster-4")
    finally:
        site.stop()
    assert page.evaluate("origin") == "null"
    (view,) = page.locator(".view:visible").all()
    assert view.get_attribute("id") == "cluster-4"
    assert 0 < view.bounding_box()["y"] < 300
    core = demo_result.genes(4)
    assert set(view.locator(".network text").all_text_contents()) == set(core[:14])
    assert view.locator(".core a").first.get_attribute("href").endswith(f"gene={core[0]}")
    assert demo_result.tables["drivers"].query("cluster == 4").gene.iloc[0] in view.inner_text()

    assert downloaded(page, "#cluster-4 [data-take=download]").read_text().split() == core
    view.get_by_text("Copy all").click()
    assert pasted(page) == demo_result.genes(4, core=False)
    page.click(".tabs a[href='#cluster-2']")
    page.click("#cluster-2 [data-take=copy][data-core]")
    assert pasted(page) == demo_result.genes(2)
    page.click("#cluster-2 [data-filter=gene-table]")
    assert set(cells(page, "#gene-table").Cluster) == {"2"}
    page.select_option("#patient-order", "Age")  # a tainted canvas would refuse this
    assert page.get_attribute(".heatmap .trait", "src").encode() not in html


def test_pointing_names_what_is_there(report, demo_result):
    tables = demo_result.tables
    report.select_option("#patient-order", "Score in cluster 2")
    highest = tables["scores"].nlargest(1, "cluster_2")["sample"].iloc[0]
    tip = tip_at(report, report.locator(".heatmap .genes").nth(3), 0.999, 0.004).splitlines()
    assert (tip[0].split()[0], tip[1]) == (demo_result.genes(4)[0], highest)
    redness = """image => image.decode().then(() => {
        const pen = new OffscreenCanvas(image.naturalWidth, 1).getContext("2d");
        pen.drawImage(image, 0, 0);
        const [red, , blue] = pen.getImageData(image.naturalWidth - 1, 0, 1, 1).data;
        return red - blue;
    })"""
    assert report.locator(".heatmap .genes").nth(1).evaluate(redness) > 0

    band = tables["bands"].query("cluster == 1").iloc[-1]
    tip = tip_at(report, report.locator("#cluster-1 .genome svg"), 0.999, 0.5)
    assert tip == f"{band.chromosome}{band.band}: r = {band.r:z.2f}"

    best = tables["prescreen"].nsmallest(1, "p").iloc[0]
    term = tables["enrichment"].iloc[0]
    for name, point, text in (
        ("volcano", (best.coef, -math.log10(best.p)), best.gene),
        ("enrichment", (term.cluster, 0), term.term),
    ):
        figure = demo_result.figure(name)
        across, up = (figure.axes[0].transData - figure.transFigure).transform(point)
        assert text in tip_at(report, report.locator(f"#figure-{name} img"), across, 1 - up)


def test_phone_dark_and_keyboard(report):
    report.set_viewport_size({"width": 360, "height": 700})
    assert report.evaluate("document.documentElement.scrollWidth") == 360
    name = report.locator("#gene-table tbody td").first
    before = name.bounding_box()["x"]
    scroll = "box => (box.scrollLeft = 300, box.scrollLeft)"
    assert report.locator(".scroll:has(#gene-table)").evaluate(scroll) == 300
    assert name.bounding_box()["x"] == before

    def lightness():
        shade = report.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", shade)[0])

    light = lightness()
    report.emulate_media(color_scheme="dark")
    assert lightness() < 50 < 200 < light

    report.focus("#gene-table th button")
    for key in ("ArrowDown", "ArrowDown"):
        report.keyboard.press(key)
    assert report.inner_text(":focus") == cells(report, "#gene-table").Gene[1]
    report.keyboard.press("Tab")
    assert report.locator("#gene-table :focus").count() == 0


def test_printing_gives_a_few_pages_with_whole_tables(report, demo_result):
    report.select_option("#gene-table-cluster", "4")
    report.emulate_media(media="print")
    report.set_viewport_size({"width": A4_WIDTH, "height": 1000})
    report.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert cells(report, "#gene-table").Gene.tolist() == demo_result.genes(4, core=False)
    assert report.locator(".view:visible").count() == demo_result.k
    assert not report.is_visible("#term-table")
    assert "too many to print" in report.inner_text(".table:has(#term-table)")
    assert "Filtered" in report.inner_text(".table:has(#gene-table)")
    for table in report.locator("table:visible").all():
        box = table.bounding_box()
        assert box["x"] + box["width"] <= A4_WIDTH + 1
    assert report.locator("button:visible:not(th *), select:visible, input:visible").count() == 0
    assert 4 < len(re.findall(rb"/Type /Page\b", report.pdf(format="A4"))) <= 13


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext on the PATH")
def test_each_printed_page_of_a_table_has_its_headings(report, demo_result):
    report.select_option("#gene-table-cluster", "1")
    text = subprocess.check_output(
        ["pdftotext", "-layout", "-", "-"], input=report.pdf(format="A4")
    )
    row = re.compile(r"^ *(\S+) +1 +(?:yes|no) ", re.MULTILINE)
    pages = [page for page in text.decode().split("\f") if row.search(page)]
    assert len(pages) > 1
    assert all(re.search("Gene +Cluster +Core.*Location", page) for page in pages)
    assert row.findall("\n".join(pages)) == demo_result.genes(1, core=False)


def test_the_way_back_to_a_batch_is_shown_only_beside_it(page):
    record = Result.load(FROZEN / "format-1" / "result").record
    folder = Path("batch", "my cohort").absolute()
    save_result(record, folder, overwrite=False, in_batch=True)
    redraw_report(folder)
    Path("batch/index.html").write_text("The index")
    moved = Path("batch").rename("moved").absolute()
    page.goto((moved / "my cohort" / "report.html").as_uri())
    page.click("#batch")
    assert page.inner_text("body") == "The index"

    page.goto(Path(shutil.copy(moved / "my cohort" / "report.html", ".")).absolute().as_uri())
    assert not page.is_visible("#batch")
    alone = Result.load(moved / "my cohort").save("alone")
    assert "../index.html" not in (alone / "report.html").read_text()
