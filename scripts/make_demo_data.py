"""Cut the demo's GO and HGNC excerpts from full releases, and assign its genes to programmes.

Usage: python scripts/make_demo_data.py go-basic.obo HUMAN-uniprot.gaf.gz hgnc_complete_set.txt
"""

import gzip
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from goatools.godag.go_tasks import get_go2ancestors

from ancut_tcga.formats.hgnc import read_hgnc
from ancut_tcga.formats.source import local_source
from ancut_tcga.gene_sets.annotations import read_gaf, read_ontology
from ancut_tcga.sources.demo import DATA, GENE_NAMES, PROGRAMMES
from ancut_tcga.study.gene_names import GeneNames

BACKGROUND_GENES = 450
UNANNOTATED_SHARE = 0.05


def write_gzip(path: Path, text: str) -> None:
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def main(obo: str, gaf: str, hgnc: str) -> None:
    names = read_hgnc(local_source("gene names", hgnc))
    names = names[names.location.str.match(r"\d+[pq]") & (names.entrez_id != "")]
    names = names[names.uniprot_ids != ""]
    dag = read_ontology(local_source("ontology", obo))
    ancestors = get_go2ancestors(set(dag.values()), {"part_of"})
    rows = read_gaf(local_source("annotations", gaf), GeneNames(names))
    rows = rows[rows.go_id.map(lambda go_id: go_id in ancestors)]
    rows["go_id"] = [dag[go_id].id for go_id in rows.go_id]

    def genes_of(term: str) -> set[str]:
        return set(rows.gene[rows.go_id.map(lambda x: x == term or term in ancestors[x])])

    rng = np.random.default_rng(0)
    cores = [genes_of(programme.go_id) for programme in PROGRAMMES]
    others = list(rng.permutation(sorted(set(rows.gene).difference(*cores))))
    unannotated = list(rng.permutation(sorted(set(names.symbol) - set(rows.gene))))
    assigned: dict[str, str] = {}
    for programme, core in zip(PROGRAMMES, cores, strict=True):
        members = list(rng.permutation(sorted(core - set(assigned))))[: programme.genes // 2]
        members += [unannotated.pop() for _ in range(int(UNANNOTATED_SHARE * programme.genes))]
        members += [others.pop() for _ in range(programme.genes - len(members))]
        assigned |= dict.fromkeys(members, programme.name)
    assigned |= dict.fromkeys(others[:BACKGROUND_GENES], "background")
    table = pd.Series(assigned, name="programme").rename_axis("gene").sort_index()
    table.to_csv(DATA / "programmes.tsv", sep="\t")

    names = names[names.symbol.isin(assigned)]
    write_gzip(GENE_NAMES, names.to_csv(sep="\t", index=False))
    rows = rows[rows.gene.isin(assigned)].drop_duplicates().sort_values(["gene", "go_id", "code"])
    accession = names.set_index("symbol").uniprot_ids.str.split("|").str[0]
    lines = [
        f"UniProtKB\t{accession[gene]}\t{gene}\t\t{go_id}\t\t{code}\t\tP\t\t\tprotein\ttaxon:9606\t\t\t\t"
        for gene, go_id, code in rows.itertuples(index=False)
    ]
    credit = "An excerpt. Gene Ontology Consortium, CC BY 4.0"
    write_gzip(
        DATA / "annotations.gaf.gz", "\n".join(["!gaf-version: 2.1", f"!{credit}", *lines, ""])
    )

    stanzas = [f"format-version: 1.2\ndata-version: {dag.data_version}\nremark: {credit}\n"]
    for go_id in sorted(set(rows.go_id).union(*(ancestors[x] for x in set(rows.go_id)))):
        term = dag[go_id]
        links = [f"is_a: {parent.id}" for parent in term.parents]
        links += [f"relationship: part_of {x.id}" for x in term.relationship.get("part_of", ())]
        head = ["[Term]", f"id: {go_id}", f"name: {term.name}", f"namespace: {term.namespace}"]
        stanzas.append("\n".join([*head, *sorted(links), ""]))
    write_gzip(DATA / "go-basic.obo.gz", "\n".join([*stanzas, ""]))


if __name__ == "__main__":
    main(*sys.argv[1:])
