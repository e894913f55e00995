"""The time and peak memory of runs on simulated input that is just under each limit."""

import gzip
import os
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from harness import COMMAND, measured
from large_study import write_study
from openpyxl import Workbook

from ancut_tcga import limits
from ancut_tcga.simulation.modules import simulate_modules
from ancut_tcga.study.builds import chromosome_lengths

_JUST_UNDER = 0.98
_RUN = [*COMMAND, "run", "--no-prefect", "--out", "result"]
_FILES = ["--expression", "rna.tsv", "--clinical", "patients.tsv"]
_WITH_CNA = [*_RUN, *_FILES, "--regulator", "cna=cna.tsv"]
_FIT = """
import sys
from ancut_tcga import ANCut
from ancut_tcga.simulation.modules import simulate_modules

genes, regulators = map(int, sys.argv[1:])
data = simulate_modules(300, regulators, 5, 0)
ANCut(4, random_state=0).fit(data.expression[:, :genes], data.copy_number)
"""


def under(limit: float) -> int:
    return int(_JUST_UNDER * limit)


def hgnc_file() -> Path:
    return Path(os.environ["ANCUT_TCGA_TEST_DATA"], "mirror/hgnc/hgnc_complete_set.txt")


def gene_names(count: int) -> list[str]:
    """Proteins first, as the gene filter wants GO terms."""
    symbols = pd.read_csv(hgnc_file(), sep="\t", dtype=str).sort_values("uniprot_ids").symbol
    return [*symbols, *(f"NOVEL{number}" for number in range(count))][:count]


def sample_names(count: int) -> list[str]:
    return [f"SIM-{number}" for number in range(count)]


def write_tsv(columns: dict[str, object], path: str) -> None:
    options = pyarrow.csv.WriteOptions(delimiter="\t", quoting_style="none")
    pyarrow.csv.write_csv(pa.table(columns), path, options)


def write_cohort(samples: int, genes: int, traits: int = 0) -> None:
    data, rng = simulate_modules(samples, genes, 5, 0), np.random.default_rng(0)
    names, ids = gene_names(genes), sample_names(samples)
    for file, values in (("rna.tsv", data.expression), ("cna.tsv", data.copy_number)):
        write_tsv({"gene": names, **dict(zip(ids, values, strict=True))}, file)
    death = rng.exponential(60 / np.exp(data.expression[:, :200].mean(axis=1)))
    columns = {f"TRAIT_{number}": rng.standard_normal(samples) for number in range(traits)}
    survival = {"OS_MONTHS": death.clip(0.1, 60), "OS_STATUS": (death < 60).astype(int)}
    write_tsv({"SAMPLE_ID": ids, **survival, **columns}, "patients.tsv")


def samples() -> list[object]:
    """Also the cells and bytes of a table."""
    write_cohort(under(limits.SAMPLES), limits.TABLE_CELLS // limits.SAMPLES)
    return [*_WITH_CNA]


def genes() -> list[object]:
    write_cohort(limits.TABLE_CELLS // limits.GENES_TO_CLUSTER, under(limits.GENES_TO_CLUSTER))
    return [*_WITH_CNA, "--screen", "none"]


def genes_in_pairs() -> list[object]:
    write_cohort(300, under(limits.GENES_IN_PAIRS))
    return [*_WITH_CNA, "--screen", "none", "--objective", "normalized", "--k", 5]


def columns() -> list[object]:
    write_cohort(1200, 2000)
    features = np.random.default_rng(0).random((under(limits.TABLE_COLUMNS), 1200), np.float32)
    named = {f"probe{number}": values for number, values in enumerate(features)}
    write_tsv({"sample": sample_names(1200), **named}, "probes.tsv")
    return [*_RUN, *_FILES, "--regulator", "probes=probes.tsv"]


def workbook() -> list[object]:
    write_cohort(1000, under(limits.WORKBOOK_BYTES) // 45_000)  # a cell takes about 45 bytes
    book = Workbook(write_only=True)
    sheet, table = book.create_sheet(), pd.read_csv("rna.tsv", sep="\t")
    for row in (list(table), *table.itertuples(index=False)):
        sheet.append(row)
    book.save("rna.xlsx")
    return [{"rna.tsv": "rna.xlsx"}.get(part, part) for part in _WITH_CNA]


def segments() -> list[object]:
    """Also the gene positions, and the samples x genes that segments may give."""
    rng, ids, names = np.random.default_rng(0), sample_names(12_000), gene_names(20_000)
    write_cohort(len(ids), 2000)
    lengths, each = np.array(chromosome_lengths("GRCh37")[:22]), under(limits.SEGMENTS) // len(ids)
    chromosome, part = np.divmod(np.tile(np.arange(each // 22 * 22), len(ids)), each // 22)
    step = lengths[chromosome] // (each // 22)
    table = {"ID": pa.array(ids).take(np.arange(len(step)) // (each // 22 * 22))}
    table |= {"chrom": chromosome + 1, "loc.start": part * step + 1, "loc.end": (part + 1) * step}
    write_tsv(table | {"seg.mean": rng.normal(0, 0.3, len(step)).round(4)}, "cna.seg")
    gene = np.arange(under(limits.GENE_POSITIONS)) % len(names)
    start = (lengths[gene % 22] - 50_000) * gene // len(names) + 1
    places = {"gene": pa.array(names).take(gene), "chrom": gene % 22 + 1, "start": start}
    write_tsv(places | {"end": start + 20_000}, "positions.tsv")
    return [*_RUN, *_FILES, "--regulator", "cna=cna.seg", "--gene-positions", "positions.tsv"]


def mutations() -> list[object]:
    """Rows and bytes alike."""
    rng, ids, names = np.random.default_rng(0), sample_names(12_000), np.array(gene_names(20_000))
    write_cohort(len(ids), 2000)
    others = (limits.UNPACKED_BYTES // limits.MUTATIONS - 50) // len("\tfiller")
    headings = "".join(f"\tcolumn_{number}" for number in range(others))
    with gzip.open("calls.maf.gz", "wt", compresslevel=1) as file:
        file.write(f"Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode{headings}\n")
        for sample in ids:
            rest = f"\tMissense_Mutation\t{sample}" + "\tfiller" * others + "\n"
            file.write(rest.join([*rng.choice(names, under(limits.MUTATIONS) // len(ids)), ""]))
    return [*_RUN, *_FILES, "--regulator", "mutations=calls.maf.gz"]


def gene_sets() -> list[object]:
    """Also the traits."""
    write_cohort(450, 18_000, limits.TRAITS)
    rng, names = np.random.default_rng(0), np.array(gene_names(18_000))
    size = under(limits.GENE_SET_BYTES / limits.GENE_SETS) // 7  # a symbol takes under 7 bytes
    with Path("sets.gmt").open("w") as file:
        for number in range(under(limits.GENE_SETS)):
            print(f"set{number}", "simulated", *rng.choice(names, size), sep="\t", file=file)
    traits = [f"--traits=TRAIT_{number}" for number in range(limits.TRAITS)]
    return [*_WITH_CNA, "--gene-sets", "sets.gmt", *traits]


def download() -> list[object]:
    """Also an archive's unpacked size and its files. A third of its filler does not compress."""
    write_study(Path("study.tar.gz").absolute(), hgnc_file(), 472, 367)
    count, rng = under(limits.ARCHIVE_MEMBERS), np.random.default_rng(0)
    noise = rng.bytes(under(under(limits.DOWNLOAD_BYTES)) // count)
    filler = noise.ljust(under(under(limits.UNPACKED_BYTES)) // count // 512 * 512, b"\0")
    packed = gzip.compress(filler)
    with Path("../site/datahub/at_the_limit.tar.gz").open("wb") as archive:
        for number in range(count):
            member = tarfile.TarInfo(f"study/filler_{number}.txt")
            member.size = len(filler)
            archive.write(gzip.compress(member.tobuf()) + packed)
        archive.write(Path("study.tar.gz").read_bytes())
    return [*_RUN, "at_the_limit"]


def regulators() -> list[object]:
    return [sys.executable, "-c", _FIT, under(limits.GENES_TO_CLUSTER), under(limits.REGULATORS)]


def regulators_in_pairs() -> list[object]:
    return [sys.executable, "-c", _FIT, under(limits.LANDMARKS), under(limits.REGULATORS_IN_PAIRS)]


CASES = (
    *(gene_sets, regulators, regulators_in_pairs, samples, genes, columns, segments, mutations),
    *(download, workbook, genes_in_pairs),
)


def measure(case: Callable[[], list[object]]) -> None:
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder, chdir(folder):
        shutil.copytree(os.environ["ANCUT_TCGA_CACHE"], "cache")
        elapsed, peak = measured(*case(), ANCUT_TCGA_CACHE="cache")
        largest = max(x.stat().st_size for x in Path().iterdir()) / 1e9
    print(f"{case.__name__:20} {elapsed:5.0f} s {peak:5.1f} GB; file {largest:.2f} GB", flush=True)


def main(_: Path) -> None:
    measured(*COMMAND, "run", "SKCM", "--no-prefect")  # compiles, and caches GO and HGNC
    for case in CASES:
        measure(case)
