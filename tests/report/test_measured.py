import math
from typing import get_args

from ancut_tcga.cohort.depth import DepthAccount
from ancut_tcga.cohort.pairing import Mismatch, PairingAccount
from ancut_tcga.cohort.scale import Evidence
from ancut_tcga.report.measured import pairing_cautions, pairing_line, scale_line, scale_method


def pairing(follows=True, mismatches=0):
    found = [
        Mismatch(copy_number_of=f"A{i}", expression_of=f"B{i}", fit=0.8, own_fit=0.1)
        for i in range(mismatches)
    ]
    return PairingAccount(genes=2000, median_r=0.25 * follows, follows=follows, mismatches=found)


def test_each_reason_not_to_scale_has_its_own_sentence():
    reasons = set(get_args(Evidence)) - {"depth"}
    accounts = [DepthAccount(scaled=False, evidence=reason) for reason in reasons]
    assert len({scale_line(account) for account in accounts}) == len(reasons)
    assert not any(map(scale_method, accounts))


def test_scaled_counts_state_their_log_and_size_factors():
    account = DepthAccount(scaled=True, evidence="depth", log_base=math.e, factor_range=(0.5, 2))
    assert "natural log read counts" in scale_line(account)
    assert "0.50 to 2.00" in scale_line(account)
    assert "logged again" in scale_method(account)
    assert "logged" not in scale_method(DepthAccount(scaled=True, evidence="stated"))


def test_only_a_doubtful_pairing_is_a_caution():
    assert [*pairing_cautions(None), *pairing_cautions(pairing())] == []
    assert "not checked" in pairing_line(None)
    assert "median r 0.25 over 2,000 genes" in pairing_line(pairing())
    [caution] = pairing_cautions(pairing(follows=False))
    assert "mispaired" in caution
    [caution] = pairing_cautions(pairing(mismatches=12))
    assert "copy number of A0 fits the expression of B0" in caution
    assert "24 samples" in caution
    assert "2 more" in caution
