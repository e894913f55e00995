from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from programmes import EXPRESSION, GENES, PROGRAMME, cluster_of, simulate
from tiny import NAMES

from ancut_tcga import InputError, Result, analyze
from support import FROZEN, LOCAL_GO

NEW, _, TRUTH = simulate(1)
QUICK = {"k": 3, "subsamples": 0, "screen": "none", "regulators": "none", **LOCAL_GO}


def agreement(scores, result):
    saved = result.tables["scores"].set_index("sample")
    assert set(scores.index) == set(saved.index)
    return scores.corrwith(saved).min(skipna=False)


def test_own_expression_gives_back_the_saved_scores(result):
    assert agreement(result.score(EXPRESSION), result) > 0.9999
    assert agreement(result.score(result.expression), result) > 0.9999


def test_result_of_format_1_can_be_scored():
    old = Result.load(FROZEN / "format-1" / "result")
    assert agreement(old.score(old.expression), old) > 0.999


def test_scores_follow_the_truth_under_the_frames_own_labels_and_order(result):
    frame = NEW.set_axis([f"TCGA-ZZ-{9999 - at}-01A-11R" for at in range(len(NEW))])
    scores = result.score(frame)
    assert scores.index.equals(frame.index)
    assert scores.columns.tolist() == ["cluster_1", "cluster_2", "cluster_3"]
    for programme in range(3):
        score = scores[f"cluster_{cluster_of(result, programme)}"]
        assert np.corrcoef(score, TRUTH[:, programme])[0, 1] > 0.95


def test_gene_ids_order_and_logs_change_nothing(result):
    other = (2**NEW).set_axis(GENES.ensembl_gene_id + ".7", axis=1).iloc[:, ::-1]
    found = result.score(other, expression_scale="normalized")
    pd.testing.assert_frame_equal(found, result.score(NEW))


def test_a_gene_that_was_renamed_since_the_result_is_found(result):
    genes = GENES[:90].set_index("symbol").prev_symbol.str.split("|").str[0]
    old = {new: x for new, x in genes.items() if x and NAMES.resolve([x]) == (new, 1)}
    assert len(old) > 5
    tables = result.tables | {"clusters": result.clusters.replace({"gene": old})}
    dated = replace(result.record, tables=tables, expression=result.expression.rename(columns=old))
    pd.testing.assert_frame_equal(Result(dated).score(NEW), result.score(NEW))


def test_counts_lose_their_depth(result):
    rng = np.random.default_rng(0)
    counts = pd.DataFrame(
        rng.poisson(2 ** (NEW + 8) * rng.uniform(0.3, 4, (len(NEW), 1))), *NEW.axes
    )
    clean = result.score(NEW)
    assert result.score(counts, expression_scale="counts").corrwith(clean).min() > 0.95
    assert result.score(counts, expression_scale="normalized").corrwith(clean).min() < 0.8


def test_a_thin_cluster_gets_no_score_and_spares_the_others(result, caplog):
    thin = f"cluster_{cluster_of(result, 0)}"
    scores = result.score(NEW.drop(columns=[*PROGRAMME.index[3:30], *PROGRAMME.index[30::2]]))
    assert scores[thin].isna().all()
    assert scores.drop(columns=thin).corrwith(result.score(NEW)).dropna().min() > 0.95
    assert scores.notna().all().sum() == 2
    assert f"No score is given for cluster {thin[-1]}" in caplog.text


def test_genes_that_do_not_stand_for_their_cluster_give_no_score(result):
    noisy, passengers = result.expression.copy(), PROGRAMME.index[:8]
    noisy[passengers] = np.random.default_rng(0).normal(size=(len(noisy), 8))
    loose = Result(replace(result.record, expression=noisy))
    scores = loose.score(NEW.drop(columns=PROGRAMME.index[8:30]))
    assert scores.columns[scores.isna().any()].tolist() == [f"cluster_{cluster_of(result, 0)}"]


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (NEW.iloc[:, 88:], {}, "Too few genes to score any cluster: 2 of the result's 90"),
        (NEW[:6], {}, "Only 6 of 6 samples"),
        (NEW, {"k": 2}, "no setting 'k'"),
        (NEW, {"regress_out": "batch"}, "needs a clinical table"),
        (NEW.to_numpy(), {}, "cannot be this ndarray"),
    ],
)
def test_refuses(result, frame, settings, message):
    with pytest.raises(InputError, match=message):
        result.score(frame, **settings)


def test_values_stay_unranked_if_the_results_did():
    skewed = 8**EXPRESSION
    plain = analyze(expression=skewed, transform="none", expression_scale="normalized", **QUICK)
    assert agreement(plain.score(skewed), plain) > 0.9999


def test_what_was_regressed_out_is_removed_again_or_its_absence_is_told(caplog):
    batch = pd.DataFrame({"batch": np.resize(["a", "b"], 100)}, EXPRESSION.index)
    shifted = EXPRESSION + np.outer(batch.batch == "a", np.resize([2, 1, 2, -1], 90))
    adjusted = analyze(expression=shifted, clinical=batch, regress_out="batch", **QUICK)
    assert agreement(adjusted.score(shifted, clinical=batch), adjusted) > 0.9999
    assert agreement(adjusted.score(adjusted.expression, regress_out="none"), adjusted) > 0.99
    one_batch = pd.DataFrame({"batch": "c"}, NEW.index)
    assert adjusted.score(NEW, clinical=one_batch).notna().all(axis=None)
    assert "regressed out" not in caplog.text
    adjusted.score(shifted)
    assert "had batch regressed out" in caplog.text
