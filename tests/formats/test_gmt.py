import gzip
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ancut_tcga import InputError, limits
from ancut_tcga.formats.gmt import read_gmt
from ancut_tcga.formats.source import local_source
from ancut_tcga.study.gene_names import GeneNames

_GENES = [
    ("PTPRC", "5788", "", "CD45"),
    ("NECTIN4", "81607", "PVRL4", ""),
    ("CD8A", "925", "", ""),
    ("TAT", "6898", "", ""),
    ("ERVK-9", "9", "", "GAG"),
    ("C1orf43", "25912", "", ""),
    ("SEPTIN2", "4735", "SEPT2", ""),
]
NAMES = GeneNames(
    pd.DataFrame(_GENES, columns=["symbol", "entrez_id", "prev_symbol", "alias_symbol"]).assign(
        ensembl_gene_id=""
    )
)
CLEAN = "A\tna\tPTPRC\tCD8A\tSEPTIN2\nB\t\tNECTIN4\tC1orf43\n"
EXPECTED = {"A": {"PTPRC", "CD8A", "SEPTIN2"}, "B": {"NECTIN4", "C1orf43"}}


def read(content):
    Path("f.gmt").write_bytes(content.encode() if isinstance(content, str) else content)
    return {one.name: one.members for one in read_gmt(local_source("gene sets", "f.gmt"), NAMES)}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        gzip.compress(CLEAN.encode()),
        "\ufeff" + CLEAN.replace("\n", "\t\t\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", ";").replace("na", '"one; two"'),
        "My sets\t\t\n# made\tby\thand\n" + CLEAN,
        CLEAN.replace("na", '5" long, or so'),
        CLEAN.replace("na", '"a ""long"" one,\r\non two lines"'),
        CLEAN.replace("CD8A", ' "CD8A" \t\tCD8A') + CLEAN.replace("CD8A", "CD8A\tCD8A"),
        CLEAN.replace("PTPRC", "CD45").replace("NECTIN4", "PVRL4").replace("CD8A", "925"),
        CLEAN.replace("SEPTIN2", "2-Sep").replace("CD8A", "Cd8a").replace("orf", "ORF"),
        CLEAN.replace("PTPRC", "PTPRC,1.0"),
        "A\tna\tcd45\tcd8a\tseptin2\nB\t\tpvrl4\tc1orf43\n",
    ],
    ids=range(14),
)
def test_forms_that_people_save_read_alike(content):
    assert read(content) == EXPECTED


def test_a_virus_gene_is_not_taken_for_a_human_one():
    assert read(CLEAN + "HIV\t\tgag\ttat\tCD8A\n")["HIV"] == {"gag", "tat", "CD8A"}


def test_sets_of_one_name_are_told_apart_by_their_descriptions():
    assert read("A\tR-1\tCD8A\nA\tR-2\tTAT\n") == {"A (R-1)": {"CD8A"}, "A (R-2)": {"TAT"}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("A\tCD8A\nA\tTAT\n", "no gene sets"),
        ("A\tPTPRC\tCD8A\nB\tTAT\tCD8A\n", "second column"),
        ("A\t\tCD8A\nA\t\tTAT\n", "2 different sets named 'A'"),
        ("\tna\tCD8A\n", "no name"),
        ("A\tna\t1007_s_at\t1053_at\n", "0% of the genes"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        ("<html>\t\tx", "web page"),
    ],
)
def test_a_bad_file_names_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(("limit", "value"), [("GENE_SET_BYTES", 20), ("GENE_SETS", 1)])
def test_limits(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="over the limit"):
        read(CLEAN)


@settings(
    max_examples=150,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.sampled_from(["A", "CD8A", "tat", "\t", "\n", ",", ";", '"', "\0", " ", "#"])))
def test_any_text_is_read_or_refused_clearly(pieces):
    with suppress(InputError):
        assert all(name and members for name, members in read("".join(pieces)).items())
