from pathlib import Path

import pytest
from tiny import CLINICAL, SYMBOLS, cohort, saved

from ancut_tcga import InputError
from support import study_of

FILES = {
    "a.txt": (
        "ID\tchrom\tloc.start\tloc.end\tseg.mean\nP00\t1\t5\t9\t0.1\n",
        "--regulator cna=FILE",
    ),
    "b.txt": (
        "#version 2.4\nHugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\tNote\n"
        "TP53\tSilent\tP00\nTP53\tSilent\tP01\ta\n",
        "--regulator mutations=FILE",
    ),
    "c.gmt": ("one\tna\tTP53\tMYC\ntwo\tna\tTP53\n", "--gene-sets FILE"),
    "d.txt": ("one\thttp://a.org/1\tTP53\tMYC\ntwo\thttp://a.org/2\tTP53\n", "--gene-sets FILE"),
}


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("place", ["cohort", "expression", "clinical", "gene_list", "regulators"])
def test_file_in_the_wrong_place_is_told_where_it_goes(file, place):
    text, flag = FILES[file]
    Path(file).write_text(text)
    value = f"methylation={file}" if place == "regulators" else file
    with pytest.raises(InputError, match=flag):
        study_of(**saved() | {place: value})


@pytest.mark.parametrize("file", ["a.txt", "b.txt"])
def test_segments_and_mutations_are_no_gene_sets(file):
    text, flag = FILES[file]
    Path(file).write_text(text)
    with pytest.raises(InputError, match=flag):
        study_of(**saved(gene_sets=file))


def test_tables_that_only_resemble_them_are_read():
    table = CLINICAL.assign(gene="BRAF", mutation_type="Missense", chr=7, start=1, end=9)
    Path("one.gmt").write_text("\t".join(["one", "na", *SYMBOLS]))
    assert cohort(table).samples.used.all()
    assert study_of(**saved(gene_list="one.gmt")).gene_list.recognized == 60
