"""What headings usually mean. They suggest and break ties; the values decide."""

import re
from collections.abc import Iterable

from ..study.cells import field_name, simplified, words_of

_GENE = {
    *("HUGOSYMBOL", "HGNCSYMBOL", "SYMBOL", "GENESYMBOL", "GENE", "GENES", "GENENAME", "GENEID"),
    *("ENTREZGENEID", "ENTREZID", "ENTREZ", "LOCUSID", "ENSEMBL", "ENSEMBLID", "ENSEMBLGENEID"),
    *("ENTREZGENE", "NCBIGENEID", "MIRNAID", "COMPOSITEELEMENTREF", "FEATURE"),
}
_SAMPLE = {
    *("SAMPLEID", "SAMPLE", "SAMPLEIDENTIFIER", "SAMPLENAME", "SAMPLESUBMITTERID"),
    *("BCRSAMPLEBARCODE", "TUMORSAMPLEBARCODE", "BARCODE"),
}
# The best first. Xena's patient_id is only a barcode's end, and GDC's case_id is a UUID.
PATIENT_HEADINGS = (
    *("BCRPATIENTBARCODE", "PATIENT", "PATIENTID", "PATIENTIDENTIFIER", "CASESUBMITTERID"),
    *("SUBMITTERID", "CASEID", "SUBJECT", "SUBJECTID", "PARTICIPANT", "PARTICIPANTID"),
    *("DONOR", "DONORID"),
)
# Of a table with many rows for each sample. The best first.
SAMPLE_HEADINGS = (
    *("TUMOU?RSAMPLE(BARCODE|ID)?", "SAMPLE(ID|NAME|BARCODE)?"),
    *PATIENT_HEADINGS,
    "ID",
)
# What R, pandas and spreadsheets call a column of row names.
_UNNAMED = re.compile(r"(?i)|x|#|nr?o?\.?|unnamed: ?\d+|\.\.\.\d+|index|row([._ ]?(names?|id))?")
# Sums, and the reads that HTSeq and STAR could not assign.
_SUMMARY = re.compile(
    r"(?i)(grand )?totals?([._ ]?(counts?|reads))?|sum|mean|average|median|__\w+"
    r"|lib(rary)?[._ ]?sizes?|(size|norm)[._ ]?factors?"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"
    r"|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
)
_ABOUT_GENES = {
    *("CHR", "CHROM", "CHROMOSOME", "SEQNAMES", "START", "END", "STOP", "STRAND", "POS"),
    *("POSITION", "LENGTH", "WIDTH", "CYTOBAND", "BAND", "DESCRIPTION", "BIOTYPE", "GC"),
    *("TOTAL", "TOTALS", "SUM", "MEAN", "AVERAGE", "MEDIAN", "SD", "VARIANCE"),
    *("AVE", "AVG", "MIN", "MAX", "MINIMUM", "MAXIMUM", "STD", "STDEV", "VAR"),
    *("PVALUE", "PADJ", "FDR", "FC", "FOLD"),
}
_ABOUT_PATIENTS = {
    *("AGE", "SEX", "GENDER", "STAGE", "GRADE", "BATCH", "PURITY", "STATUS", "EVENT", "DEATH"),
    *("TIME", "DAYS", "MONTHS", "YEARS", "SURVIVAL", "OS", "PFS", "PFI", "DFS", "DFI", "DSS"),
    *("CLASS", "CLUSTER", "GROUP", "LABEL", "SUBTYPE", "RESPONSE"),
}

_MEASURES = {"COUNT", "COUNTS", "FPKM", "RPKM", "TPM", "CPM", "PVAL"}


def first_headed(header: list[str], patterns: Iterable[str]) -> int | None:
    """The column whose simplified heading fits the earliest of the patterns."""
    headings = list(map(simplified, header))
    for fits in (re.compile(pattern).fullmatch for pattern in patterns):
        for at, heading in enumerate(headings):
            if fits(heading):
                return at
    return None


def names_genes(heading: str) -> bool:
    return simplified(heading) in _GENE


def names_samples(heading: str) -> bool:
    return simplified(heading) in _SAMPLE or heading.lower() == "submitter_id.samples"


def names_patients(heading: str) -> bool:
    return field_name(heading) in PATIENT_HEADINGS and not names_samples(heading)


def names_ids(heading: str) -> bool:
    """Of samples or of patients."""
    return names_samples(heading) or names_patients(heading) or words_of(heading)[-1:] == ["ID"]


def is_unnamed(heading: str) -> bool:
    return _UNNAMED.fullmatch(heading) is not None


def is_summary(label: str) -> bool:
    return _SUMMARY.fullmatch(label) is not None


def measure_of(heading: str) -> str:
    """FPKM for `S1_FPKM`, and PVAL for `S1.Detection Pval`; empty if it names none."""
    words = words_of(heading)
    if "DETECTION" in words:
        return "PVAL"
    return next((word for word in words if word in _MEASURES), "")


def is_about_genes(heading: str) -> bool:
    return _has_word(heading, _ABOUT_GENES)


def is_about_patients(heading: str) -> bool:
    return _has_word(heading, _ABOUT_PATIENTS)


def _has_word(heading: str, words: set[str]) -> bool:
    """A number makes it a name: SUM149 is a cell line, and DSS1 a gene."""
    own = words_of(re.sub(r"(?i)hg\d\d|grch\d\d|log2", " ", heading))
    return not words.isdisjoint(own) and not any(map(str.isdigit, own))
