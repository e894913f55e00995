import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from ancut_tcga import InputError, Result, Settings
from ancut_tcga.record.tsv import read_tsv, write_tsv
from ancut_tcga.runs.changes import describe_changes
from ancut_tcga.runs.job import Job, perform
from ancut_tcga.runs.options import RunOptions
from ancut_tcga.runs.rerun import rerun
from support import FROZEN, tables_in


@pytest.mark.slow
def test_folder_has_the_promised_columns(demo_folder):
    promised = {
        "clusters": "gene cluster stability selection_frequency",
        "enrichment": "cluster go_id term p fdr",
        "prescreen": "gene coef se p fdr",
        "gap": "k gap se",
        "levels": "gene k2 k3",
        "samples": "sample patient used reason",
    }
    for name, columns in promised.items():
        assert (demo_folder / f"{name}.tsv").read_text().split()[
            : len(columns.split())
        ] == columns.split()
    assert (
        len(list(demo_folder.glob("figures/*.png")))
        == len(list(demo_folder.glob("figures/*.pdf")))
        == 16
    )
    sets = [line.split("\t") for line in (demo_folder / "clusters.gmt").read_text().splitlines()]
    sizes = pd.read_csv(demo_folder / "clusters.tsv", sep="\t").cluster.value_counts()
    assert [len(fields) - 2 for fields in sets] == sizes.tolist()
    assert sizes.index.tolist() == [1, 2, 3, 4]


def test_every_column_is_documented(demo_result):
    manual = (Path(__file__).parents[1] / "docs" / "outputs.md").read_text()
    for name, table in demo_result.tables.items():
        assert f"`{name}.tsv`" in manual
        assert not [x for x in table if f"`{x}`" not in manual and not x[-1].isdigit()]


@pytest.mark.slow
def test_loads_back_whole(demo_result, demo_folder, plain_report):
    loaded = Result.load(demo_folder)
    assert loaded.summary() == demo_result.summary()
    pd.testing.assert_frame_equal(loaded.expression, demo_result.expression)
    assert tables_in(loaded.save("again")) == tables_in(demo_folder)


@pytest.mark.parametrize("version", [1, 2])
def test_stored_formats_open_whole(version):
    stored = FROZEN / f"format-{version}"
    result = Result.load(stored / "result")
    assert (
        Settings.read(stored / "settings.toml").k
        == Settings.read(stored / "result" / "manifest.json").k
    )
    assert result.clusters.cluster.max() == result.k
    again = result.save("again")
    for path in (stored / "result").glob("*.tsv"):
        before, after = (pd.read_csv(x, sep="\t", dtype=str) for x in (path, again / path.name))
        pd.testing.assert_frame_equal(before, after[before.columns])
    recorded = json.loads((stored / "result" / "manifest.json").read_text())
    for part in ("model", "counts", "settings", "study", "packages"):
        assert recorded[part].items() <= result.manifest[part].items()
    assert Result.load(again).summary() == result.summary()
    assert ("earlier version of the method" in result.summary()) == (version == 1)
    assert result.genes(1, core=False) and result.figure("heatmap").axes


def test_rerun_of_an_older_result_says_what_has_changed(plain_report):
    def launch(settings, options):
        return perform(Job.create(settings, options)).text

    text = rerun(FROZEN / "format-1" / "result", RunOptions(out="new"), launch)
    assert "The method has changed since" in text
    assert "K: 2, as before." in text
    assert "changed" not in rerun(Path("new"), RunOptions(), launch)


def test_later_format_is_refused():
    manifest = Path(shutil.copytree(FROZEN / "format-2" / "result", "later"), "manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 3}))
    with pytest.raises(InputError, match="Upgrade"):
        Result.load("later")


def test_text_stays_text_in_tables():
    table = pd.DataFrame(
        {"gene": ["=1+1", "+x", "-x", "@x", "'x", "NA", "007", "a\tb"], "coef": -1.23456789}
    )
    write_tsv(table, Path("t.tsv"))
    assert Path("t.tsv").read_text().splitlines()[1] == "'=1+1\t-1.23457"
    assert not pd.read_csv("t.tsv", sep="\t", na_filter=False).gene.str.match("[=+@-]").any()
    assert read_tsv(Path("t.tsv")).gene.tolist() == table.gene.tolist()


def test_changes_ignore_renumbering(demo_result):
    genes = demo_result.clusters.assign(cluster=5 - demo_result.clusters.cluster)
    genes.loc[0, "cluster"] = 1
    terms = demo_result.enrichment.query("term != 'pigmentation'")
    after = replace(
        demo_result.record,
        tables=demo_result.tables | {"clusters": genes, "enrichment": terms},
        expression=demo_result.expression[1:],
    )
    text = "\n".join(describe_changes(demo_result.record, after))
    assert f"moved to another cluster: 1 ({genes.gene[0]})." in text
    assert "Samples gained: none; lost: 1 (SIM-004-T)" in text
    assert "terms gained: none; lost: 1 (pigmentation)" in text
