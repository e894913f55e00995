from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from ancut_tcga import InputError, Settings
from ancut_tcga.formats.source import local_source
from ancut_tcga.gene_sets.annotations import read_annotations
from ancut_tcga.store.cache import Cache
from ancut_tcga.study.gene_names import GeneNames

TERMS = {
    "GO:0008150": "",
    "GO:1": "is_a: GO:0008150",
    "GO:2": "is_a: GO:0008150\nrelationship: part_of GO:1\nalt_id: GO:20",
    "GO:3": "is_a: GO:0008150\nrelationship: regulates GO:1",
    "GO:4": "is_obsolete: true\nreplaced_by: GO:3",
    "GO:5": "is_obsolete: true\nconsider: GO:3",
}
NAMES = GeneNames(
    pd.DataFrame({"symbol": list("ABCDEFGHI"), "prev_symbol": ["OLD"] + [""] * 8}).assign(
        entrez_id="", ensembl_gene_id="", alias_symbol="", uniprot_ids=""
    )
)


def annotate(rows, obo=None, **settings):
    stanzas = [
        f"[Term]\nid: {x}\nname: {x}\nnamespace: biological_process\n{rest}".strip()
        for x, rest in TERMS.items()
    ]
    Path("go.obo").write_text(
        "\n\n".join(["format-version: 1.2\ndata-version: releases/x", *stanzas, ""])
    )
    lines = [
        f"DB\tid{g}\t{g}\t{q}\t{x}\t\t{code}\t\tP\t\t\t{kind}\t\t\t\t\t"
        for g, q, x, code, kind in rows
    ]
    Path("go.gaf").write_text("\n".join(["!gaf-version: 2.2", *lines, ""]))
    ontology, gaf = local_source("ontology", obo or "go.obo"), local_source("annotations", "go.gaf")
    sources = SimpleNamespace(ontology=ontology, annotations=gaf, gene_names="test")
    found = read_annotations(sources, NAMES, Settings(**settings), Cache(Path("cache")))
    membership = found.membership.toarray() > 0
    return {
        gene: set(found.terms.go_id[row]) for gene, row in zip(found.genes, membership, strict=True)
    }


ROWS = [
    ("OLD", "involved_in", "GO:20", "IDA", "protein"),
    ("B", "acts_upstream_of", "GO:3", "IEA", "protein"),
    ("C", "", "GO:4", "IDA", "protein"),
    ("D", "NOT|involved_in", "GO:1", "IDA", "protein"),
    ("E", "NOT", "GO:1", "IDA", "protein"),
    ("F", "", "GO:0008150", "IEA", "protein"),
    ("G", "", "GO:1", "ND", "protein"),
    ("H", "", "GO:1", "IDA", "protein_complex"),
    ("I", "", "GO:5", "IDA", "protein"),
]


def test_which_annotations_count():
    expected = {"A": {"GO:1", "GO:2"}, "B": {"GO:3"}, "C": {"GO:3"}}
    assert annotate(ROWS) == annotate(ROWS) == expected  # parsed, then from the cache


def test_evidence_codes():
    assert set(annotate(ROWS, exclude_evidence=["iea"])) == {"A", "C"}
    assert set(annotate(ROWS, evidence=["IEA"])) == {"B"}
    with pytest.raises(InputError, match="IAE is not"):
        annotate(ROWS, evidence=["IAE"])


def test_annotations_of_another_release_are_refused():
    with pytest.raises(InputError, match="one release"):
        annotate([*ROWS, ("A", "", "GO:99", "IDA", "protein")])


@pytest.mark.slow
def test_current_official_ontology(real_data):
    rows = [("A", "involved_in", "GO:0060337", "IDA", "protein")]
    found = annotate(rows, real_data / "contracts/go/go-basic.2026-05-19.obo.gz")
    assert {"GO:0060337", "GO:0034340", "GO:0007165"} <= found["A"]
