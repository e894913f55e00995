"""Matrices as programs export them: which columns are genes, which are samples, and the header."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tiny import (
    CLINICAL,
    CNA,
    COUNTS,
    ENSEMBL,
    ENTREZ,
    EXPRESSION,
    IDS,
    NAMES,
    SYMBOLS,
    account,
    assay,
    assert_reads_as,
    cohort,
    saved,
    tsv,
)

from ancut_tcga import InputError
from ancut_tcga.study.gene_names import GeneNames
from support import merged, small_archive

RNG = np.random.default_rng(1)
STARTS, LENGTHS = RNG.integers(10**6, 10**8, 60), RNG.integers(500, 5000, 60)
CHROMOSOMES = np.resize([*map(str, range(1, 23)), "X"], 60)
OTHER_ENTREZ, OTHER_ENSEMBL = np.roll(ENTREZ, 1), np.roll(ENSEMBL, 1)


def led_by(columns, table=COUNTS, **options):
    """The table's values, after these columns."""
    both = pd.concat([pd.DataFrame(columns), table.reset_index(drop=True)], axis=1)
    return tsv(both, index=False, **options)


def joined(form):
    return [form.format(s=s, e=e, g=g) for s, e, g in zip(SYMBOLS, ENTREZ, ENSEMBL, strict=True)]


def line(*cells):
    return "\t".join(map(str, cells)) + "\n"


def under_header(text, *lines):
    header, body = text.split("\n", 1)
    return f"{header}\n{''.join(lines)}{body}"


ANNOTATION = {"Chr": "chr1;chr1", "Start": [f"{x};{x + 9}" for x in STARTS], "Strand": "+;+"}
FORMS = {
    "R's row numbers": led_by({"": range(1, 61), "external_gene_name": SYMBOLS}),
    "filtered row numbers that are all Entrez IDs": led_by({"": OTHER_ENTREZ, "hgnc": SYMBOLS}),
    "row numbers before Entrez IDs": led_by({"X": range(1, 61), "locus": ENTREZ}),
    "pandas' index, saved twice": led_by({"": range(60), "Unnamed: 0": range(60), "g": SYMBOLS}),
    "probes before symbols": led_by({"probe": [f"{x}_at" for x in STARTS], "name": SYMBOLS}),
    "a gene heading over probes": led_by({"gene": [f"{x}_at" for x in STARTS], "x1": SYMBOLS}),
    "genes last": tsv(COUNTS.assign(what=SYMBOLS), index=False),
    "shifted Entrez IDs": led_by({"Hugo_Symbol": SYMBOLS, "Entrez_Gene_Id": OTHER_ENTREZ}),
    "shifted Ensembl IDs": led_by({"gene_id": OTHER_ENSEMBL, "gene_name": SYMBOLS}),
    "numbered symbols": led_by({"id": list(map("{}|{}".format, SYMBOLS, OTHER_ENTREZ))}),
    "Entrez IDs as floats": led_by({"entrez": joined("{e}.0")}),
    "Ensembl ID and symbol": led_by({"id": joined("{g}.4_{s}")}),
    "DepMap": COUNTS.set_axis(joined("{s} ({e})")).T.to_csv(),
    "DepMap after R": COUNTS.set_axis(joined("{s}..{e}.")).T.to_csv(),
    "DepMap with model columns": led_by(
        {"": range(40), "IsDefault": "Yes", "ModelID": IDS}, COUNTS.T
    ),
    "clinical columns among the genes": tsv(COUNTS.T.assign(age=range(40, 80), OS_time=7)),
    "coordinates": led_by({"gene": SYMBOLS, "chr": CHROMOSOMES, "start": STARTS, "len": LENGTHS}),
    "coordinates under unknown headings": led_by(
        {"gene": SYMBOLS, "contig": CHROMOSOMES, "von": STARTS, "size": LENGTHS}
    ),
    "coordinates in rows": tsv(COUNTS.assign(start=STARTS, bis=STARTS + 9).T),
    "a mean and a total": tsv(COUNTS.assign(baseMean=COUNTS.mean(axis=1), Total=1)),
    "featureCounts": "# Program:featureCounts v2.0.1; Command:featureCounts -a genes.gtf\n"
    + led_by(
        {"Geneid": ENSEMBL, **ANNOTATION, "Length": LENGTHS},
        COUNTS.add_prefix("/data/bam/").add_suffix("_Aligned.sortedByCoord.out.bam"),
    ),
    "HTSeq": tsv(COUNTS) + line("__no_feature", *[10**7] * 40),
    "STAR": under_header(
        led_by({"gene_id": ENSEMBL, "gene_name": SYMBOLS, "gene_type": "protein_coding"}),
        line("N_unmapped", "", "", *[10**7] * 40),
    ),
    "Firehose": under_header(
        led_by({"Hybridization REF": joined("{s}|{e}")}), line("gene_id", *["raw_count"] * 40)
    ),
    "a row of batches": under_header(tsv(COUNTS), line("batch", *np.resize([1, 2], 40))),
    "groups above the samples": line("group", *np.resize(["A", "B"], 40)) + tsv(COUNTS),
    "pandas' two levels": tsv(COUNTS.set_axis([IDS, ["rna"] * 40], axis=1)),
    "GCT 1.2": "#1.2\n60\t40\n" + led_by({"Name": ENSEMBL, "Description": SYMBOLS}),
    "GCT 1.3": "#1.3\n60\t40\t2\t2\n"
    + under_header(
        led_by({"id": SYMBOLS, "note": "x", "Q1": COUNTS.P00.to_numpy()}),
        line("age", "na", "na", *range(30, 70)),
        line("sex", "na", "na", *["F"] * 40),
    ),
    "GEO": line("!Series_summary", '"Words, words; words"') * 90
    + line("!Sample_title", *[f'"tumour {x}"' for x in range(40)])
    + "!series_matrix_table_begin\n"
    + led_by({"ID_REF": SYMBOLS}, quoting=2)
    + "!series_matrix_table_end\n",
    "a header after #": "## made by a script\n#" + tsv(COUNTS),
    "a comment as wide as the header": "#" + line("group", *["A"] * 40) + tsv(COUNTS),
}


@pytest.mark.parametrize("form", FORMS)
def test_export_reads_as_the_plain_table(form):
    assert_reads_as(assay(FORMS[form]), COUNTS)


@pytest.mark.parametrize("table", [EXPRESSION, CNA, CNA.round().astype(int)])
def test_lengths_and_positions_are_no_samples_on_any_scale(table):
    found = assay(table.assign(size=LENGTHS, where=STARTS, contig=np.resize(range(1, 23), 60)))
    assert_reads_as(found, table)
    assert found.account.not_samples == ["contig", "size", "where"]


@pytest.mark.parametrize("table", [COUNTS, EXPRESSION, CNA])
def test_samples_with_odd_names_stay(table):
    table = table.rename(columns={"P00": "HeLa", "P01": "SUM149PT", "P02": "GC_7b"})
    assert_reads_as(assay(table), table)


def test_sample_with_odd_values_stays_if_it_is_named_like_the_others_or_known():
    table = EXPRESSION.assign(P00=STARTS, Length=LENGTHS)
    assert_reads_as(assay(table, samples=["length"]), table)


def test_summaries_and_labels_are_neither_samples_nor_genes():
    table = EXPRESSION.assign(AveExpr=EXPRESSION.mean(axis=1), max=EXPRESSION.max(axis=1))
    table.loc["class"], table.loc["lib.size"] = 1.0, 1e6
    assert_reads_as(assay(table), EXPRESSION)


def test_second_measure_is_not_a_second_sample():
    p_values = CNA.abs().add_suffix(".Detection Pval")
    assert_reads_as(assay(EXPRESSION.join(p_values)), EXPRESSION)
    with pytest.raises(InputError, match=r"several columns for each sample \(COUNT, FPKM"):
        assay(COUNTS.add_suffix("_count").join(EXPRESSION.add_suffix("_FPKM")))


def test_symbol_and_number_are_one_gene_only_if_they_agree():
    joined = [f"{symbol}.{entrez}" for symbol, entrez in zip(SYMBOLS, ENTREZ, strict=True)]
    assert_reads_as(assay(EXPRESSION.set_axis(joined).T), EXPRESSION)
    assert NAMES.resolve([f"{SYMBOLS[0]}.{ENTREZ[1]}"]) == (None, 0)


def test_numbered_samples_are_told_from_entrez_ids():
    numbered = COUNTS.set_axis(ENTREZ[:40], axis=1)
    assert_reads_as(assay(numbered), numbered)
    assert_reads_as(assay(numbered.T), numbered)
    both = numbered.set_axis(ENTREZ)[40:].rename_axis("id")
    expected = numbered[40:]
    with pytest.raises(InputError, match="--orientation"):
        assay(both)
    assert_reads_as(assay(both, samples=ENTREZ[:40]), expected)
    assert_reads_as(assay(both.T, orientation="genes-in-columns"), expected)


def test_two_columns_of_symbols_need_the_flag():
    text = led_by({"near": np.roll(SYMBOLS, 1), "target": SYMBOLS})
    with pytest.raises(InputError, match="--gene-column"):
        assay(text)
    assert_reads_as(assay(text, gene_column="Target"), COUNTS)
    with pytest.raises(InputError, match="No matrix has a column 'taget'"):
        cohort(gene_column="taget")


def test_german_dates_are_not_entrez_ids():
    rows = [("NAT2", "10", ""), ("SEPTIN10", "151011", "SEPT10"), ("MARCHF5", "54708", "MARCH5")]
    table = pd.DataFrame(rows, columns=["symbol", "entrez_id", "prev_symbol"])
    names = GeneNames(table.assign(alias_symbol="", ensembl_gene_id=""))
    labels = ["10. Sep", "05. Mrz", "10. Okt", "10.09.2023", "10", "10.0"]
    expected = ["SEPTIN10", "MARCHF5", None, None, "NAT2", "NAT2"]
    assert [names.resolve([label])[0] for label in labels] == expected


def test_one_mirna_among_genes_does_not_stop_their_renaming():
    table = CNA.set_axis([*ENSEMBL[:-1], "hsa-mir-150"])
    assert set(assay(table, "copy number").values) == {*SYMBOLS[:-1], "hsa-mir-150"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (led_by({"": range(1, 61)}), "0% of the genes.*row numbers"),
        (tsv(COUNTS, header=False), "has no header"),
        (tsv(COUNTS[["P00"]]), "holds one sample"),
        (tsv(COUNTS.stack().rename_axis(["gene", "sample"])), "long form"),
        (
            under_header(
                tsv(COUNTS.set_axis(np.repeat(IDS[:20], 2), axis=1)),
                line("gene_id", *["raw_count", "scaled_estimate"] * 20),
            ),
            "several columns for each sample",
        ),
        (under_header(tsv(COUNTS[1:]), line(SYMBOLS[0], *["low"] * 40)), "'low' is not a number"),
        ("ID\tchrom\tloc.start\tloc.end\tseg.mean\nP1\t1\t5\t9\t0.1\n", "segments"),
        ("gene_id\tunstranded\tstranded_first\nTP53\t5\t9\n", "one sample's STAR counts"),
        ("##fileformat=VCFv4.2\n#CHROM\tPOS\n1\t5\n", "VCF"),
        ('{"data": [1, 2]}', "JSON"),
    ],
    ids=range(10),
)
def test_other_tables_are_refused_for_what_they_are(text, message):
    with pytest.raises(InputError, match=message):
        assay(text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (gzip.compress(b"X\n\0\0\0\3"), "R data file"),
        (b"\xd0\xcf\x11\xe0\xa1", "old Excel"),
        (small_archive(), "tar archive"),
    ],
    ids=range(4),
)
@pytest.mark.parametrize("setting", ["expression", "clinical", "gene_list"])
def test_other_files_are_refused_for_what_they_are(content, message, setting):
    Path("other").write_bytes(content)
    with pytest.raises(InputError, match=message):
        merged(**saved() | {setting: "other"})


def test_folder_and_swapped_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        merged(**saved() | {"expression": tmp_path})
    with pytest.raises(InputError, match="is a matrix and not a clinical table"):
        cohort(EXPRESSION.reset_index())
    with pytest.raises(InputError, match="holds clinical data"):
        cohort(expression=CLINICAL.set_index("patient"))


@pytest.mark.parametrize(
    ("tables", "caution"),
    [
        ({"expression": EXPRESSION.rename(index=str.capitalize)}, "spelled like mouse genes"),
        ({"cna": CNA.add_prefix("peak ", axis=0)}, "Only 0% of the names in cna.tsv"),
        ({"expression": FORMS["shifted Entrez IDs"]}, "IDs in Entrez_Gene_Id contradict"),
        ({"cna": CNA.assign(von=STARTS)}, "unlike the samples: von"),
        ({"clinical": [CLINICAL, CLINICAL.assign(patient=SYMBOLS[:40])]}, "No ID in clinical1"),
    ],
)
def test_cautions(tables, caution):
    assert caution in account(**tables).partition("Note:")[2]
