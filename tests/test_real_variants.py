"""Uveal melanoma, from its real segments and mutations."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from ancut_tcga import InputError, analyze

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("mirror")]
BRIEF = {"subsamples": 0, "permutations": 0}


def test_segments_give_the_clusters_of_the_values_by_gene(real_data):
    regulator = f"cna={real_data / 'cohorts' / 'uvm.seg'}"
    by_gene = analyze("UVM", **BRIEF).clusters
    by_segment = analyze("UVM", regulators=[regulator], genome="GRCh37", **BRIEF).clusters
    both = by_gene.merge(by_segment, on="gene", how="outer")
    assert both.cluster_x.nunique() > 1
    assert adjusted_rand_score(both.cluster_x, both.cluster_y) >= 0.9
    with pytest.raises(InputError, match="would fit GRCh37"):
        analyze("UVM", regulators=[regulator], genome="GRCh38")


def test_bap1_is_found_and_not_once_the_patients_are_shuffled(real_data):
    file = real_data / "cohorts" / "uvm.maf.gz"
    result = analyze("UVM", regulators={"cna": "", "mutations": file}, **BRIEF)
    assert set(result.tables["regulators"].query("assay == 'mutations'").region) == {"BAP1"}
    tested = result.manifest["reading"]["carriers"]["mutations"]["tested"]
    assert [tested[gene] for gene in ("BAP1", "SF3B1", "EIF1AX")] == [26, 18, 10]

    table = pd.read_csv(file, sep="\t")
    samples = table.Tumor_Sample_Barcode.unique()
    others = dict(zip(samples, np.random.default_rng(0).permutation(samples), strict=True))
    shuffled = table.replace({"Tumor_Sample_Barcode": others})
    null = analyze("UVM", regulators={"cna": "", "mutations": shuffled}, **BRIEF)
    assert "mutations" not in set(null.tables["regulators"].assay)
