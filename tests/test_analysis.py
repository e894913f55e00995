from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import InputError, analyze
from ancut_tcga.sources.demo import PROGRAMMES, planted_programmes
from support import QUICK, own_files, small_cohort

BASE = small_cohort()


def test_demo_recovers_its_planted_programmes(demo_result):
    assert demo_result.k == len(PROGRAMMES)
    genes = demo_result.clusters
    truth = planted_programmes()[genes.gene].to_numpy()
    assert adjusted_rand_score(truth, genes.cluster) > 0.95
    summary = demo_result.tables["cluster_summary"].set_index("cluster")
    for programme in PROGRAMMES:
        cluster = genes.cluster[truth == programme.name].mode()[0]
        best = demo_result.enrichment.query("cluster == @cluster").head(5)
        assert programme.go_id in set(best.go_id)
        assert summary.hazard[cluster] == ("higher" if programme.log_hazard > 0 else "lower")
        assert summary.verdict[cluster] == "stable"
        region = demo_result.tables["regulators"].query("cluster == @cluster").iloc[0]
        assert region.region.startswith(programme.arm)
    assert demo_result.summary().startswith("Note: These data are simulated")


def test_variance_screen_needs_no_survival(tmp_path):
    result = analyze(**own_files(tmp_path) | {"clinical": []}, **QUICK, screen="variance")
    variance = np.log2(BASE.expression[BASE.cna.columns].droplevel(1) + 1).var(axis=1)
    assert result.tables["prescreen"].gene[:150].tolist() == variance.nlargest(150).index.tolist()
    assert "risk_groups" not in result.tables
    assert "highest variance" in (result.save("out") / "report.html").read_text()


@pytest.mark.parametrize("form", ["{}", "Gene,rank\n{},1"])
def test_gene_list_replaces_the_screen(tmp_path, form):
    genes = [*BASE.expression.index.get_level_values(0)[:60], "NOSUCH1"]
    Path("list.txt").write_text(
        form.format((",1\n" if "," in form else "\r\n").join(genes).lower())
    )
    result = analyze(**own_files(tmp_path) | {"clinical": []}, **QUICK, gene_list="list.txt")
    assert 50 < len(result.clusters) == result.clusters.gene.isin(genes).sum()
    assert "Left out 1 listed gene" in result.summary()
    assert "60 genes from a list" in (result.save("out") / "report.html").read_text()


def test_regressed_out_column_leaves_no_trace(tmp_path):
    result = analyze(**own_files(tmp_path), **QUICK, regress_out=["age", "sex"])
    ages = BASE.patients.set_index("PATIENT_ID").AGE[result.expression.index.str[:12]].to_numpy()
    for matrix in (result.expression, result.regulated):
        assert np.abs((ages - ages.mean()) @ matrix).max() < 1e-3


def test_paper_preset(tmp_path):
    tables = {
        x: getattr(BASE, x).rename(columns=lambda b: b[:12] + "-06") for x in ("expression", "cna")
    }
    result = analyze(**own_files(tmp_path, **tables), **QUICK, preset="paper")
    settings = result.settings
    assert (settings.objective, settings.similarity, settings.search) == (
        "published",
        "euclidean",
        "annealing",
    )
    assert len(result.expression) == (BASE.patients.RACE[3:115] == "WHITE").sum()
    assert "immortal-time bias" in result.summary()


def test_refusals(tmp_path):
    with pytest.raises(InputError, match="same matrix"):
        analyze(**own_files(tmp_path, cna=np.log2(BASE.expression)), **QUICK)
    with pytest.raises(InputError, match="Too few genes"):
        analyze(**own_files(tmp_path), **QUICK | {"top_genes": 12})


def test_each_change_recomputes_exactly_its_stages(site):
    def recomputed(**changes):
        manifest = analyze("SKCM", **QUICK | changes).manifest
        stages = set(manifest["timings"]) - set(manifest["reused"])
        return {
            stage
            for stage in stages
            if not stage.startswith(("Read", "Download", "Merge", "Measure"))
        }

    everything = recomputed()
    assert recomputed() == set()
    assert recomputed(recompute=True) == everything
    assert recomputed(permutations=49) == {"Cross-validate survival"}
    before_k = {
        *("Transform and impute", "Prescreen the genes", "Stack the regulators"),
        *("Fit the regulation", "Repeat the screen", "Cross-validate survival"),
    }
    assert recomputed(k=3) == everything - before_k
    ontology = "/go/ontology/go-basic.obo"
    site.files[ontology] = site.files[ontology].replace(b"name: pigmentation\n", b"name: colour\n")
    assert recomputed() == {
        *(
            "Filter by GO process",
            "Test GO enrichment",
            "Describe the processes",
            "Compare the methods",
        )
    }
    site.files["/datahub/skcm_tcga.tar.gz"] = site.files["/datahub/uvm_tcga.tar.gz"]
    assert recomputed() == everything


def test_changed_code_recomputes_everything(site, monkeypatch):
    analyze("SKCM", **QUICK)
    monkeypatch.setattr("ancut_tcga.store.stages.code_version", lambda: "another")
    assert analyze("SKCM", **QUICK).manifest["reused"] == []


def test_damaged_cache_files_are_made_again(site, cold_cache):
    first = analyze("SKCM", **QUICK)
    for path in cold_cache.glob("[dts]*/*"):
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content)
    second = analyze("SKCM", **QUICK)
    assert second.manifest["reused"] == []
    pd.testing.assert_frame_equal(first.clusters, second.clusters)
