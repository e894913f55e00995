"""Files that are often passed in the place of a table, refused for what they are."""

import re

from ..errors import InputError
from ..study.cells import simplified
from .grid import Grid

SEGMENTS = "segments (SEG). Pass it with --regulator cna=FILE."
MUTATIONS = "mutations (MAF). Pass it with --regulator mutations=FILE."
_EXPORT = "Export the table as TSV, CSV, Parquet or .xlsx."
_UNPACK = "Unpack it, and pass the table in it."
_SIGNATURES = {
    rb"\x89HDF": "an HDF5 file, such as .h5ad. Export it as TSV, or pass an AnnData to analyze().",
    rb"RD[XA]\d\n|X\n\0\0\0": f"an R data file. {_EXPORT}",
    rb"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or one with a password. Save it as .xlsx.",
    rb"\x80[\x02-\x05]|\x93NUMPY": f"a Python pickle or a NumPy array. {_EXPORT}",
    rb"ARROW1|FEA1": f"a Feather file. {_EXPORT}",
    rb"\$FL2|<stata_dta>": f"an SPSS or Stata file. {_EXPORT}",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!": f"packed, but not by gzip. {_UNPACK}",
    rb"(?s).{257}ustar": "a tar archive. Pass a table in it, or a cBioPortal study as the cohort.",
    rb"%PDF|\x89PNG|\xff\xd8\xff|\{\\rtf": "a document or an image, not a table.",
    rb"BAM\x01|CRAM[\x02-\x04]|@HD\tVN|@.+\r?\n[ACGTN]{20}": "a file of reads. Count them by gene.",
    rb"##fileformat=VCF": "a VCF file. Convert it to a MAF, for --regulator mutations=FILE.",
    rb"##gff-version": "a genome annotation, not a table of genes by samples.",
    rb"%%MatrixMarket": f"a Matrix Market file, which names no genes. {_EXPORT}",
    rb'\s*(\[\s*)?\{\s*"': f"JSON, not a table. {_EXPORT}",
}
_JOIN = "Join the samples' files into one table of genes by samples."
_LAYOUTS = {
    ("CHROM", "LOCSTART", "LOCEND"): SEGMENTS,
    ("CHROMOSOME", "SEGMENTMEAN"): SEGMENTS,
    ("VARIANTCLASSIFICATION", "TUMORSAMPLEBARCODE"): MUTATIONS,
    ("UNSTRANDED", "STRANDEDFIRST"): f"one sample's STAR counts. {_JOIN}",
    ("EFFECTIVELENGTH", "TPM"): f"one sample's RSEM or Salmon estimates. {_JOIN}",
    ("ESTCOUNTS", "TPM"): f"one sample's kallisto estimates. {_JOIN}",
    ("COPYNUMBER", "MINCOPYNUMBER"): f"one sample's copy number. {_JOIN}",
}


def check_is_table(content: bytes, label: str) -> None:
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, content[:1024]):
            raise InputError(f"{label} is {kind}")


def check_is_matrix(grid: Grid) -> None:
    headings = set(map(simplified, grid.header))
    for layout, kind in _LAYOUTS.items():
        if headings.issuperset(layout):
            raise InputError(f"{grid.label} holds {kind}")
