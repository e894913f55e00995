"""Each gene's terms in one of GO's three branches, with their ancestors by is_a and part_of."""

import csv
import io
import re
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ..errors import InputError
from ..formats.source import InputFile
from ..formats.streams import check_is_data, open_unpacked, read_bytes
from ..numeric.labels import among
from ..settings import Settings
from ..sources.inputs import RunInputs
from ..sources.parsed import cached_table
from ..store.cache import Cache
from ..store.fingerprint import fingerprint
from ..study.gene_names import GeneNames


class Branch(NamedTuple):
    aspect: str  # as the GAF has it
    namespace: str
    root: str


PROCESS = Branch("P", "biological_process", "GO:0008150")
FUNCTION = Branch("F", "molecular_function", "GO:0003674")
COMPONENT = Branch("C", "cellular_component", "GO:0005575")
EVIDENCE_CODES = (
    *("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP", "IBA", "IBD"),
    *("IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC", "ND", "IEA"),
)
# Half of the ontology's lines, which goatools would spend its time on.
_UNUSED_TAGS = (b"def:", b"synonym:", b"xref:", b"comment:", b"subset:")
_GAF_COLUMNS = {
    1: "id",
    2: "symbol",
    3: "qualifier",
    4: "go_id",
    6: "code",
    8: "aspect",
    11: "type",
}


class GoFiles(NamedTuple):
    ontology: InputFile
    annotations: InputFile
    gene_names: InputFile


@dataclass(frozen=True)
class Annotations:
    """GO's terms. Another collection's sets take the same form."""

    terms: pd.DataFrame = field(compare=False)  # go_id, term, genes (as positions in `genes`)
    genes: list[str] = field(compare=False)
    release: str
    key: str  # stands for the rest in cache keys

    @cached_property
    def membership(self) -> sparse.csr_array:
        """Genes x terms."""
        lists = self.terms.genes.tolist()
        starts = np.cumsum([0, *map(len, lists)])
        data = (np.ones(starts[-1], np.int32), np.concatenate(lists), starts)
        return sparse.csc_array(data, (len(self.genes), len(lists))).tocsr()

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.genes)

    def covers(self, genes: pd.Index) -> np.ndarray:
        return self._index.get_indexer(genes) >= 0

    def of(self, genes: pd.Index) -> sparse.csr_array:
        """These genes x terms. A gene without any term has an empty row."""
        rows = self._index.get_indexer(genes)
        return self.membership[rows].multiply(rows[:, None] >= 0).tocsr()


def read_annotations(
    sources: RunInputs | GoFiles,
    names: GeneNames,
    settings: Settings,
    cache: Cache,
    branch: Branch = PROCESS,
) -> Annotations:
    ontology, gaf = sources.ontology, sources.annotations
    evidence, excluded = settings.evidence, settings.exclude_evidence
    if unknown := sorted({*evidence, *excluded} - set(EVIDENCE_CODES)):
        raise InputError(f"{unknown[0]} is not a GO evidence code: {', '.join(EVIDENCE_CODES)}.")

    def parse() -> pd.DataFrame:
        rows = read_gaf(gaf, names, branch)
        allowed = rows.code.isin(evidence) if evidence else True
        return _propagated(rows[allowed & ~rows.code.isin(excluded)], ontology, branch)

    key = (ontology, gaf, sources.gene_names, sorted(evidence), sorted(excluded), branch.aspect)
    terms = cached_table(cache, "annotations", key, parse)
    return Annotations(
        terms, terms.attrs.pop("genes"), terms.attrs.pop("release"), fingerprint(key)
    )


def read_gaf(source: InputFile, names: GeneNames, branch: Branch = PROCESS) -> pd.DataFrame:
    """The proteins' positive annotations: gene, go_id, code.

    goatools' reader takes 40 times as long, and exits the process on a bad line.
    """
    content = read_bytes(source.path, source.label)
    check_is_data(content, source.label)
    comments = re.match(rb"(!.*\n)*", content)
    try:
        rows = pd.read_csv(
            io.BytesIO(content[comments.end() if comments else 0 :]),
            sep="\t",
            lineterminator="\n",
            header=None,
            usecols=list(_GAF_COLUMNS),
            dtype="category",
            na_filter=False,
            quoting=csv.QUOTE_NONE,
        ).rename(columns=_GAF_COLUMNS)
    except ValueError as error:
        raise InputError(f"{source.label} is not a GAF file: {error}") from None
    negated = rows.qualifier.str.contains(r"\bNOT\b")
    wanted = (rows.aspect == branch.aspect) & (rows.type == "protein") & (rows.code != "ND")
    rows = rows[wanted & ~negated]
    accessions = names.by_uniprot()
    proteins = rows[["id", "symbol"]].drop_duplicates()
    proteins["gene"] = [
        accessions.get(accession) or names.resolve([symbol])[0]
        for accession, symbol in proteins.itertuples(index=False)
    ]
    return rows.merge(proteins.dropna())[["gene", "go_id", "code"]].astype(str)


def read_ontology(source: InputFile) -> Any:
    """goatools' graph of the terms, obsolete ones included."""
    from goatools.obo_parser import GODag

    with tempfile.TemporaryDirectory() as folder, open_unpacked(source.path) as packed:
        plain = Path(folder, "go-basic.obo")
        with plain.open("wb") as file:
            file.writelines(line for line in packed if not line.startswith(_UNUSED_TAGS))
        try:
            return GODag(str(plain), {"relationship", "replaced_by"}, load_obsolete=True, prt=None)
        except (KeyError, ValueError) as error:
            raise InputError(f"{source.label} is not a whole ontology: {error!r}") from None


def _propagated(rows: pd.DataFrame, ontology: InputFile, branch: Branch) -> pd.DataFrame:
    from goatools.godag.go_tasks import get_go2ancestors

    dag = read_ontology(ontology)
    terms = {term for term in dag.values() if term.namespace == branch.namespace}
    ancestors = get_go2ancestors(terms, {"part_of"})

    def lineage(go_id: str) -> list[str]:
        term = dag.get(go_id)  # an alt_id leads to its primary term
        if term is not None and term.is_obsolete:
            term = dag.get(getattr(term, "replaced_by", ""))
        if term is None or term.is_obsolete:
            return []
        found = {term.id, *ancestors.get(term.id, ())} - {branch.root}
        return [other for other in found if dag[other] in terms]

    lineages = {go_id: lineage(go_id) for go_id in rows.go_id.unique()}
    lost = among(rows.go_id, [x for x in lineages if x not in dag]).mean() if len(rows) else 0
    if lost > 0.02:
        raise InputError(
            f"{ontology.label} lacks the terms of {lost:.0%} of the annotations. "
            "Use the ontology and annotations of one release."
        )
    rows = rows[among(rows.go_id, [go_id for go_id, found in lineages.items() if found])]
    if rows.empty:
        kind = branch.namespace.replace("_", " ")
        raise InputError(f"No gene has a GO {kind} with the chosen evidence codes.")
    gene_codes, genes = pd.factorize(rows.gene, sort=True)
    direct_codes, direct = pd.factorize(rows.go_id)
    implied = [lineages[go_id] for go_id in direct.tolist()]
    term_codes, go_ids = pd.factorize(pd.Series(list(chain(*implied))), sort=True)
    implying = np.repeat(np.arange(len(direct)), list(map(len, implied)))
    # Terms x direct terms, times direct terms x genes.
    members = _incidence(term_codes, implying) @ _incidence(direct_codes, gene_codes)
    members.sort_indices()
    table = pd.DataFrame(
        {
            "go_id": go_ids,
            "term": [dag[go_id].name for go_id in go_ids.tolist()],
            "genes": np.split(members.indices.astype(np.int32), members.indptr[1:-1]),
        }
    )
    release = (dag.data_version or "unknown").removeprefix("releases/")
    table.attrs = {"genes": genes.tolist(), "release": release}
    return table


def _incidence(rows: np.ndarray, columns: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)))
