import numpy as np
import pandas as pd
import pytest

from ancut_tcga import Result, analyze
from ancut_tcga.cohort.transform import normal_scores
from support import QUICK, own_files, small_cohort


def test_every_gene_of_the_demo_is_accounted_for(demo_result):
    genes = demo_result.tables["genes"].set_index("gene")
    prescreen = demo_result.tables["prescreen"].set_index("gene")
    assert set(genes.index) == set(prescreen.index)
    assert set(genes.index[genes.code == "screened_out"]) == set(prescreen.query("~selected").index)
    assert set(genes.index[genes.code == "no_go"]) == set(
        prescreen.query("selected & ~clustered").index
    )
    clustered = demo_result.clusters.set_index("gene")[["cluster", "membership"]]
    pd.testing.assert_frame_equal(
        genes[genes.reason == ""][clustered.columns], clustered.sort_index(), check_dtype=False
    )
    assert genes.cluster.notna().all()
    assert (genes.aliases != "").mean() > 0.5
    assert not set(genes.aliases.str.split(", ").explode()) & set(genes.index)


@pytest.mark.slow
def test_each_reason_and_the_nearest_cluster(tmp_path, plain_report):
    expression = small_cohort().expression.dropna().copy()
    symbols = expression.index.get_level_values(0)
    sparse, constant, flat, unlisted, *listed = symbols
    expression.iloc[0, :60], expression.iloc[1], expression.iloc[2, :80] = np.nan, 5.0, 0.0
    (tmp_path / "list").write_text("\n".join([*listed[:150], sparse, flat, "NOT-A-GENE"]))
    files = own_files(tmp_path, expression=expression)
    result = analyze(**files, **QUICK, gene_list="list", gene_filter="none")
    genes = Result.load(result.save("out")).tables["genes"].set_index("gene")

    assert set(genes.index) == {*symbols, "NOT-A-GENE"}
    odd = genes.loc[[sparse, constant, flat, unlisted, "NOT-A-GENE"]]
    assert odd.code.tolist() == ["sparse", "flat", "flat", "not_listed", "not_measured"]
    assert odd.cluster.notna().tolist() == [False, False, True, True, False]
    scores = result.tables["scores"].set_index("sample")
    for gene in (flat, unlisted):
        ranked = normal_scores(expression.loc[gene, scores.index].to_numpy().T)[0][:, 0]
        r = scores.corrwith(pd.Series(ranked, scores.index))
        assert f"cluster_{genes.cluster[gene]}" == r.idxmax()
        assert genes.membership[gene] == pytest.approx(r.max(), abs=1e-5)
