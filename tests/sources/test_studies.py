import io
import tarfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ancut_tcga import InputError, analyze
from ancut_tcga.sources import demo, tcga
from ancut_tcga.sources.archive import StudyFiles
from ancut_tcga.sources.cbioportal import choose_profile
from support import LOCAL_GO, QUICK, small_archive, small_cohort, study_of

BASE = small_cohort()


def write_folder(files):
    Path("study").mkdir()
    for name, content in files.items():
        Path("study", name).write_bytes(content)
    return "study"


def profile_files(name, table, alteration, datatype, stable_id):
    meta = f"stable_id:{stable_id}\r\ndatatype: {datatype}\r\n"
    meta += f"genetic_alteration_type: {alteration}\r\n"
    return {
        f"meta_{name}.txt": f"{meta}data_filename: data_{name}.txt".encode(),
        f"data_{name}.txt": table.to_csv(sep="\t").encode() if table is not None else b"\xff junk",
    }


def test_study_ids(real_data):
    table = pd.read_csv(real_data / "contracts" / "tcga_study_ids.tsv", sep="\t", index_col=0)
    found = {
        code: [tcga.study_id(code, family) for family in tcga.FAMILIES] for code in tcga.CANCERS
    }
    assert found == table.T.to_dict("list")


def test_right_files_are_chosen_in_all_97_studies(real_data):
    inventory = pd.read_csv(real_data / "contracts" / "tcga_file_inventory.tsv", sep="\t").fillna(
        ""
    )
    inventory["data_filename"] = inventory.repo_path.str.rsplit("/", n=1).str[1]
    studies = inventory.sample(frac=1, random_state=0).groupby("study_id")
    assert len(studies) == 97
    for study, files in studies:
        metas = files.to_dict("records")
        if study.endswith("_gdc"):
            expected = ["data_mrna_seq_tpm.txt", "data_cna.txt"]
        elif study.endswith("_2018"):
            expected = ["data_mrna_seq_v2_rsem.txt", "data_log2_cna.txt"]
        else:
            cna = "data_cna.txt" if study == "thca_tcga" else "data_linear_cna.txt"
            expected = ["data_mrna_seq_v2_rsem.txt", cna]
        assert [choose_profile(metas, role).file for role in ("expression", "cna")] == expected
        assert (choose_profile(metas, "methylation") is not None) == study.endswith("_tcga")


def test_real_meta_files(real_data):
    files = StudyFiles.scan(real_data / "contracts/datahub/coadread_tcga", "study")
    assert files.about["cancer_study_identifier"] == "coadread_tcga"
    assert files.profile("z-scores").file == "data_mrna_seq_v2_rsem_zscores_ref_diploid_samples.txt"
    assert files.profile("methylation").file == "data_methylation_hm450.txt"


@pytest.mark.slow
@pytest.mark.parametrize("family", tcga.FAMILIES)
def test_full_run_in_each_family(site, family):
    study = tcga.study_id("LAML", family)
    code = "-03A" if family == "gdc" else "-03"
    expression, cna = (
        t.rename(columns=lambda x: x[:12] + code) for t in (BASE.expression, BASE.cna)
    )
    samples = BASE.samples.assign(SAMPLE_ID=BASE.samples.PATIENT_ID + code)
    files = demo.study_files(replace(BASE, samples=samples), study)
    files = {
        name: content for name, content in files.items() if "rsem" not in name and "cna" not in name
    }
    for name in ("data_clinical_patient.txt", "data_clinical_sample.txt"):
        files[name] = b"#Name\tName\n#About\tAbout\n#STRING\tSTRING\n#1\t1\n" + files[name]
    mrna, copies = "MRNA_EXPRESSION", "COPY_NUMBER_ALTERATION"
    if family == "gdc":
        files |= profile_files("mrna_seq_read_counts", None, mrna, "CONTINUOUS", "rna_seq_mrna")
        files |= profile_files(
            "mrna_seq_tpm", expression.droplevel(0), mrna, "CONTINUOUS", "mrna_seq_tpm"
        )
        files |= profile_files(
            "cna", (cna * 3).round().clip(-2, 2).droplevel(0), copies, "DISCRETE", "cna"
        )
    else:
        kind = ("CONTINUOUS", "linear_CNA") if family == "firehose" else ("LOG2-VALUE", "log2CNA")
        files |= profile_files("cna", None, copies, "DISCRETE", "gistic")
        files |= profile_files("rsem", expression - 30, mrna, "CONTINUOUS", "rna_seq_v2_mrna")
        files |= profile_files("copies", cna.assign(Cytoband="1p36"), copies, *kind)
    files["meta_broken.txt"] = b"\xff\x00: :"
    site.files[f"/datahub/{study}.tar.gz"] = demo.packed(dict(sorted(files.items())), study)
    result = analyze("laml", family=family, **QUICK)
    assert result.manifest["counts"]["samples_used"] == 112
    assert result.manifest["model"]["assisted"]
    assert demo.planted_programmes()[result.clusters.gene[:20]].nunique() == 1


def test_only_usable_members_enter_the_cache(site, cold_cache):
    junk = np.random.default_rng(0).bytes(5_000_000)
    files = demo.study_files(BASE, "skcm_tcga") | {"data_mutations.txt": junk}
    site.files["/datahub/skcm_tcga.tar.gz"] = demo.packed(files, "skcm_tcga")
    study_of(cohort="SKCM")
    assert max(path.stat().st_size for path in cold_cache.rglob("*.*")) < 2_000_000


@pytest.mark.slow
def test_stacked_methylation_and_mirna(site):
    rng = np.random.default_rng(0)
    beta = pd.DataFrame(rng.random(BASE.expression.shape), *BASE.expression.axes).iloc[:, 10:]
    files = demo.study_files(BASE, "skcm_tcga")
    files |= profile_files("methylation", beta, "METHYLATION", "CONTINUOUS", "methylation_hm450")
    site.files["/datahub/skcm_tcga.tar.gz"] = demo.packed(files, "skcm_tcga")
    mirna = pd.DataFrame(
        rng.random((30, 120)), [f"hsa-mir-{i}" for i in range(30)], BASE.expression.columns
    )
    site.files["/xena/download/TCGA.SKCM.sampleMap/miRNA_HiSeq_gene"] = mirna.to_csv(
        sep="\t"
    ).encode()
    result = analyze("skcm_tcga", regulators=["cna", "methylation", "mirna"], **QUICK)
    counts = result.manifest["counts"]
    assert counts["patients_lost_to_regulator"] == {"cna": 5, "methylation": 7, "mirna": 0}
    assert counts["regulator_features"]["mirna"] == 30
    assert "R2 of methylation is inflated" in result.summary()


def test_folder_and_archive_read_alike():
    Path("a.tar.gz").write_bytes(small_archive())
    folder = write_folder(demo.study_files(BASE))
    left, right = (
        study_of(cohort=path, **LOCAL_GO).expression.values for path in ("a.tar.gz", folder)
    )
    pd.testing.assert_frame_equal(left, right)


def test_malformed_clinical_file_does_not_matter_to_the_variance_screen():
    folder = write_folder(demo.study_files(BASE) | {"data_clinical_patient.txt": b"\xff"})
    assert not study_of(cohort=folder, screen="variance", **LOCAL_GO).clinical.tables
    with pytest.raises(InputError, match=r"data_clinical_patient\.txt"):
        study_of(cohort=folder, **LOCAL_GO)


@pytest.mark.parametrize("way", ["relative", "absolute", "link"])
def test_meta_file_cannot_reach_outside_the_folder(tmp_path, way):
    files = demo.study_files(BASE)
    (tmp_path / "outside.txt").write_bytes(files.pop("data_linear_cna.txt"))
    target = {"relative": "../outside.txt", "absolute": tmp_path / "outside.txt", "link": "link"}[
        way
    ]
    files["meta_linear_cna.txt"] += f"data_filename: {target}\n".encode()
    folder = write_folder(files)
    Path(folder, "link").symlink_to(tmp_path / "outside.txt")
    with pytest.raises(InputError, match=r"outside the study|is a link"):
        study_of(cohort=folder, **LOCAL_GO)


def test_archive_members_are_never_written_or_followed(tmp_path):
    files = demo.study_files(BASE)
    (tmp_path / "outside.txt").write_bytes(files.pop("data_linear_cna.txt"))
    with tarfile.open("a.tar", "w") as archive:
        for name, content in (files | {"../escaped.txt": b"x"}).items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        link = tarfile.TarInfo("data_linear_cna.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "outside.txt")
        archive.addfile(link)
    with pytest.raises(InputError, match="is a link"):
        study_of(cohort="a.tar", **LOCAL_GO)
    assert not list(tmp_path.parent.rglob("escaped.txt"))


@pytest.mark.parametrize(
    ("typed", "hint"), [("SKMC", "SKCM"), ("melanoma", "SKCM or UVM"), ("skcm_tgca", "skcm_tcga")]
)
def test_near_miss_gets_a_suggestion(site, typed, hint):
    with pytest.raises(InputError, match=f"Did you mean {hint}"):
        study_of(cohort=typed)
