"""Mutations (a MAF) as samples x genes: 1 where a sample's protein is changed, and 0 elsewhere."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..errors import InputError
from ..study.accounts import AssayAccount, MutationAccount
from ..study.cells import MISSING
from ..study.gene_names import GeneNames, looks_like_date
from ..study.sample_ids import identify, loose_key
from ..study.study import Assay
from .features import MIN_RECOGNIZED
from .maf import Batch, check_rows
from .matrix import check_long_form_size
from .mutation_classes import changes_protein, is_somatic

# Past this share of the mutations, classes that we do not know would make carriers look wild type.
_MOST_UNKNOWN = 0.1


def read_mutations(batches: Iterable[Batch], names: GeneNames, label: str) -> Assay:
    """A row for each sample that has any variant, or that is listed as sequenced."""
    tally = _Tally(label)
    for batch in batches:
        tally.add(batch)
    tally.check_classes()
    symbols = {labels: _symbol(labels, names) for labels in tally.genes}
    gene_of = [symbol or _own_name(labels[0]) for labels, symbol in symbols.items()]
    genes = pd.Index(sorted(set(gene_of) - {""}))
    recognized = float(genes.isin(set(symbols.values())).mean()) if len(genes) else 0.0
    if recognized < MIN_RECOGNIZED:
        raise InputError(
            f"Only {recognized:.0%} of the genes in {label} are recognized. Use human gene "
            f"symbols, Entrez IDs or Ensembl IDs in {tally.headings['gene']}."
        )
    without_variants = _not_among(tally.listed, list(tally.samples))
    samples = pd.Index(sorted([*tally.samples, *without_variants]))
    check_long_form_size(len(samples), len(genes), label)
    row_of, column_of = samples.get_indexer(list(tally.samples)), genes.get_indexer(gene_of)
    values = np.zeros((len(samples), len(genes)))
    for sample, gene in tally.hits:
        named = column_of[gene] >= 0
        values[row_of[sample[named]], column_of[gene[named]]] = 1

    how = MutationAccount(
        counted=tally.counted,
        not_counted=dict(sorted(tally.not_counted.items())),
        unknown_classes=dict(sorted(tally.unknown.items())),
        sequenced_listed=bool(tally.listed),
        without_variants=len(without_variants),
    )
    renamed = {symbol for labels, symbol in symbols.items() if symbol not in (None, labels[0])}
    counts = {"features": len(genes), "samples": len(samples), "renamed": len(renamed)}
    account = AssayAccount.of_long_form("0/1", values.shape, tally.headings["sample"])
    account = account.model_copy(update={"mutations": how, "recognized": round(recognized, 4)})
    return Assay(pd.DataFrame(values, samples, genes, copy=False), counts, account)


class _Tally:
    """What the batches hold, with the samples and genes numbered as they come."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.headings: dict[str, str] = {}
        self.samples: dict[str, int] = {}
        self.genes: dict[tuple[str, str], int] = {}  # by symbol and Entrez ID
        self.hits: list[tuple[np.ndarray, np.ndarray]] = []  # the numbers of samples and genes
        self.listed: list[str] = []
        self.rows = self.counted = 0
        self.not_counted: Counter[str] = Counter()  # by class, or by status
        self.unknown: Counter[str] = Counter()

    def add(self, batch: Batch) -> None:
        self.headings = batch.headings or self.headings
        self.listed += batch.sequenced
        self.rows += len(batch.rows)
        check_rows(self.rows, self.label)
        if batch.rows.empty:
            return
        rows = batch.rows.assign(**{x: "" for x in ("entrez", "status") if x not in batch.rows})
        # Files that were joined end to end repeat their header.
        rows = rows[rows["sample"] != batch.headings["sample"]]
        has_variant = ~(_is_missing(rows.gene) & _is_missing(rows.variant))
        unnamed = _is_missing(rows["sample"])
        if (unnamed & has_variant).any():
            number = (unnamed & has_variant).idxmax()
            raise InputError(f"{self.label}, row {number} names no sample.")
        for sample in rows["sample"][~unnamed].unique():
            self.samples.setdefault(sample, len(self.samples))
        self._add_variants(rows[has_variant])

    def _add_variants(self, rows: pd.DataFrame) -> None:
        somatic = rows.status.isin(list(filter(is_somatic, rows.status.unique())))
        self.not_counted.update(rows.status[~somatic].value_counts().to_dict())
        rows, changing = rows[somatic], []
        for name, count in rows.variant.value_counts().to_dict().items():
            if changes := changes_protein(name):
                changing.append(name)
            else:
                (self.unknown if changes is None else self.not_counted)[name[:60]] += count
        rows = rows[rows.variant.isin(changing)]
        self.counted += len(rows)
        labels = zip(rows.gene.tolist(), rows.entrez.tolist(), strict=True)
        genes = [self.genes.setdefault(gene, len(self.genes)) for gene in labels]
        samples = [self.samples[sample] for sample in rows["sample"].tolist()]
        self.hits.append((np.array(samples, np.int32), np.array(genes, np.int32)))

    def check_classes(self) -> None:
        if self.unknown.total() > _MOST_UNKNOWN * (self.counted + self.unknown.total()):
            name, count = self.unknown.most_common(1)[0]
            raise InputError(
                f"{self.label} has {count:,} rows with {name!r} in {self.headings['variant']}, "
                "which does not say whether the protein is changed. Use the classes of a MAF, "
                "such as Missense_Mutation and Silent, or those of VEP or ANNOVAR."
            )
        if not self.counted:
            raise InputError(f"No somatic mutation in {self.label} changes a protein.")


def _is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(MISSING)


def _symbol(labels: tuple[str, str], names: GeneNames) -> str | None:
    return names.resolve([label for label in labels if label.lower() not in MISSING])[0]


def _own_name(label: str) -> str:
    return "" if label.lower() in MISSING or looks_like_date(label) else label


def _not_among(listed: list[str], samples: list[str]) -> list[str]:
    """A list may spell a sample otherwise, or name its patient. That makes no second sample."""
    keys = {identify(sample).key for sample in samples}
    loose_keys = set(map(loose_key, samples))
    others = {}
    for label in listed:
        identity = identify(label)
        if identity.type:
            is_there = identity.key in keys or identity.patient in keys
        else:
            is_there = loose_key(label) in loose_keys
        if not is_there:
            others[identity.key] = label
    return list(others.values())
