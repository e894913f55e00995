import gzip
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import CLINICAL, CNA, ENSEMBL, EXPRESSION, IDS, NAMES, SYMBOLS, account, saved, tsv

from ancut_tcga import InputError, limits
from ancut_tcga.formats.gene_means import gene_means
from ancut_tcga.formats.gene_positions import read_gene_positions
from ancut_tcga.formats.segments import read_segments
from ancut_tcga.formats.tables import read_table
from ancut_tcga.study.builds import builds_named_in, chromosome_lengths
from support import merged, study_of

# Simulated: 20 genes on each of 1, 9 and X, and three segments on each chromosome.
STARTS = np.tile(np.arange(20) * 5_000_000 + 1_000_001, 3)
PLACES = pd.DataFrame(
    {"gene": SYMBOLS, "chrom": np.repeat(["chr1", "chr9", "chrX"], 20), "start": STARTS}
).assign(end=STARTS + 99_999)
EDGES = [(1, 31_025_000), (31_025_001, 87_000_000), (87_000_001, 120_000_123)]
SEG = pd.DataFrame(
    [(sample, chrom, *edges, 100) for sample in IDS for chrom in "19X" for edges in EDGES],
    columns=["ID", "chrom", "loc.start", "loc.end", "num.mark"],
)
SEG["seg.mean"] = np.random.default_rng(0).normal(0, 0.4, len(SEG)).round(2)
GENES = read_gene_positions(read_table(tsv(PLACES, index=False).encode(), "p"), NAMES, "GRCh37")


def by_hand(table):
    pairs = table.assign(chrom="chr" + table.chrom).merge(PLACES, on="chrom")
    last, first = pairs[["loc.end", "end"]].min(axis=1), pairs[["loc.start", "start"]].max(axis=1)
    pairs["bases"] = (last - first + 1).clip(lower=0)
    pairs["total"] = pairs.bases * pairs["seg.mean"]
    sums = pairs.groupby(["ID", "gene"])[["total", "bases"]].sum()
    return (sums.total / sums.bases).unstack().rename_axis(index=None, columns=None)


EXPECTED = by_hand(SEG)


def text_of(table):
    return table if isinstance(table, str) else tsv(table, index=False)


def read(table, build="GRCh37"):
    return read_segments(read_table(text_of(table).encode(), "f.seg"), GENES, build)


def on_disk(table=SEG, name="f.seg", places=PLACES, **changes):
    """Settings for the tiny cohort with these segments."""
    if table is not None:
        Path(name).write_text(text_of(table))
    Path("places.tsv").write_text(text_of(places))
    return {"regulators": [f"cna={name}"], "gene_positions": "places.tsv", **changes}


def assert_values(assay, expected=EXPECTED):
    pd.testing.assert_frame_equal(assay.values, expected, atol=1e-6)


def headed(*header):
    return SEG.set_axis(header, axis=1)


DIALECTS = {
    "DNAcopy": SEG,
    "no markers": SEG.drop(columns="num.mark"),
    "chr": SEG.assign(chrom="chr" + SEG.chrom),
    "23": SEG.replace({"chrom": {"X": "23"}}),
    "exponents": text_of(SEG).replace("87000000", "8.7E+07"),
    "thousands": SEG.assign(**{"loc.end": SEG["loc.end"].map("{:,}".format)}),
    "GDC": headed("GDC_Aliquot", "Chromosome", "Start", "End", "Num_Probes", "Segment_Mean"),
    "IGV": "#type=COPY_NUMBER\n#track name=a, b\n" + text_of(headed("a", "b", "c", "d", "e", "f")),
    "R": SEG.to_csv(quoting=2),
    "columns in another order": SEG.iloc[:, [5, 1, 2, 3, 0, 4]],
    "German": SEG.to_csv(sep=";", decimal=",", index=False),
    "joined twice": text_of(SEG) * 2,
    "shuffled": SEG.sample(frac=1, random_state=0),
    "other contigs": text_of(SEG) + "P00\tMT\t1\t16000\t3\t2\nP00\tGL000220.1\t1\t9\t3\t2\n",
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_length_weighted_means(dialect):
    assert_values(study_of(**saved(**on_disk(DIALECTS[dialect]))).regulators["cna"])


@pytest.mark.parametrize("kind", ["gz", "xlsx", "parquet"])
def test_other_containers(kind):
    writers = {
        "gz": lambda: Path("f.gz").write_bytes(gzip.compress(text_of(SEG).encode())),
        "xlsx": lambda: SEG.to_excel("f.xlsx", index=False),
        "parquet": lambda: SEG.to_parquet("f.parquet"),
    }
    writers[kind]()
    assert_values(study_of(**saved(**on_disk(None, f"f.{kind}"))).regulators["cna"])


@pytest.mark.parametrize("total", [["Copy_Number"], []])
def test_ascat_gives_copies_and_not_its_last_column(total):
    major, minor = np.random.default_rng(0).integers([[1], [0]], [[4], [2]], (2, len(SEG)))
    columns = {"Copy_Number": major + minor, "Major_Copy_Number": major, "Minor_Copy_Number": minor}
    table = SEG.iloc[:, :4].assign(**columns)
    found = read(table[[*table.columns[:4], *total, *table.columns[-2:]]])
    assert_values(found, by_hand(SEG.assign(**{"seg.mean": np.log2((major + minor) / 2)})))


def test_doubling_a_whole_genome_changes_nothing():
    copies = np.r_[3, [2] * 7, 1, [2] * 14]
    whole = {"chrom": np.arange(23) + 1, "start": 1, "end": chromosome_lengths("GRCh37")[:23]}
    table = pd.concat(pd.DataFrame({"ID": f"x{n}", **whole, "CN": n * copies}) for n in (1, 2))
    values = read(table).values[[SYMBOLS[0], SYMBOLS[20], SYMBOLS[40]]]
    np.testing.assert_allclose(values, [np.log2([1.5, 0.5, 1])] * 2, atol=1e-6)


def test_masked_genes_are_missing_and_never_zero():
    table = SEG.drop(index=SEG.index[(SEG.chrom == "X") & (SEG["loc.start"] > 87e6)]).drop(index=0)
    table.loc[9, "seg.mean"] = np.nan
    found = read(table)
    assert_values(found, by_hand(table.dropna()).dropna(axis=1, how="all"))
    assert found.values.loc[IDS[:2], SYMBOLS[0]].isna().all()
    assert (found.account.segments.genes_not_covered, found.account.segments.without_value) == (
        2,
        1,
    )


def test_overlaps_are_averaged_with_a_note():
    focal = pd.DataFrame([("P00", "1", 1_000_001, 1_050_000, 5, 3.0)], columns=SEG.columns)
    table = pd.concat([SEG, focal])
    assert_values(read(table), by_hand(table))
    assert "segments of one sample overlap 1 time" in account(**on_disk(table))
    touching = SEG.assign(**{"loc.start": SEG["loc.start"] - 1})
    assert read(touching).account.segments.overlapping == 0


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 50), st.integers(1, 30), st.integers(-900, 900)),
        min_size=1,
        max_size=8,
    ),
    st.lists(st.tuples(st.integers(0, 90), st.integers(1, 20)), min_size=1, max_size=6),
    st.sampled_from([0, 23 << 30]),
)
def test_means_agree_with_counting_every_base(segments, genes, offset):
    start, length, value = np.array(segments).T
    first, size = np.array(genes).T
    covers = (np.arange(120) >= start[:, None]) & (np.arange(120) < (start + length)[:, None])
    bases = [covers[:, a : a + b].sum(axis=1) for a, b in genes]
    expected = [x @ value / 100 / x.sum() if x.any() else np.nan for x in bases]
    places = np.array([first, first + size]) + offset
    found = gene_means(start + offset, start + length + offset, value / 100, places)
    np.testing.assert_allclose(found, expected, atol=1e-12)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 18), st.integers(0, 5), st.text('019.eE-,#X\t "', max_size=12))
def test_any_bad_cell_is_read_or_refused(row, column, cell):
    lines = [line.split("\t") for line in text_of(SEG[:18]).splitlines()]
    lines[row][column] = cell
    try:
        values = read("\n".join(map("\t".join, lines))).values
    except InputError as error:
        assert "f.seg" in str(error)
    else:
        assert not np.isinf(values.to_numpy()).any()


def changed(column, value, row=3):
    table = SEG.astype(object)
    table.loc[row, column] = value
    return table


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (changed("loc.end", 140_900_123, 5), "row 7.*past the end of chromosome 9.*fit GRCh37"),
        (changed("loc.end", 300_000_000), "fits neither build"),
        (changed("loc.start", 99_000_000), "row 5.*no stretch"),
        (changed("loc.start", None), "no stretch"),
        (changed("seg.mean", "gain"), "row 5.*not a number"),
        (changed("seg.mean", 1e30), "no number of copies"),
        (changed("ID", None), "row 5 names no sample"),
        (SEG.rename(columns={"seg.mean": "Copy_Number"}), "no number of copies"),
        (SEG.drop(columns="seg.mean"), "num.mark, is not the segments' value"),
        (SEG.drop(columns="ID"), "no column of samples"),
        (SEG[:9], "one sample"),
        (SEG.assign(chrom="2L"), "no human chromosome"),
        (SEG.assign(**{"loc.start": 1, "loc.end": 120}), "touches a gene"),
        (SEG[SEG["seg.mean"].abs() > 0.4], "gains and losses alone"),
        (tsv(SEG, index=False, header=False), "no header"),
    ],
    ids=range(15),
)
def test_bad_segments_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        study_of(**saved(**on_disk(table, genome="GRCh38")))


def test_last_bin_may_pass_the_chromosomes_end():
    assert_values(read(changed("loc.end", 250_000_000, 2)))


@pytest.mark.parametrize("limit", ["SEGMENTS", "GENE_POSITIONS", "SAMPLES"])
def test_limits(limit, monkeypatch, cold_cache):
    monkeypatch.setattr(limits, limit, 40)
    with pytest.raises(InputError, match=r"(f\.seg|places\.tsv) has over the limit of 40"):
        study_of(**saved(**on_disk(changed("ID", "another"))))


def test_gdc_uuids_are_explained():
    table = SEG.replace({"ID": {x: str(uuid.UUID(int=at)) for at, x in enumerate(IDS)}})
    with pytest.raises(InputError, match=r"share no samples.*UUID"):
        merged(**saved(**on_disk(table)))


@pytest.mark.parametrize(
    ("name", "builds"),
    [
        ("data_cna_hg19.seg", ["GRCh37"]),
        ("x.nocnv_grch38.seg.v2.txt", ["GRCh38"]),
        ("hg19_to_HG38.seg", ["GRCh37", "GRCh38"]),
        ("HG38012.b37.seg", []),
    ],
)
def test_builds_in_names(name, builds):
    assert builds_named_in(name) == builds


@pytest.mark.parametrize("name", ["f.seg", "hg19_hg38.seg", "f.hg18.seg", "hg19/f.seg"])
def test_build_is_never_guessed(name):
    Path("hg19").mkdir()
    with pytest.raises(InputError, match="--genome GRCh37"):
        study_of(**saved(**on_disk(name=name, gene_positions="")))


def test_probe_map_is_fetched_once_and_only_for_segments(site):
    table = PLACES.set_axis(["gene", "chrom", "chromStart", "chromEnd"], axis=1)
    path = "/xena/download/gencode.v36.annotation.gtf.gene.probemap"
    site.files[path] = tsv(table.set_axis(pd.Index(ENSEMBL, name="id") + ".1")).encode()
    study_of(**saved(genome="GRCh38"))
    assert not site.log
    for choice in ({"name": "f.hg38.seg"}, {"name": "f.hg19.seg", "genome": "hg38"}):
        assert_values(study_of(**saved(**on_disk(gene_positions="", **choice))).regulators["cna"])
    assert [request[0] for request in site.log] == [path]
    text = account(**on_disk(gene_positions="", **choice))
    assert "says GRCh37, but it was read as GRCh38" in text
    assert "360 segments of 40 samples, named by ID; values from seg.mean; averaged over 60" in text


def test_own_positions_of_transcripts_and_of_other_contigs():
    halves = [PLACES.assign(end=PLACES.start + 9), PLACES.assign(start=PLACES.end - 9)]
    elsewhere = [PLACES[40:].assign(chrom="chrY"), PLACES.assign(chrom="HSCHR6_MHC")]
    twice = PLACES[:1].assign(chrom="chr2")
    biomart = ["Gene name", "Chromosome/scaffold name", "Gene start (bp)", "Gene end (bp)"]
    places = pd.concat([*halves, *elsewhere, twice]).set_axis(biomart, axis=1)
    found = study_of(**saved(**on_disk(places=places))).regulators["cna"]
    assert_values(found, EXPECTED.drop(columns=SYMBOLS[0]))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"places": PLACES.drop(columns="end")}, "not a table of gene positions"),
        ({"places": PLACES.assign(gene="probe_1")}, "No gene in"),
        ({"places": PLACES.assign(end=200_000_001), "genome": "hg19"}, "places.tsv, row 22"),
        ({"regulators": ["cna=cna.tsv"]}, "no regulator is a segment file"),
        ({"regulators": ["methylation=f.seg"]}, "--regulator cna=FILE"),
        ({"regulators": ["mutations=f.seg"]}, "--regulator cna=FILE"),
    ],
)
def test_bad_positions_and_wrong_places(changes, message):
    with pytest.raises(InputError, match=message):
        study_of(**saved(**on_disk(**changes)))


def test_matrices_with_coordinates_or_small_numbers_are_not_segments():
    with_places = PLACES.set_index("gene").join(CNA)
    assert study_of(**saved(cna=with_places)).regulators["cna"].values.shape == (40, 60)
    traits = pd.DataFrame({"id": IDS, "a": 2, "b": 60, "c": CLINICAL.days + 2000, "d": 0.5})
    Path("t.tsv").write_text(text_of(traits))
    found = study_of(**saved(expression=EXPRESSION, regulators=["traits=t.tsv"]))
    assert found.regulators["traits"].values.shape == (40, 4)
