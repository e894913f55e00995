from pathlib import Path

import pytest

from ancut_tcga import InputError, Result, Settings
from ancut_tcga.runs.job import Job, perform
from ancut_tcga.runs.options import RunOptions
from support import QUICK, small_archive

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("site", "plain_report")]


def run(settings=None, **options):
    chosen = Settings().changed(cohort="SKCM", **QUICK | (settings or {}))
    return perform(Job.create(chosen, RunOptions(**options)))


def test_scheduled_runs(site):
    first, second = run(only_if_changed=True), run(only_if_changed=True)
    assert "Nothing has changed" in second.text
    assert second.folder == first.folder
    site.files["/datahub/skcm_tcga.tar.gz"] = small_archive(seed=9)
    assert "Changed sources: study." in run(only_if_changed=True).text
    site.stop()
    down = run(only_if_changed=True)
    assert down.site_down
    assert "is down" in down.text
    assert "Nothing has changed" not in down.text
    assert len(list(Path("results/SKCM").iterdir())) == 2


def test_report_is_redrawn_only_when_it_can_be_trusted(snapshot, monkeypatch):
    report = run(out="out").folder / "report.html"
    before = snapshot("out")
    assert not run(out="out", only_if_changed=True).redrawing

    report.unlink()
    assert "was redrawn" in run(out="out", only_if_changed=True).text
    assert snapshot("out") == before

    table = Path("out/clusters.tsv")
    table.write_text("".join(table.read_text().splitlines(keepends=True)[:-1]))
    before = snapshot("out")
    monkeypatch.setattr("ancut_tcga.runs.job.report_version", lambda: "another")
    assert "clusters.tsv has been edited" in run(out="out", only_if_changed=True).text
    assert snapshot("out") == before


def test_input_in_the_folder_is_kept_or_refused_before_any_analysis(snapshot, monkeypatch):
    genes = "\n".join(Result.load(run(out="out").folder).clusters.gene)
    Path("out/my genes.txt").write_text(genes)
    run({"gene_list": "out/my genes.txt"}, out="out", overwrite=True)
    assert Path("out/my genes.txt").read_text() == genes

    before = snapshot("out")
    monkeypatch.delattr("ancut_tcga.analysis.analyze_sources")
    with pytest.raises(InputError, match="this run's gene list file"):
        run({"gene_list": "out/clusters.tsv"}, out="out", overwrite=True)
    assert snapshot("out") == before
