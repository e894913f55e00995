import logging
from pathlib import Path

import pandas as pd
import pytest

from ancut_tcga import InputError, Settings, analyze
from ancut_tcga.runs.batch import Batch, run_batch
from ancut_tcga.runs.options import BatchOptions
from support import QUICK, small_archive

pytestmark = pytest.mark.usefixtures("plain_report")


def one_by_one(calls):
    answers = []
    for call in calls.values():
        try:
            answers.append(call())
        except InputError as error:
            answers.append(error)
    return answers


def planned(*cohorts, k=4, **options):
    settings = Settings().changed(**QUICK | {"k": k})
    return Batch.create(list(cohorts), settings, BatchOptions(out="out", **options))


def batch(*cohorts, **options):
    return run_batch(planned(*cohorts, **options), one_by_one)


def listed():
    index = Path("out/index.html").read_text()
    return {name for name in ("SKCM", "UVM", "CHOL") if f'href="./{name}/report.html"' in index}


def preservation():
    table = pd.read_csv("out/preservation.tsv", sep="\t")
    return table.set_index(["cohort", "measured_in", "cluster"]).sort_index()


def pairs():
    return set(preservation().index.droplevel("cluster"))


@pytest.mark.slow
def test_batch_that_is_refused_throughout_changes_nothing(site, snapshot):
    assert "LUAD: failed" in batch("LUAD").text
    assert not Path("out").exists()
    batch("SKCM", "UVM")
    before = snapshot("out")
    refused = batch("SKCM", "UVM", k=3)
    assert all("--overwrite" in refused.failures[name] for name in ("SKCM", "UVM"))
    assert "Nothing was written" in str(refused.error())
    assert snapshot("out") == before


@pytest.mark.slow
def test_index_keeps_every_result_in_the_folder_and_no_stale_number(site):
    batch("SKCM", "UVM")
    first = preservation()
    site.files["/datahub/uvm_tcga.tar.gz"] = small_archive("uvm_tcga", seed=9)
    assert list(batch("SKCM", "UVM").failures) == ["UVM"]
    assert listed() == {"SKCM", "UVM"}
    assert "did not analyse UVM." in Path("out/index.html").read_text()
    pd.testing.assert_frame_equal(preservation(), first)

    batch("CHOL")
    assert listed() == {"SKCM", "UVM", "CHOL"}
    assert pairs() - set(first.index.droplevel("cluster")) == {(x, "CHOL") for x in listed()}
    pd.testing.assert_frame_equal(preservation().loc[first.index], first)

    Path("out/SKCM/notes.txt").write_text("mine")
    batch("SKCM", k=3, overwrite=True)
    assert Path("out/SKCM/notes.txt").read_text() == "mine"
    assert {pair for pair in pairs() if pair[0] == "SKCM"} == {("SKCM", "SKCM")}

    analyze("UVM", **QUICK).save("out/UVM", overwrite=True)
    batch("CHOL")
    assert {pair for pair in pairs() if "UVM" in pair} == {("UVM", "CHOL")}


@pytest.mark.slow
def test_recompute_measures_the_preservation_again(site, caplog):
    def reuses(**options):
        caplog.clear()
        Path("out/index.html").unlink(missing_ok=True)
        batch("SKCM", **options)
        (line,) = [x for x in caplog.messages if x.startswith("Measure preservation")]
        return "reused" in line

    caplog.set_level(logging.INFO, "ancut_tcga")
    assert [reuses(), reuses(), reuses(recompute=True, overwrite=True)] == [False, True, False]


@pytest.mark.parametrize("name", ["index.html", "preservation.tsv"])
def test_users_file_is_not_taken_for_the_index(name):
    Path("out").mkdir()
    Path("out", name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} is not from a batch"):
        batch("SKCM", overwrite=True)


@pytest.mark.slow
def test_batch_with_nothing_new_starts_nothing_until_a_file_changes(site, snapshot):
    def started():
        names = []

        def run_all(calls):
            names.extend(calls)
            return one_by_one(calls)

        assert not run_batch(planned("SKCM", "UVM"), run_all).failures
        return names

    assert len(started()) == 4
    before = snapshot("out")
    assert started() == []
    Path("out/index.html").unlink()
    assert started() == ["Compare in SKCM", "Compare in UVM"]
    Path("out/UVM/report.html").unlink()
    assert started() == ["Analyse UVM", "Compare in SKCM", "Compare in UVM"]
    assert snapshot("out") == before


@pytest.mark.slow
def test_free_folder_is_the_first_where_nothing_would_be_replaced(site):
    def folder(k=4, **options):
        settings = Settings().changed(**QUICK | {"k": k})
        batch = Batch.in_free_folder(["SKCM"], settings, BatchOptions(**options))
        assert not run_batch(batch, one_by_one).failures
        return batch.folder.name

    assert [folder(), folder(k=3), folder(), folder(k=3)] == ["batch", "batch-2"] * 2
    site.files["/datahub/skcm_tcga.tar.gz"] = small_archive(seed=9)
    assert [folder(), folder(overwrite=True)] == ["batch-3", "batch"]
