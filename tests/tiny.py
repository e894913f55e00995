"""A simulated cohort of 40 patients and 60 genes, to save in the shapes that people bring."""

from pathlib import Path

import numpy as np
import pandas as pd

from ancut_tcga import Settings
from ancut_tcga.formats.hgnc import read_hgnc
from ancut_tcga.formats.layout import Hints
from ancut_tcga.formats.matrix import read_assay
from ancut_tcga.formats.source import local_source
from ancut_tcga.formats.tables import read_table
from ancut_tcga.runs.check import check_inputs
from ancut_tcga.sources.demo import GENE_NAMES
from ancut_tcga.study.gene_names import GeneNames
from support import LOCAL_GO, merged

_rng = np.random.default_rng(0)
NAMES = GeneNames(read_hgnc(local_source("gene names", GENE_NAMES)))
GENES = NAMES.table.query("ensembl_gene_id != ''").sort_values("symbol")[::20][:60]
SYMBOLS, ENTREZ, ENSEMBL = (GENES[x].tolist() for x in ("symbol", "entrez_id", "ensembl_gene_id"))
IDS = [f"P{number:02}" for number in range(40)]


def _matrix(values):
    return pd.DataFrame(values.round(2), pd.Index(SYMBOLS, name="gene"), IDS)


EXPRESSION = _matrix(_rng.uniform(3, 12, (60, 1)) + _rng.normal(0, 0.5, (60, 40)))
COUNTS = (2**EXPRESSION).round().astype(int)
CNA = _matrix(_rng.normal(0, 0.3, (60, 40)))
DAYS, DIED = _rng.permutation(40) * 50 + 100, np.resize([1, 0], 40)
CLINICAL = pd.DataFrame({"patient": IDS, "days": DAYS, "event": DIED})


def tsv(table, **options):
    return table.to_csv(sep="\t", **options)


def assay(content, kind="expression", **hints):
    text = tsv(content) if isinstance(content, pd.DataFrame) else content
    return read_assay(read_table(text.encode(), "f.tsv"), NAMES, kind, Hints(**hints))


def assert_reads_as(found, genes_by_samples):
    expected = genes_by_samples.T.astype(float).rename_axis(columns=None)
    pd.testing.assert_frame_equal(found.values, expected, check_exact=True)


def saved(clinical=CLINICAL, expression=EXPRESSION, cna=CNA, **settings):
    """Settings for these tables, or texts, as files in the current folder."""

    def save(name, content, index):
        Path(name).write_text(content if isinstance(content, str) else tsv(content, index=index))
        return name

    tables = clinical if isinstance(clinical, list) else [clinical]
    return LOCAL_GO | {
        "expression": save("rna.tsv", expression, True),
        "regulators": [f"cna={save('cna.tsv', cna, True)}"],
        "clinical": [save(f"clinical{at}.tsv", table, False) for at, table in enumerate(tables)],
        **settings,
    }


def cohort(*tables, **settings):
    return merged(**saved(*tables, **settings))


def account(*tables, **settings):
    """What `ancut-tcga check` prints."""
    values = saved(*tables, expression_scale="normalized", **settings)
    return check_inputs(Settings().changed(**values), offline=True)


def assert_true_survival(found):
    assert found.survival.time.tolist() == DAYS.tolist()
    assert found.survival.event.tolist() == DIED.tolist()
