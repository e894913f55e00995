import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import CNA, ENTREZ, IDS, NAMES, SYMBOLS, account, cohort, saved, tsv

from ancut_tcga import InputError, limits
from ancut_tcga.formats import maf
from ancut_tcga.formats.mutation_classes import changes_protein
from ancut_tcga.formats.mutations import read_mutations
from ancut_tcga.sources.in_memory import InMemory
from ancut_tcga.sources.inputs import fetch_sources
from ancut_tcga.sources.sites import Sites
from ancut_tcga.sources.study import read_study
from support import study_of

# Simulated: gene n is changed in the first 3 n + 2 patients, and 36 have a silent mutation.
CALLS = pd.DataFrame(np.arange(36)[:, None] < 3 * np.arange(6) + 2, IDS[:36], SYMBOLS[:6]) * 1.0
HEADER = ["Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode", "Note"]
MAF = pd.DataFrame(
    [(gene, "Missense_Mutation", x, "a") for (x, gene), hit in CALLS.stack().items() if hit]
    + [(SYMBOLS[0], "Silent", sample, "b") for sample in CALLS.index],
    columns=HEADER,
)
TEXT = tsv(MAF, index=False)


def read(content):
    content = tsv(content, index=False) if isinstance(content, pd.DataFrame) else content
    content = content.encode() if isinstance(content, str) else content
    return read_mutations(batches(content), NAMES, "f.maf")


def batches(content):
    return maf.stream_batches(io.BytesIO(content), "f.maf", lambda read: read(io.BytesIO(content)))


def on_disk(content=TEXT, name="mutations"):
    Path("f.maf").write_bytes(content.encode() if isinstance(content, str) else content)
    return {"regulators": ["cna=cna.tsv", f"{name}=f.maf"]}


def workbook():
    MAF.to_excel(file := io.BytesIO(), index=False)
    return file.getvalue()


FORMS = {
    "plain": lambda: TEXT,
    "gzip": lambda: gzip.compress(TEXT.encode()),
    "comments": lambda: "#version 2.4\n## made by\tsomething\n" + TEXT + "# end\n\n",
    "Windows": lambda: "\ufeff" + TEXT.replace("\n", "\r\n"),
    "R": lambda: MAF.to_csv(sep="\t", quoting=2, index_label=False),
    "CSV": lambda: MAF.assign(Note="a, b").to_csv(index=False),
    "Parquet": MAF.to_parquet,
    "workbook": workbook,
    "joined twice": lambda: TEXT * 2,
    "short rows": lambda: TEXT.replace("\tb\n", "\n"),
    "stray quotes and bytes": lambda: TEXT.replace("\ta\n", '\t"caf\xe9\n').encode("latin-1"),
    "Xena": lambda: tsv(MAF.set_axis(["gene", "effect", "sample", "x"], axis=1), index=False),
    "IDs": lambda: tsv(
        MAF.assign(
            Entrez_Gene_Id=MAF.Hugo_Symbol.map(dict(zip(SYMBOLS, ENTREZ, strict=True)))
        ).assign(Hugo_Symbol="Unknown")
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_calls(form):
    found = study_of(**saved(**on_disk(FORMS[form]()))).regulators["mutations"]
    pd.testing.assert_frame_equal(found.values, CALLS)
    assert found.kind == "0/1"


@pytest.mark.parametrize(
    ("changes", "classes"),
    [
        (True, "Frame_Shift_Del Frame_Shift_Ins In_Frame_Del In_Frame_Ins Missense_Mutation"),
        (True, "Nonsense_Mutation Nonstop_Mutation Splice_Site Translation_Start_Site"),
        (True, "Start_Codon_SNP stop_gained splice_region_variant&missense_variant stopgain"),
        (True, "inframe_deletion splice_donor_variant start_lost nonsynonymous_SNV splicing"),
        (False, "Silent Intron IGR 3'UTR 5'UTR 3'Flank 5'Flank RNA lincRNA Splice_Region"),
        (False, "Targeted_Region De_novo_Start_InFrame synonymous_variant stop_retained_variant"),
        (False, "splice_donor_region_variant,intron_variant ncRNA_splicing NMD_transcript_variant"),
        (None, "SNP exonic Unknown"),
    ],
)
def test_classes(changes, classes):
    assert {x: changes_protein(x) for x in classes.split()} == dict.fromkeys(
        classes.split(), changes
    )


def test_germline_calls_and_unknown_classes_do_not_count():
    extra = [(SYMBOLS[7], "Nonsense_Mutation", "P38", "Germline"), (SYMBOLS[7], "odd", "P39", "")]
    table = pd.concat([MAF, pd.DataFrame(extra, columns=HEADER)])
    table = table.rename(columns={"Note": "Mutation_Status"})
    found = read(table)
    pd.testing.assert_frame_equal(found.values, CALLS.reindex([*CALLS.index, *IDS[38:]]).fillna(0))
    text = account(**on_disk(tsv(table, index=False)))
    assert "not counted: Silent (36) and Germline (1)" in text
    assert "unknown class were not counted: odd (1)" in text


def test_old_symbols_join_the_current_ones():
    old = NAMES.table[NAMES.table.prev_symbol.str.fullmatch(r"C\d+orf\d+")].iloc[0]
    rows = [(old.prev_symbol, "Splice_Site", "a", ""), (old.symbol, "Splice_Site", "b", "")]
    assert read(pd.DataFrame(rows, columns=HEADER)).values.to_dict() == {
        old.symbol: {"a": 1, "b": 1}
    }


def test_patient_who_was_not_sequenced_is_not_wild_type():
    found = cohort(**on_disk())
    assert found.samples["sample"][found.samples.code == "no_regulator"].tolist() == IDS[36:]
    assert "Left out 4 samples with no row in f.maf" in account(**on_disk())


@pytest.mark.parametrize("separator", ["\t", ","])
def test_listed_samples_without_a_variant_are_wild_type(separator):
    text = f"#Sequenced_Samples: {' '.join(IDS[30:38]).lower()}\n" + TEXT.replace("\t", separator)
    calls = cohort(**on_disk(text)).regulators["mutations"]
    pd.testing.assert_frame_equal(calls, CALLS.reindex(IDS[:38], fill_value=0))


@pytest.mark.parametrize("listed", ["TCGA-AA-0001-01", "TCGA-AA-0001", "TCGA.AA.0001.01B"])
def test_list_in_another_spelling_hides_no_mutation(listed):
    rows = [(SYMBOLS[0], "Splice_Site", "TCGA-AA-0001-01A-11D-A39W-08", "")]
    text = f"#sequenced_samples: {listed} TCGA-AA-0001-06\n"
    values = read(text + tsv(pd.DataFrame(rows, columns=HEADER), index=False)).values
    assert values[SYMBOLS[0]].to_dict() == {rows[0][2]: 1, "TCGA-AA-0001-06": 0}


ROWS = st.tuples(
    st.sampled_from(SYMBOLS[:5]),
    st.sampled_from(["Silent", "Intron", "Missense_Mutation", "Frame_Shift_Del"]),
    st.sampled_from(IDS[:6]),
    st.text('a"#, \r', max_size=4).map(lambda note: note.replace("\r", "é")),
)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(ROWS, max_size=30), st.integers(60, 400))
def test_calls_agree_with_a_crosstab_wherever_the_batches_end(rows, batch_bytes):
    rows = [(SYMBOLS[0], "Splice_Site", sample, "x") for sample in ("a", "b")] + rows
    table = pd.DataFrame(rows, columns=HEADER)
    hits = table[~table.Variant_Classification.isin(["Silent", "Intron"])]
    expected = pd.crosstab(hits.Tumor_Sample_Barcode, hits.Hugo_Symbol).clip(upper=1)
    expected = expected.reindex(sorted(set(table.Tumor_Sample_Barcode)), fill_value=0)
    with pytest.MonkeyPatch.context() as patch:
        for module in ("maf", "glimpse"):
            patch.setattr(f"ancut_tcga.formats.{module}.HEAD_BYTES", 130)
        patch.setattr(maf, "_BATCH_BYTES", batch_bytes)
        found = read("".join("\t".join(row) + "\n" for row in [HEADER, *rows]))
    assert found.values.to_dict() == expected.to_dict()
    assert found.account.mutations.counted == len(hits)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 400), st.integers(0, 40), st.binary(max_size=6))
def test_any_damage_is_read_or_refused(at, length, junk):
    content = TEXT.encode()[:1200]
    content = content[: content.rfind(b"\n") + 1]
    try:
        values = read(content[:at] + junk + content[at + length :]).values
    except InputError as error:
        assert "f.maf" in str(error)
    else:
        assert values.isin([0, 1]).all(axis=None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tsv(MAF.drop(columns=HEADER[1])), "no column Variant_Classification"),
        (TEXT.replace("Missense_Mutation", "SNV"), "57 rows with 'SNV'"),
        (TEXT.replace("Missense_Mutation", "Silent"), "No somatic mutation"),
        (TEXT.replace("\tP00\t", "\t\t", 1), "row 2 names no sample"),
        (TEXT.replace("\tP00\ta", "", 1), "row 2: 2 cells"),
        (TEXT.replace("\tP00", "\tx\tP00", 1), "row 2: 5 cells"),
        (TEXT[:-4], "last row.*cut short"),
        (gzip.compress(TEXT.encode())[:-9], "damaged gzip"),
        (tsv(MAF.assign(Hugo_Symbol="probe")), "0% of the genes"),
        (tsv(MAF.assign(Tumor_Sample_Barcode="TUMOR")), "one sample"),
    ],
    ids=range(10),
)
def test_bad_files_are_refused(content, message):
    with pytest.raises(InputError, match=message):
        study_of(**saved(**on_disk(content)))


@pytest.mark.parametrize("limit", ["MUTATIONS", "UNPACKED_BYTES", "TABLE_CELLS", "SAMPLES"])
def test_limits(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 30)
    with pytest.raises(InputError, match="over the limit"):
        read(TEXT)


def test_a_long_file_is_counted_before_most_of_it_is_parsed(monkeypatch):
    copies = 200
    content = tsv(pd.concat([MAF] * copies), index=False).encode()
    monkeypatch.setattr(maf, "HEAD_BYTES", 1000)
    monkeypatch.setattr(maf, "_BATCH_BYTES", 10_000)
    monkeypatch.setattr(limits, "MUTATIONS", copies * len(MAF))
    rows = pd.concat([batch.rows for batch in batches(content)])
    assert rows["sample"].tolist() == MAF.Tumor_Sample_Barcode.tolist() * copies

    monkeypatch.setattr(limits, "MUTATIONS", len(rows) - 1)
    parsed = []
    with pytest.raises(InputError, match="over the limit"):
        parsed += (len(batch.rows) for batch in batches(content))
    assert 0 < sum(parsed) < len(rows) / 20


def test_account_names_the_tested_genes_with_their_carriers():
    text = account(**on_disk())
    assert "57 protein-changing mutations in 6 genes; 36 samples" in text
    tested = ", ".join(f"{SYMBOLS[n]} ({3 * n + 2})" for n in (5, 4, 3, 2))
    assert f"the 5 of 6 with at least 5 carriers and 5 others, which are {tested} and" in text
    assert "also differ in that gene's copy number" not in text


def test_mutation_that_goes_with_its_own_copy_number_gets_a_note():
    cna = CNA.copy()
    cna.loc[SYMBOLS[5], IDS[:17]] -= 1
    assert f"The carriers of {SYMBOLS[5]} (r = -0." in account(cna=cna, **on_disk())


def test_carriers_are_counted_among_the_samples_that_are_used():
    with pytest.raises(InputError, match=f"commonest, {SYMBOLS[5]}, has 4. Leave mutations out"):
        cohort(cna=CNA.iloc[:, 13:], **on_disk(), screen="variance")


@pytest.mark.parametrize(("name", "factor"), [("snv", 1), ("cna2", 1), ("mutations", 3)])
def test_matrix_of_calls_or_counts_is_a_0_1_assay(name, factor):
    found = study_of(**saved(**on_disk(tsv(CALLS.T * factor), name))).regulators[name]
    assert found.kind == "0/1"
    pd.testing.assert_frame_equal(found.values, CALLS)


def test_frames_of_flags_and_of_mutations_with_a_bare_sample():
    bare = pd.concat([MAF, pd.DataFrame({"Tumor_Sample_Barcode": IDS[36:]})])
    everyone = CALLS.reindex(IDS, fill_value=0)
    for frame in (bare, everyone.astype(bool)):
        objects, sites = InMemory(), Sites.from_environment()
        chosen = objects.settings("", saved(regulators={"mutations": frame}))
        study = read_study(fetch_sources(chosen, sites, objects), NAMES, chosen, sites.cache)
        pd.testing.assert_frame_equal(study.regulators["mutations"].values, everyone)
