from pathlib import Path

import pandas as pd
import pytest
from tiny import ENSEMBL, ENTREZ, NAMES, SYMBOLS

from ancut_tcga import InputError
from ancut_tcga.formats.gene_list import read_gene_list
from ancut_tcga.formats.source import local_source

GENES = SYMBOLS[:12]
RANKED = pd.DataFrame({"rank": ENTREZ[20:32], "hit": GENES, "p": 0.01})


def read(content):
    Path("genes").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_gene_list(local_source("gene list", "genes"), NAMES)


FORMS = {
    "lines": "# mine\nGene\n" + "\n".join(GENES).lower(),
    "Entrez": "\n".join(ENTREZ[:12]),
    "one line": ", ".join(ENSEMBL[:12]),
    "several a line": "\n".join(",".join(GENES[at : at + 4]) for at in (0, 4, 8)),
    "R's write.csv": pd.DataFrame({"x": GENES}, range(1, 13)).to_csv(quoting=1),
    "R's write.table": pd.DataFrame({"x": GENES}).to_csv(sep=" ", quoting=1, index_label=False),
    "a table": RANKED.to_csv(index=False),
    "a table without a header": RANKED.to_csv(index=False, header=False),
    "two columns of genes": RANKED.assign(gene=GENES, hit=SYMBOLS[12:24]).to_csv(index=False),
    "Parquet": pd.DataFrame({"gene": GENES}).to_parquet(),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    assert read(FORMS[form]) == GENES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n".join(map(str, range(1, 20))), "row numbers"),
        (RANKED.drop(columns="hit").to_csv(index=False), "No column"),
        (RANKED.assign(partner=SYMBOLS[12:24]).to_csv(index=False), "name different genes"),
    ],
    ids=range(3),
)
def test_refuses(content, message):
    with pytest.raises(InputError, match=message):
        read(content)
