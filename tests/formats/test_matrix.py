"""Each ordinary way of saving a table gives exactly the clean file's numbers."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

from ancut_tcga import InputError
from ancut_tcga.formats.layout import Hints
from ancut_tcga.formats.matrix import read_assay
from ancut_tcga.formats.tables import read_table
from ancut_tcga.sources.demo import GENE_NAMES
from ancut_tcga.study.gene_names import GeneNames
from support import merged, own_files, small_cohort

BASE = small_cohort()
HGNC = pd.read_csv(GENE_NAMES, sep="\t", dtype=str).set_index("symbol")


def binary(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def tsv(table, **options):
    return table.to_csv(sep="\t", **options)


def lines(table):
    return tsv(table).splitlines(keepends=True)


def renamed(table, name):
    return tsv(table.set_axis([name(*ids) for ids in table.index]).rename_axis("id"))


ANY_TABLE = {
    "csv": lambda t: t.to_csv(),
    "quoted": lambda t: t.to_csv(quoting=1),
    "semicolons and decimal commas": lambda t: t.to_csv(sep=";", decimal=","),
    "BOM and CRLF": lambda t: "\ufeff" + tsv(t, lineterminator="\r\n"),
    "title and blank rows": lambda t: "Export, 2024\n\n" + "\n".join(lines(t)) + "\nEnd\n",
    "padded title": lambda t: (
        "My study" + "," * (t.shape[1] + t.index.nlevels - 1) + "\n" + t.to_csv()
    ),
    "gzip": lambda t: gzip.compress(tsv(t).encode()),
    "parquet": lambda t: binary(t.to_parquet),
    "xlsx": lambda t: binary(lambda file: t.reset_index().to_excel(file, index=False, startrow=2)),
    "shuffled": lambda t: tsv(t.sample(frac=1, random_state=0).iloc[:, ::-1]),
    "row counter": lambda t: t.reset_index().to_csv(),
    "words for missing": lambda t: tsv(t, na_rep="[Not Available]"),
    "lower case": lambda t: tsv(t).lower(),
}
MATRIX = {
    "samples in rows": lambda t: tsv(t.droplevel(1).T),
    "transposed with an Entrez row": lambda t: tsv(t.reset_index().T, header=False),
    "R's write.table": lambda t: tsv(t.droplevel(1), index_label=False).replace(
        "TCGA-ZZ-", "TCGA.ZZ."
    ),
    "long barcodes": lambda t: tsv(t.add_suffix("A-11R-A18T-07")),
    "Entrez": lambda t: tsv(t.droplevel(0)),
    "Ensembl": lambda t: renamed(t, lambda s, e: (HGNC.ensembl_gene_id + ".12").dropna().get(s, s)),
    "symbol|Entrez": lambda t: renamed(t, lambda s, e: f"?|{e}"),
    "notes and a total": lambda t: tsv(
        pd.concat([t, t.sum().to_frame(("Total", "")).T])
        .rename_axis(t.index.names)
        .assign(Notes="ok")
    ),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    files = own_files(tmp_path_factory.mktemp("clean"))
    return merged(**files)


@pytest.mark.slow
@pytest.mark.parametrize("form", [*ANY_TABLE, *MATRIX])
def test_ordinary_form_gives_the_clean_cohort(tmp_path, clean, form):
    write = (ANY_TABLE | MATRIX)[form]
    respelled = {"expression": write(BASE.expression), "cna": write(BASE.cna)}
    if form in ANY_TABLE:
        respelled["clinical"] = write(BASE.patients.set_index("PATIENT_ID"))
    cohort = merged(**own_files(tmp_path, **respelled))
    pd.testing.assert_frame_equal(cohort.expression, clean.expression, check_exact=True)
    pd.testing.assert_frame_equal(
        cohort.regulators["cna"], clean.regulators["cna"], check_exact=True
    )
    pd.testing.assert_frame_equal(cohort.survival, clean.survival, check_exact=True)


def test_sample_names_that_are_not_barcodes(tmp_path, clean):
    def name(barcode):
        return f"{barcode[8:12]} mel"

    clinical = BASE.patients.assign(PATIENT_ID=BASE.patients.PATIENT_ID.map(name))
    clinical = clinical.rename(columns={"PATIENT_ID": "who", "OS_MONTHS": "t", "OS_STATUS": "died"})
    as_r_writes = BASE.cna.rename(columns=lambda barcode: f"X{barcode[8:12]}.mel")
    files = own_files(
        tmp_path,
        expression=BASE.expression.rename(columns=name),
        cna=as_r_writes,
        clinical=clinical.iloc[:, ::-1],
    )
    columns = {
        "id_column": "who",
        "time_column": "t",
        "event_column": "died",
        "time_unit": "months",
    }
    cohort = merged(**files, **columns)
    np.testing.assert_array_equal(cohort.expression, clean.expression)
    np.testing.assert_array_equal(cohort.regulators["cna"], clean.regulators["cna"])
    np.testing.assert_array_equal(cohort.survival, clean.survival)


NAMES = GeneNames(
    pd.DataFrame(
        [
            ("TP53", "7157", "", "P53"),
            ("SEPTIN2", "4735", "SEPT2", ""),
            ("MARCHF1", "55016", "MARCH1", ""),
            ("MTARC1", "64757", "MARC1", ""),
            ("XK", "7504", "NA", "SHARED"),
            ("HLA-A", "3105", "", "SHARED|TP53"),
        ],
        columns=["symbol", "entrez_id", "prev_symbol", "alias_symbol"],
    ).assign(ensembl_gene_id="")
)


def read(*rows, header="Hugo_Symbol\tEntrez_Gene_Id\tS1\tS2"):
    content = "\n".join([header, *rows]).encode()
    assay = read_assay(read_table(content, "f.tsv"), NAMES, "expression", Hints(["S1", "S2"]))
    return assay.values, assay.counts


def test_point_in_a_semicolon_file_may_group_thousands():
    assert read("TP53;1.25;1.234", header="gene;S1;S2")[0].TP53.tolist() == [1.25, 1.234]
    with pytest.raises(InputError, match="decimal point or a thousands separator"):
        read("TP53;998;1.234", header="gene;S1;S2")


def test_odd_gene_names():
    values, counts = read(
        *("\t7157\t1\t1", "NA\t7504\t2\t2", "2-Sep\t\t3\t3", "1-Mar\t\t4\t4", "1-Mar\t55016\t5\t5"),
        *("SHARED\t\t6\t6", "HLA.A\t0\t7\t7", "\t\t8\t8"),
    )
    assert values.loc["S1"].to_dict() == {
        "TP53": 1,
        "XK": 2,
        "SEPTIN2": 3,
        "MARCHF1": 5,
        "SHARED": 6,
        "HLA-A": 7,
    }
    found = [
        counts[x] for x in ("blank_symbols", "dates_restored", "dates_dropped", "unnamed_dropped")
    ]
    assert found == [2, 2, 1, 2]


@pytest.mark.parametrize("step", [1, -1])
def test_repeated_gene_does_not_depend_on_the_order(step):
    rows = ["P53\t\t9\t9", "TP53\t7157\t1\t2", "TP53\t7157\t3\t4", "TP53\t7157\t8\tNA"]
    values, counts = read(*rows[::step])
    assert values.TP53.tolist() == [3, 4]
    assert counts["repeated_features"] == 3


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,234.5\t2,000", [1234.5, 2000]),
        ("1.234,5\t0,25", [1234.5, 0.25]),
        ("1\N{NO-BREAK SPACE}234,5\t7", [1234.5, 7]),
        (" 1E3 \t-", [1000, np.nan]),
    ],
)
def test_spellings_of_numbers(cells, expected):
    np.testing.assert_array_equal(read(f"TP53\t7157\t{cells}")[0].TP53, expected)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            ["TP53\t\t1\t2", "", "XK\t\t3\tlow"],
            r"f.tsv, row 4 \(XK\), column S2: 'low' is not a number",
        ),
        (["TP53\t\t1\t1,234"], "decimal comma or a thousands separator"),
        (["TP53\t\t1.5\t1,5"], "has a comma, but"),
        (["TP53\t\t1\t-Inf"], "'-Inf' is not a number"),
        (["TP53\t\t1\t2", "XK\t\t3"], "row 3: 3 cells under a header of 4"),
        (["Foo\t\t1\t2", "Bar\t\t3\t4"], "0% of the genes.*'Foo'"),
        ([], "no rows"),
    ],
)
def test_refuses_cells(rows, message):
    with pytest.raises(InputError, match=message):
        read(*rows)


WORKBOOK = binary(BASE.patients.to_excel)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS pointer"),
        (b"<!DOCTYPE html><p>Sign in", "web page"),
        ("gene\tS1\nXK\t1\n".encode("utf-16"), "not UTF-8"),
        (gzip.compress(b"gene\tS1\n" * 999)[:-9], "damaged gzip"),
        (b"PAR1 cut short", "Cannot read"),
        (b"PK\x03\x04 cut short", "not an .xlsx"),
        (WORKBOOK[:60] + bytes(40) + WORKBOOK[100:], "not an .xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refuses_files(tmp_path, content, message):
    with pytest.raises(InputError, match=f"expression.*{message}|{message}.*expression"):
        merged(**own_files(tmp_path, expression=content))
