import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from ancut_tcga import Result, analyze
from ancut_tcga.report.departures import departures
from ancut_tcga.report.methods import methods_paragraphs
from ancut_tcga.runs.job import RunOutcome
from ancut_tcga_flows.artifacts import cohort_markdown
from support import QUICK, own_files, small_cohort

BASE = small_cohort()
HOSTILE = "=<img src=x onerror=alert(1)>[a](b)*$\\x$*"


@pytest.mark.slow
def test_hostile_names_stay_text_in_a_browser(page, demo_result):
    name = f"{HOSTILE}\"'</script><!--"
    gene = demo_result.genes(1)[0]
    patient, trait = demo_result.tables["scores"]["sample"].iloc[0], "age"
    old = [gene, patient, trait, "MALE", demo_result.enrichment.term.iloc[0]]
    new = {text: f"{name}{number}" for number, text in enumerate(old)}
    record = replace(
        demo_result.record,
        tables={key: table.replace(new) for key, table in demo_result.tables.items()},
        expression=demo_result.expression.rename(index=new, columns=new),
        regulated=demo_result.regulated.rename(index=new, columns=new),
    )
    record.tables["cluster_summary"]["name"] = name
    record.tables["regulators"][["assay", "region"]] = name
    sets = demo_result.enrich({name: demo_result.genes(2)})
    record.tables["gene_sets"] = sets.assign(collection=name, set_id=f"GO:{name}")
    manifest = record.manifest
    about = {
        "cohort": name,
        "study": manifest.study.model_copy(update={"title": name}),
        "name_in_batch": name,
    }
    record = replace(record, manifest=manifest.model_copy(update=about))
    trouble = []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: trouble.append(message.text))
    page.goto((Result(record).save("out").absolute() / "report.html").as_uri())
    assert page.inner_text("#gene-table td") == new[gene]
    assert page.get_attribute("#gene-table td a", "href").startswith("https://www.genecards.org/")
    with page.expect_download() as download:
        page.click(".table:has(#gene-table) .download")
    taken = pd.read_csv(download.value.path(), sep="\t")
    assert taken.gene[0] == f"'{new[gene]}"
    assert page.title() == page.inner_text("h1") == f"{name} gene clusters"
    page.select_option("#term-table-cluster", "2")
    assert "<img src=x" in page.inner_text("#term-table")
    page.locator(".heatmap .block").first.hover()
    assert page.inner_text("#tip") == name
    for query in ("cluster 1", name, "(["):
        page.fill("#search", query)
        assert page.is_visible("#found-summary")
        assert page.locator("[onerror]").count() == 0
    assert trouble == []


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
    assert html.index(caution, html.index("<h1>")) < html.index('id="overview"')
    assert (
        ("The badge" in html)
        == ('class="badge' in html.partition('id="choice"')[0])
        == (k != "gap")
    )
    assert Path("out/gap.tsv").exists() == ("Tibshirani, Walther" in html) == (k == "gap")
    assert "the cut was taken on expression alone" in html
    assert "plain NCut" not in html
    assert "ANCut" not in result.tables["comparison"].method.tolist()


def test_methods_follow_the_settings(tmp_path):
    result = analyze(
        **own_files(tmp_path), **QUICK, covariates=["age"], objective="published", where=["AGE>=20"]
    )
    paragraph = " ".join(methods_paragraphs(result.record))
    for phrase in (
        "adjusted for age",
        "delayed entry at the day of sampling",
        "patients whose age is at least 20",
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
    assert not re.search("_|--", paragraph)
    assert "Tibshirani" not in paragraph


def test_methods_credit_k_to_the_rule_that_chose_it(demo_result):
    paragraph, model = (
        " ".join(methods_paragraphs(demo_result.record)),
        demo_result.record.manifest.model,
    )
    assert f"set a ceiling of K = {model.gap_ceiling}. We took K = 4, the largest" in paragraph
    types = demo_result.tables["samples"].query("used").type.value_counts()
    assert f"{types.metastatic} were metastases and {types.primary} were primary" in paragraph
