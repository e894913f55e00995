import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from programmes import CLINICAL, EXPRESSION, PROGRAMME, cluster_of, simulate

from ancut_tcga import InputError, Result, analyze, cox_screen
from support import FROZEN

NEW, FOLLOW_UP, _ = simulate(1)


def test_hazard_ratios_are_those_of_the_scores_with_delayed_entry(result):
    clinical = FOLLOW_UP.assign(sampled=np.minimum(np.arange(100) % 6, FOLLOW_UP.OS_MONTHS - 1))
    found = result.validate(expression=NEW, clinical=clinical, entry_column="sampled")
    fits = cox_screen(found.scores, clinical.OS_MONTHS, clinical.OS_STATUS, clinical.sampled)
    np.testing.assert_allclose(found.table.hazard_ratio, np.exp(fits.coef), rtol=1e-5)
    np.testing.assert_allclose(found.table[["p", "fdr"]], fits[["p", "fdr"]], rtol=1e-3)
    assert found.table.set_index("cluster").high[cluster_of(result, 0)] < 0.8


def test_a_cluster_that_falls_apart_is_not_preserved(result):
    rng, broken = np.random.default_rng(0), NEW.copy()
    broken[PROGRAMME.index[:30]] = rng.permuted(NEW.iloc[:, :30].to_numpy(), axis=0)
    table = result.validate(expression=broken).table.set_index("cluster")
    assert table.verdict.pop(cluster_of(result, 0)) == "not preserved"
    assert table.verdict.tolist().count("preserved") == 2
    assert table.original_r.min() > 0.4


def test_a_cluster_is_not_refuted_by_a_few_genes_or_by_a_panel_of_clustered_ones(result):
    weak = NEW.iloc[:, :50].copy()
    weak.iloc[:, 30:] += np.random.default_rng(0).normal(0, 0.6, (100, 20))
    counts = result.record.manifest.counts.model_copy(update={"genes_usable": 20_000})
    manifest = result.record.manifest.model_copy(update={"counts": counts})
    blurred = result.expression + np.random.default_rng(1).normal(size=result.expression.shape)
    screened = Result(replace(result.record, manifest=manifest, expression=blurred))
    found = screened.validate(expression=weak)
    table = found.table.set_index("cluster")
    assert table.z[cluster_of(result, 1)] < 3
    assert {table.verdict[cluster_of(result, x)] for x in (1, 2)} == {"not tested"}
    assert "z is too low" in found.summary()


@pytest.mark.parametrize("rename", [str, str.lower, "other-{}".format])
def test_the_results_own_patients_are_scored_but_not_tested(result, rename):
    expression = pd.concat([NEW.iloc[:, :90], EXPRESSION[:30].rename(rename)])
    clinical = pd.concat([FOLLOW_UP, CLINICAL[:30].rename(rename)])
    found = result.validate(expression=expression, clinical=clinical)
    same = found.samples.set_index("sample").query("same_as != ''")
    assert same.same_as.to_dict() == {rename(x): x for x in EXPRESSION.index[:30]}
    assert len(found.scores) == 130
    tested = found.scores.loc[NEW.index]
    fits = cox_screen(tested / tested.std(), FOLLOW_UP.OS_MONTHS, FOLLOW_UP.OS_STATUS)
    np.testing.assert_allclose(found.table.hazard_ratio, np.exp(fits.coef), rtol=1e-5)
    assert "30 of the 130 patients were in the original result" in found.summary()


def test_the_results_own_cohort_is_no_validation(result):
    found = result.validate(expression=EXPRESSION, clinical=CLINICAL)
    assert found.table.hazard_ratio.isna().all()
    assert "is no validation" in found.summary()


@pytest.mark.parametrize(
    ("clinical", "message"),
    [
        (None, "No survival was read"),
        (FOLLOW_UP[[]].assign(AGE=50), "Found no OS time and status"),
        (FOLLOW_UP.assign(OS_MONTHS=np.nan, OS_STATUS=np.nan), "No patient has both"),
        (FOLLOW_UP.assign(OS_STATUS=[1] * 4 + [0] * 96), "and there are 4"),
        (FOLLOW_UP.assign(OS_STATUS=0), "and there are 0"),
    ],
)
def test_without_enough_survival_there_are_scores_and_no_hazard_ratios(result, clinical, message):
    found = result.validate(expression=NEW, clinical=clinical)
    assert message in found.summary()
    assert len(found.scores) == 100
    assert found.table.z.notna().all()
    assert pd.read_csv(found.save("out") / "validation.tsv", sep="\t").hazard_ratio.isna().all()


def test_survival_that_is_there_must_be_readable(result):
    with pytest.raises(InputError, match="soon"):
        result.validate(expression=NEW, clinical=FOLLOW_UP.assign(OS_MONTHS=[*range(99), "soon"]))
    with pytest.raises(InputError, match="OS_DAYS"):
        result.validate(expression=NEW, clinical=FOLLOW_UP, time_column="OS_DAYS")


def test_patients_without_follow_up_are_still_scored(result):
    found = result.validate(expression=NEW, clinical=FOLLOW_UP[:80])
    assert (len(found.scores), found.table.patients[0]) == (100, 80)
    assert "leaves out 20 patients" in found.summary()


def test_folder_replaces_only_earlier_scores_and_only_if_asked(result, snapshot, monkeypatch):
    found = result.validate(expression=NEW)
    found.save("out")
    manifest = json.loads(Path("out/manifest.json").read_text())
    assert manifest["result"]["key"] == result.manifest["key"]
    assert [source["name"] for source in manifest["inputs"]] == ["expression", "gene names"]
    assert "screen" not in manifest["settings"]
    Path("out/notes.txt").write_text("mine")
    shutil.copytree(FROZEN / "format-2" / "result", "result")
    before = snapshot(".")
    with pytest.raises(InputError, match="already exists"):
        found.save("out")
    with pytest.raises(InputError, match="not written by score"):
        found.save("result", overwrite=True)
    with pytest.raises(InputError, match="not a result folder"):
        result.save("out", overwrite=True)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("ancut_tcga.report.score_page.render", lambda *_, **__: 1 / 0)
        found.save("out", overwrite=True)
    assert snapshot(".") == before
    result.validate(expression=NEW[:50]).save("out", overwrite=True)
    assert len(pd.read_csv("out/scores.tsv", sep="\t")) == 50
    assert Path("out/notes.txt").read_text() == "mine"


@pytest.mark.slow
def test_result_of_format_1_is_tested_in_the_patients_that_it_left_out():
    old = Result.load(FROZEN / "format-1" / "result")
    found = old.validate("demo")
    assert set(found.samples.query("same_as != ''")["sample"]) == set(old.expression.index)
    assert found.table.hazard_ratio.notna().all()


@pytest.mark.slow
@pytest.mark.usefixtures("mirror")
def test_melanomas_t_cell_cluster_holds_in_an_independent_cohort(real_data):
    skcm = analyze(real_data / "cohorts/skcm_genome.tar.gz", k=3, subsamples=0, permutations=0)
    found = skcm.validate(real_data / "cohorts/mel_liu_2019.tar.gz")
    t_cells = found.table.set_index("cluster").loc[skcm.clusters.set_index("gene").cluster["CD2"]]
    assert (t_cells.verdict, t_cells.patients) == ("preserved", 121)
    assert t_cells.hazard_ratio < 0.85
