"""Files that are fetched or kept only for a run that asks for them."""

import hashlib
import io
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from urllib3.util import Retry

from ancut_tcga import InputError, Settings, SourceUnavailable, analyze
from ancut_tcga.runs.check import check_inputs
from ancut_tcga.sources import demo, sites, transfer
from ancut_tcga.sources.inputs import fetch_sources
from ancut_tcga.sources.sites import Sites
from support import LOCAL_GO, QUICK, small_cohort, study_of

BASE = small_cohort()
SAMPLES, GENES = BASE.expression.columns, BASE.expression.index.get_level_values(0)
ARCHIVE = "/datahub/skcm_tcga.tar.gz"
MIRNA = "/xena/download/TCGA.SKCM.sampleMap/miRNA_{}_gene.gz"
MAF = pd.DataFrame(
    {
        "Hugo_Symbol": GENES[0],
        "Variant_Classification": ["Missense_Mutation"] * 20 + ["Silent"] * 60,
        "Tumor_Sample_Barcode": SAMPLES[:80] + "A-11D-A39W-08",
    }
)


def profile(name, table, alteration, datatype):
    meta = f"stable_id: {name}\ndatatype: {datatype}\ngenetic_alteration_type: {alteration}\n"
    return {
        f"data_{name}.txt": table.to_csv(sep="\t", index=datatype != "MAF").encode(),
        f"meta_{name}.txt": f"{meta}data_filename: data_{name}.txt".encode(),
    }


def with_mutations():
    cases = "stable_id: skcm_tcga_sequenced\ncase_list_ids: " + "\t".join(SAMPLES[:100])
    files = demo.study_files(BASE, "skcm_tcga") | profile(
        "mutations", MAF, "MUTATION_EXTENDED", "MAF"
    )
    return files | {"case_lists/cases_sequenced.txt": cases.encode()}


def assert_mutations(cohort):
    calls = study_of(cohort=cohort, regulators=["mutations"], **LOCAL_GO).regulators["mutations"]
    assert calls.values[GENES[0]].tolist() == [1] * 20 + [0] * 80


def downloads(site, path=ARCHIVE):
    return sum(request[:2] == (path, 200) for request in site.log)


def test_studys_maf_is_kept_only_once_it_is_asked_for(site):
    site.files[ARCHIVE] = demo.packed(with_mutations(), "skcm_tcga")
    plain = Sites.from_environment().study("SKCM", "firehose")
    with tarfile.open(fileobj=io.BytesIO(plain.path.read_bytes())) as archive:
        assert not [name for name in archive.getnames() if "data_mut" in name or "cases" in name]
    with pytest.raises(SourceUnavailable, match="not in the cache with its mutations"):
        Sites.from_environment(offline=True).study("SKCM", "firehose", ["mutations"])
    for _ in range(2):
        assert_mutations("SKCM")
    assert Sites.from_environment().study("SKCM", "firehose").path == plain.path
    assert downloads(site) == 2


def test_copy_with_the_maf_serves_a_default_run_too(site):
    site.files[ARCHIVE] = demo.packed(with_mutations(), "skcm_tcga")
    assert_mutations("SKCM")
    assert Sites.from_environment(offline=True).download_bytes("SKCM", "firehose") == 0
    study_of(cohort="SKCM", **LOCAL_GO)
    assert downloads(site) == 1


def test_study_without_a_maf_is_not_downloaded_again_to_say_so(site):
    study_of(cohort="SKCM", **LOCAL_GO)
    with pytest.raises(InputError, match=r"has no mutations.*mutations=FILE"):
        assert_mutations("SKCM")
    assert downloads(site) == 1


def test_maf_of_a_local_archive_or_folder():
    Path("a.tar.gz").write_bytes(demo.packed(with_mutations()))
    Path("study/case_lists").mkdir(parents=True)
    for name, content in with_mutations().items():
        Path("study", name).write_bytes(content)
    assert_mutations("a.tar.gz")
    assert_mutations("study")
    Path("study/data_mutations.txt").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(InputError, match="Git LFS pointer"):
        assert_mutations("study")


def test_a_maf_near_the_limit_is_counted_and_then_read_whole_wherever_it_is(monkeypatch):
    Path("a.tar.gz").write_bytes(demo.packed(with_mutations()))
    MAF.to_csv("a.maf.gz", sep="\t", index=False)
    monkeypatch.setattr("ancut_tcga.formats.maf.HEAD_BYTES", 500)
    monkeypatch.setattr("ancut_tcga.formats.maf._BATCH_BYTES", 500)
    monkeypatch.setattr("ancut_tcga.limits.MUTATIONS", len(MAF))
    for regulator in ("mutations", "mutations=a.maf.gz"):
        study = study_of(cohort="a.tar.gz", regulators=[regulator], **LOCAL_GO)
        assert study.regulators["mutations"].values[GENES[0]].tolist()[:80] == [1] * 20 + [0] * 60


def measured(samples, features):
    values = np.random.default_rng(0).random((len(features), len(samples))).round(2)
    return pd.DataFrame(values, pd.Index(features, name="gene"), samples)


@pytest.mark.parametrize(("older", "chosen"), [(75, "hm27"), (64, "hm450")])
def test_methylation_platform_with_more_of_the_cohort_is_taken(site, older, chosen):
    strangers = [f"TCGA-YY-{2000 + n}-01" for n in range(50)]
    platforms = {"hm450": [*SAMPLES[:64], *strangers], "hm27": SAMPLES[-older:]}
    files = demo.study_files(BASE, "skcm_tcga")
    for name, samples in platforms.items():
        table = measured(samples, GENES[:30])
        files |= profile(f"methylation_{name}", table, "METHYLATION", "CONTINUOUS")
    site.files[ARCHIVE] = demo.packed(files, "skcm_tcga")
    study_of(cohort="SKCM", **LOCAL_GO)
    found = study_of(cohort="SKCM", regulators=["methylation"], **LOCAL_GO).regulators[
        "methylation"
    ]
    assert found.profile == f"methylation_{chosen}"
    assert list(found.account.platforms.values()) == [64, older]


def serve_mirna(site, **counts):
    for platform, count in counts.items():
        table = measured(SAMPLES[:count], [f"MIMAT{n:07}" for n in range(30)])
        site.files[MIRNA.format(platform)] = table.to_csv(sep="\t").encode()


@pytest.mark.parametrize(
    ("counts", "chosen"),
    [({"GA": 90}, "GA"), ({"HiSeq": 5, "GA": 90}, "GA"), ({"HiSeq": 90, "GA": 90}, "HiSeq")],
)
def test_mirna_platform_with_more_of_the_cohort_is_taken_offline_too(site, counts, chosen):
    serve_mirna(site, **counts)
    values = {"cohort": "SKCM", "regulators": ["mirna"], **LOCAL_GO}
    assert len(study_of(**values).regulators["mirna"].values) == 90
    text = check_inputs(Settings().changed(**values), offline=True)
    assert f"miRNA (miRNA_{chosen}_gene.gz)" in text
    assert ("90 on miRNA_GA_gene.gz" in text) == (len(counts) == 2)


def test_a_fault_does_not_change_the_platform(site, monkeypatch):
    monkeypatch.setattr(transfer, "RETRY", Retry(total=0))
    serve_mirna(site, HiSeq=90, GA=20)
    site.faults = [lambda request: request.reply(503)]
    with pytest.raises(SourceUnavailable, match="HTTP 503"):
        Sites.from_environment().mirna("SKCM")


def test_msigdb_is_fetched_only_when_asked_for_and_is_pinned(site, monkeypatch):
    name, content = sites.MSIGDB_FILES["hallmark"][0], b"HALLMARK_A\tna\tTP53\tMYC\n"
    site.files[path := f"/msigdb/{name}"] = content
    monkeypatch.delenv("ANCUT_TCGA_MSIGDB_URL")
    monkeypatch.setattr(sites, "_MSIGDB", f"{site.url}/msigdb")

    def collections(*names):
        settings = Settings().changed(cohort="SKCM", gene_sets=list(names), **LOCAL_GO)
        return fetch_sources(settings, Sites.from_environment()).gene_sets

    assert collections() == collections("go-mf") == {}
    assert not downloads(site, path)
    with pytest.raises(SourceUnavailable, match=r"MD5 is.*\n.*--gene-sets"):
        collections("hallmark")
    monkeypatch.setitem(sites.MSIGDB_FILES, "hallmark", (name, hashlib.md5(content).hexdigest()))
    for _ in range(2):
        assert collections("hallmark")["hallmark"].path.read_bytes() == content
    assert [request[0] for request in site.log].count(path) == 2


def test_msigdb_mirror_may_hold_another_release(site):
    site.files[f"/msigdb/{sites.MSIGDB_FILES['reactome'][0]}"] = b"REACTOME_A\tna\tTP53\n"
    assert Sites.from_environment().gene_sets("reactome").status == "downloaded"
    assert Sites.from_environment(offline=True).gene_sets("reactome").status == "not checked"


@pytest.mark.slow
@pytest.mark.parametrize("screen", ["cox", "none"])
def test_frames_of_segments_and_mutations_give_what_their_files_give(screen):
    Path("a.tar.gz").write_bytes(demo.packed(demo.study_files(BASE)))
    copies = BASE.cna.droplevel(1)
    at = np.arange(len(copies))
    places = pd.DataFrame({"gene": copies.index, "chrom": at % 22 + 1, "start": at * 1000 + 1})
    places["end"] = places.start + 999
    segments = copies.stack().rename_axis(["gene", "ID"]).rename("seg.mean").reset_index()
    segments = segments.merge(places).drop(columns="gene")
    programme = demo.planted_programmes().pipe(lambda x: x.index[x == "cell cycle"])
    level = BASE.expression[GENES.isin(programme)].rank(axis=1).mean()
    classes = np.where(level > level.quantile(0.7), "Nonsense_Mutation", "Silent")
    maf = pd.DataFrame({"gene": GENES[0], "effect": classes, "sample": SAMPLES})
    for name, table in (("a.seg", segments), ("a.maf", maf), ("places", places)):
        table.to_csv(name, sep="\t", index=False)
    brief = QUICK | LOCAL_GO | {"subsamples": 0, "permutations": 0, "screen": screen}
    frames, files = (
        analyze("a.tar.gz", regulators={"cna": a, "mutations": b}, gene_positions=c, **brief)
        for a, b, c in ((segments, maf, places), ("a.seg", "a.maf", "places"))
    )
    for name in ("clusters", "regulators"):
        pd.testing.assert_frame_equal(frames.tables[name], files.tables[name])
    assert set(frames.tables["regulators"].query("assay == 'mutations'").region) == {GENES[0]}
    assert frames.manifest["model"]["assisted"]
