"""Simulated segments and mutations: the time to read them, and how often passengers are found."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from harness import measured, show

from ancut_tcga.describe.regions import associated_regions
from ancut_tcga.study.builds import chromosome_lengths

SKCM_SAMPLES = 470
_SEGMENTS_PER_CHROMOSOME, _MEDIAN_MUTATIONS = 10, 480
_OTHER_COLUMNS = 110

_READ = """
import sys
from ancut_tcga.formats.layout import Hints
from ancut_tcga.formats.source import local_source
from ancut_tcga.sources.assays import AssayReader
from ancut_tcga.sources.positions import fetch_positions
from ancut_tcga.sources.sites import Sites
from ancut_tcga.sources.study import read_gene_names

sites, file = Sites.from_environment(), local_source("x", sys.argv[1])
hgnc = sites.gene_names("")
names = read_gene_names(hgnc, sites.cache)
reader = AssayReader("x", "other", names, hgnc, Hints(), sites.cache, [])
if positions := fetch_positions({"x": [file]}, "GRCh37", None, sites):
    reader.from_segments(file, positions["x"])
else:
    reader.from_files([file])
"""


def write_segments(path: Path, samples: list[str], rng: np.random.Generator) -> int:
    parts = []
    for number, length in enumerate(chromosome_lengths("GRCh37")[:23], start=1):
        edges = np.sort(rng.integers(1, length, (len(samples), _SEGMENTS_PER_CHROMOSOME + 1)))
        edges[:, 0], edges[:, -1] = 0, length
        columns = {"ID": np.repeat(samples, _SEGMENTS_PER_CHROMOSOME), "chrom": number}
        columns |= {"loc.start": edges[:, :-1].ravel() + 1, "loc.end": edges[:, 1:].ravel()}
        parts.append(pd.DataFrame(columns))
    table = pd.concat(parts).query("`loc.start` <= `loc.end`")
    table["seg.mean"] = rng.normal(0, 0.3, len(table)).round(4)
    table.to_csv(path, sep="\t", index=False)
    return len(table)


def write_maf(path: Path, samples: list[str], genes: np.ndarray, rng: np.random.Generator) -> int:
    """As wide as cBioPortal's, with genes and burdens that vary as much as melanoma's do."""
    lengths = rng.lognormal(0, 0.9, len(genes))
    burdens = rng.lognormal(np.log(_MEDIAN_MUTATIONS), 1.1, len(samples)).astype(int) + 1
    others = "".join(f"\tcolumn_{number}" for number in range(_OTHER_COLUMNS))
    filler = "\tfiller" * _OTHER_COLUMNS
    with path.open("w") as file:
        file.write(f"Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode{others}\n")
        for sample, burden in zip(samples, burdens, strict=True):
            hit = rng.choice(genes, burden, p=lengths / lengths.sum())
            classes = rng.choice(["Missense_Mutation", "Silent"], burden, p=[0.65, 0.35])
            rows = zip(hit, classes, strict=True)
            file.writelines(f"{gene}\t{kind}\t{sample}{filler}\n" for gene, kind in rows)
    return int(burdens.sum())


def false_finds(samples: int, cohorts: int = 200) -> pd.DataFrame:
    """The share of null cohorts with any gene found, by the t-test alone and as a 0/1 assay."""
    rows, hypermutated = [], np.arange(samples) < samples // 8
    for rng in map(np.random.default_rng, range(cohorts)):
        burden, noise = rng.lognormal(3, 0.6, samples), rng.standard_normal(samples)
        nulls = {
            "normal score": (burden, noise),
            "skewed score": (burden, np.exp(noise)),
            "score follows the burden": (burden, noise + np.log(burden) ** 2 / 2),
            "hypermutated group": (
                burden * (1 + 19 * hypermutated),
                noise + 2 * hypermutated * (1 + noise),
            ),
        }
        lengths = rng.lognormal(0, 1, 800)
        for null, (rate, score) in nulls.items():
            hits = rng.poisson(np.outer(rate, lengths / lengths.sum()))
            calls = {"m": pd.DataFrame(hits > 0, dtype=float).add_prefix("gene")}
            for test, kind in (("t-test", "other"), ("0/1", "0/1")):
                found = associated_regions(calls, {"m": kind}, score[:, None], None)
                rows.append((null, test, len(found) > 0))
    table = pd.DataFrame(rows, columns=["null", "test", "found"])
    return table.pivot_table("found", "null", "test").assign(samples=samples)


def main(data: Path) -> None:
    show(pd.concat([false_finds(80), false_finds(300)]))
    rng, rows = np.random.default_rng(0), []
    hgnc = pd.read_csv(data / "mirror" / "hgnc" / "hgnc_complete_set.txt", sep="\t", dtype=str)
    genes = hgnc.symbol[hgnc.uniprot_ids.notna()].to_numpy()
    for count in (20, SKCM_SAMPLES, 10 * SKCM_SAMPLES):  # the first warms the caches
        samples = [f"S{number:04}" for number in range(count)]
        seg, maf = Path("simulated.seg"), Path("simulated.maf")
        sizes = {seg: write_segments(seg, samples, rng), maf: write_maf(maf, samples, genes, rng)}
        for path, size in sizes.items():
            first, peak = measured(sys.executable, "-c", _READ, path)
            again, _ = measured(sys.executable, "-c", _READ, path)
            rows.append((path.suffix, count, size, path.stat().st_size / 1e6, first, again, peak))
    columns = ["file", "samples", "rows", "MB", "first read, s", "cached, s", "peak GB"]
    show(pd.DataFrame(rows[2:], columns=columns))
