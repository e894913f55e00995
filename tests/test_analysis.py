from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import InputError, analyze
from ancut_tcga.sources import demo
from ancut_tcga.sources.demo import PROGRAMMES, planted_programmes
from support import LOCAL_GO, QUICK, own_files, small_cohort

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
    assert (demo_result.tables["regulators"].cluster.value_counts() == 1).all()
    assert summary.name_go_id.tolist() == [programme.go_id for programme in PROGRAMMES]
    assert demo_result.summary().startswith("Note: These data are simulated")


@pytest.mark.slow
def test_variance_screen_needs_no_survival(tmp_path):
    result = analyze(**own_files(tmp_path) | {"clinical": []}, **QUICK, screen="variance")
    variance = np.log2(BASE.expression[BASE.cna.columns].droplevel(1) + 1).var(axis=1)
    assert result.tables["prescreen"].gene[:150].tolist() == variance.nlargest(150).index.tolist()
    assert "risk_groups" not in result.tables
    assert "highest variance" in (result.save("out") / "report.html").read_text()


@pytest.mark.slow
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


@pytest.mark.slow
def test_each_change_recomputes_exactly_its_stages(site):
    never_stored = (
        *("Read", "Download", "Merge", "Measure the depth", "Check", "Account for every gene"),
        *("Filter the genes", "Scale the copy number", "Find the regions", "Find the drivers"),
    )

    def recomputed(**changes):
        manifest = analyze("SKCM", **QUICK | changes).manifest
        stages = set(manifest["timings"]) - set(manifest["reused"])
        return {stage for stage in stages if not stage.startswith(never_stored)}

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
            "Test GO enrichment",
            "Name the clusters",
            "Describe the processes",
            "Compare the methods",
        )
    }
    site.files["/datahub/skcm_tcga.tar.gz"] = site.files["/datahub/uvm_tcga.tar.gz"]
    assert recomputed() == everything


@pytest.mark.slow
def test_changed_code_recomputes_everything(site, monkeypatch):
    analyze("SKCM", **QUICK)
    monkeypatch.setattr("ancut_tcga.store.stages.code_version", lambda: "another")
    assert analyze("SKCM", **QUICK).manifest["reused"] == []


@pytest.mark.slow
def test_damaged_cache_files_are_made_again(site, cold_cache):
    first = analyze("SKCM", **QUICK)
    for path in cold_cache.glob("[dts]*/*"):
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content)
    second = analyze("SKCM", **QUICK)
    assert second.manifest["reused"] == []
    pd.testing.assert_frame_equal(first.clusters, second.clusters)


def test_k_is_stable_whatever_the_subsamples_and_levels_hold_each_k(tmp_path):
    brief = own_files(tmp_path) | QUICK | {"k": "gap", "max_k": 5, "gap_references": 10}
    result, skipped = analyze(**brief), analyze(**brief | {"subsamples": 0})
    gap, levels = result.tables["gap"].set_index("k"), result.tables["levels"].set_index("gene")
    assert result.k == skipped.k == gap.index[gap.stability >= 0.75].max() > 1
    assert gap.stability[result.k] == result.tables["cluster_summary"].stability.min()
    assert levels.nunique().to_dict() == {"k2": 2, "k3": 3, "k4": 4, "k5": 5}
    assert levels[f"k{result.k}"][result.clusters.gene].tolist() == result.clusters.cluster.tolist()


def test_hubs_are_core_and_a_stray_gene_is_not(demo_result):
    genes = demo_result.clusters.set_index("gene")
    stray = planted_programmes()[genes.index] == "background"
    assert stray.any() and not genes.core[stray].any()
    assert genes.core[~stray].mean() > 0.95
    assert genes.core[", ".join(demo_result.tables["cluster_summary"].hubs).split(", ")].all()


@pytest.mark.slow
def test_expression_alone_and_genes_without_a_process(tmp_path):
    files = own_files(tmp_path) | {"regulators": "None"}
    result = analyze(**files, **QUICK, gene_filter="none")
    filtered = analyze(**files, **QUICK)
    assert len(filtered.clusters) < len(result.clusters) == QUICK["top_genes"]
    assert len(result.expression) == BASE.patients.OS_MONTHS.count()
    assert (
        adjusted_rand_score(planted_programmes()[result.clusters.gene], result.clusters.cluster)
        > 0.8
    )
    # Genes without a process are in no background.
    best = result.enrichment.iloc[0]
    drawn = result.clusters.gene[result.clusters.cluster == 1].isin(filtered.clusters.gene).sum()
    tail = hypergeom.sf(best.overlap - 1, len(filtered.clusters), best.term_size, drawn)
    assert best.p == pytest.approx(tail, rel=1e-9, abs=0)
    assert "did not help" not in result.summary()
    assert "No regulator was given" in (result.save("out") / "report.html").read_text()


@pytest.mark.parametrize("reference", [slice(None), slice(40)])
def test_variance_screen_refuses_z_scores(tmp_path, reference):
    logs = np.log2(BASE.expression).T
    z = ((logs - logs[reference].mean()) / logs[reference].std()).T
    with pytest.raises(InputError, match="z-scores"):
        analyze(**own_files(tmp_path, expression=z), **QUICK, screen="variance")


def test_variance_screen_reads_the_unscaled_profile_whatever_the_transform():
    files = demo.study_files(BASE)
    z = BASE.expression.sub(BASE.expression.mean(axis=1), axis=0).div(
        BASE.expression.std(axis=1), axis=0
    )
    files["z.txt"] = z.to_csv(sep="\t").encode()
    files["meta_z.txt"] = (
        b"genetic_alteration_type: MRNA_EXPRESSION\ndatatype: Z-SCORE\ndata_filename: z.txt\n"
        b"stable_id: rna_seq_v2_mrna_median_Zscores\n"
    )
    Path("both.tar.gz").write_bytes(demo.packed(files))
    settings = LOCAL_GO | QUICK | {"screen": "variance"}
    ranked, plain = (analyze("both.tar.gz", **settings, transform=x) for x in ("ranks", "none"))
    pd.testing.assert_frame_equal(ranked.tables["prescreen"], plain.tables["prescreen"])
    del files["meta_mrna_seq_v2_rsem.txt"]
    Path("z.tar.gz").write_bytes(demo.packed(files))
    with pytest.raises(InputError, match="z-scores"):
        analyze("z.tar.gz", **settings)
