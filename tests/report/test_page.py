from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from ancut_tcga import analyze
from ancut_tcga.report.departures import departures
from ancut_tcga.report.methods import methods_paragraph
from ancut_tcga.runs.job import RunOutcome
from ancut_tcga_flows.artifacts import cohort_markdown
from support import QUICK, own_files, small_cohort

BASE = small_cohort()
HOSTILE = "=<img src=x onerror=alert(1)>[a](b)*$\\x$*"


@pytest.mark.slow
def test_sorts_and_filters_with_no_error_and_no_request(page, demo_folder):
    trouble, requests = [], []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(url := (demo_folder / "report.html").as_uri())

    def column(number):
        return page.locator(
            f"#gene-table tbody tr:visible td:nth-child({number})"
        ).all_inner_texts()

    for falling in (False, True):
        page.click("#gene-table th:has-text('Cox FDR')")
        values = list(map(float, column(7)))
        assert values == sorted(values, reverse=falling)
    everything = column(1)
    page.fill("#gene-table-search", "col1")
    assert column(1) == [gene for gene in everything if "COL1" in gene] != []
    assert (trouble, requests) == ([], [url])
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
def test_hostile_names_stay_text(tmp_path):
    def rename(name):
        return HOSTILE + name[8:12]

    expression = BASE.expression.rename(columns=rename)
    driver = expression.iloc[:40].droplevel(1).rename(lambda gene: HOSTILE + gene)
    expression = pd.concat([expression.droplevel(1), driver[:1]])
    clinical = BASE.patients.assign(
        PATIENT_ID=BASE.patients.PATIENT_ID.map(rename), **{"<b>": "$\\Y$"}
    )
    files = own_files(tmp_path, expression=expression, cna=driver, clinical=clinical)
    files["regulators"] = [f"<script>={tmp_path / 'cna'}"]
    result = analyze(**files, **QUICK, time_column="OS_MONTHS")
    folder = result.save("out")
    html = (folder / "report.html").read_text()
    assert "&lt;img src=x" in html
    assert "<img src=x" not in html
    assert html.count("<script>") == 1
    assert str(tmp_path) not in html
    for path in folder.glob("*.tsv"):
        assert not any(
            cell.startswith(("=", '"='))
            for cell in path.read_text().replace("\n", "\t").split("\t")
        )
    assert f"'{HOSTILE}" in (folder / "samples.tsv").read_text()

    result.tables["cluster_summary"]["hubs"] = HOSTILE + "|x"
    markdown = cohort_markdown(result.record, RunOutcome(Path("nowhere"), None, []))
    rendered = MarkdownIt().enable("table").render(markdown)
    assert "<td>=&lt;img src=x onerror=alert(1)&gt;[a](b)*$\\x$*|x</td>" in rendered
    assert "<script>" not in rendered


@pytest.mark.slow
@pytest.mark.parametrize(
    ("k", "caution"),
    [
        ("gap", "No grouping of these genes is reproducible"),
        (10, "unstable"),
        (3, "No cluster is enriched"),
    ],
)
def test_cautions_come_first(tmp_path, k, caution):
    noise = np.random.default_rng([0, 1]).normal(size=BASE.expression.shape)
    files = own_files(tmp_path, expression=pd.DataFrame(noise, *BASE.expression.axes))
    result = analyze(**files, **QUICK | {"k": k})
    html = (result.save("out") / "report.html").read_text()
    assert html.index(caution, html.index("<h1>")) < html.index('<h2 id="clusters">')
    assert Path("out/gap.tsv").exists() == (k == "gap")
    assert "the cut was taken on expression alone" in html
    assert "plain NCut" not in html
    assert "ANCut" not in result.tables["comparison"].method.tolist()


def test_methods_follow_the_settings(tmp_path):
    result = analyze(**own_files(tmp_path), **QUICK, covariates=["age"], objective="published")
    paragraph = methods_paragraph(result.record)
    for phrase in (
        "adjusted for age",
        "delayed entry at SUBMITTED",
        "cut / volume",
        "K was set to 4",
        "All of the samples were primary tumours",
        f"The regulators were the copy number of {len(result.clusters)} of the clustered genes",
        "999 permutations (p <= 0.001)",
        "Before clustering and testing, the direction",
    ):
        assert phrase in paragraph
    assert "The paper chose K by GAP." in departures(result.record)
    assert not any("minimized" in text for text in departures(result.record))
    assert "imputed" in paragraph
    assert "Tibshirani" not in paragraph


def test_methods_credit_k_to_the_rule_that_chose_it(demo_result):
    paragraph, model = methods_paragraph(demo_result.record), demo_result.record.manifest.model
    assert f"set a ceiling of K = {model.gap_ceiling}. We took K = 4, the largest" in paragraph
    types = demo_result.tables["samples"].query("used").type.value_counts()
    assert f"{types.metastatic} were metastases and {types.primary} were primary" in paragraph
