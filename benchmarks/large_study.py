"""Simulated studies of real size, with real gene symbols, in cBioPortal's layout."""

import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

_PROGRAMMES, _SEGMENTS = 5, 300


def write_study(
    archive: Path,
    hgnc: Path,
    expressed: int,
    with_cna: int,
    unpacked_mb: int = 0,
    gaps: bool = False,
) -> None:
    """`gaps` leaves a tenth of the genes missing in a tenth of the samples, as PanCancer does."""
    rng = np.random.default_rng(0)
    genes = pd.read_csv(hgnc, sep="\t", dtype=str).dropna(subset="entrez_id")
    genes = genes.sort_values("uniprot_ids")[:24_776].sort_values("location")
    patients = [f"TCGA-ZZ-{number:04}" for number in range(expressed)]
    segments = 0.3 * rng.standard_normal((_SEGMENTS, expressed))
    segments += 0.8 * np.repeat(segments[::10], 10, axis=0)
    cna = segments[np.arange(len(genes)) * _SEGMENTS // len(genes)]
    activity = 1.5 * segments[:: _SEGMENTS // _PROGRAMMES] + 0.7 * rng.standard_normal(
        (_PROGRAMMES, expressed)
    )
    measured = np.sort(rng.permutation(len(genes))[:20_531])
    logs = cna[measured] + rng.standard_normal((len(measured), expressed))
    logs += activity[rng.integers(_PROGRAMMES, size=len(logs))] * rng.beta(1, 4, (len(logs), 1))
    rsem = 2 ** (logs + rng.uniform(2, 12, (len(logs), 1)))
    if gaps:
        rsem[::10, ::10] = np.nan
    death = rng.exponential(60 / np.exp(0.5 * activity.sum(axis=0)))
    clinical = pd.DataFrame(
        {"PATIENT_ID": patients, "OS_STATUS": death < 60, "OS_MONTHS": death.clip(0.1, 60)}
    )

    folder = archive.with_name("unpacked")
    folder.mkdir()

    def write(
        name: str, table: pa.Table, alteration: str, datatype: str, stable_id: str = ""
    ) -> None:
        options = pyarrow.csv.WriteOptions(delimiter="\t", quoting_style="none")
        pyarrow.csv.write_csv(table, folder / f"data_{name}.txt", options)
        (folder / f"meta_{name}.txt").write_text(
            f"genetic_alteration_type: {alteration}\ndatatype: {datatype}\n"
            f"stable_id: {stable_id}\ndata_filename: data_{name}.txt\n"
        )

    def matrix(values: np.ndarray, rows: pd.DataFrame, digits: int = 4) -> pa.Table:
        columns = {f"{patients[i]}-01": column.round(digits) for i, column in enumerate(values.T)}
        return pa.table({"Hugo_Symbol": rows.symbol, "Entrez_Gene_Id": rows.entrez_id, **columns})

    (folder / "meta_study.txt").write_text("type_of_cancer: mixed\nname: a simulated cohort\n")
    write("clinical_patient", pa.table(clinical), "CLINICAL", "PATIENT_ATTRIBUTES")
    rows = genes.iloc[measured]
    write("rsem", matrix(rsem, rows), "MRNA_EXPRESSION", "CONTINUOUS", "rna_seq_v2_mrna")
    write("linear_cna", matrix(cna[:, :with_cna], genes, 3), "COPY_NUMBER_ALTERATION", "CONTINUOUS")
    if unpacked_mb:
        write(
            "zscores",
            matrix(logs, rows),
            "MRNA_EXPRESSION",
            "Z-SCORE",
            "rna_seq_v2_mrna_median_Zscores",
        )
        write(
            "methylation",
            matrix(rng.random((16_048, expressed)), rows[:16_048], 15),
            "METHYLATION",
            "CONTINUOUS",
        )
    while sum(file.stat().st_size for file in folder.iterdir()) < (unpacked_mb - 10) * 1e6:
        filler = matrix(rng.standard_normal((5000, expressed)), rows[:5000])
        write(f"other_{len(list(folder.iterdir()))}", filler, "GENERIC_ASSAY", "LIMIT-VALUE")
    with tarfile.open(archive, "w:gz", compresslevel=6 if unpacked_mb else 1) as packed:
        for file in sorted(folder.iterdir()):
            packed.add(file, f"study/{file.name}")
            file.unlink()
    folder.rmdir()
