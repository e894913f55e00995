"""Whether a class of variant changes the protein, in the words of MAF, VEP and ANNOVAR."""

import re

from ..study.cells import simplified

_CHANGES = re.compile(
    "MISSENSE.*|NONSENSE(MUTATION)?|NONSTOP.*|NONSYNONYMOUS.*|(NON)?FRAMESHIFT.*|.*INFRAME(DEL|INS).*"
    "|INFRAME(VARIANT)?|INDEL|TRUNCATING|SPLICESITE.*|SPLICE|SPLICING|SPLICE(ACCEPTOR|DONOR)(VARIANT)?"
    "|TRANSLATIONSTARTSITE|(START|STOP)CODON.*|(START|STOP)(LOST|LOSS)|STOPGAIN.*|READTHROUGH"
    "|INITIATORCODONVARIANT|PROTEINALTERING.*|TRANSCRIPTABLATION|EXONLOSS.*|LARGEDELETION"
)
_LEAVES = re.compile(
    "SILENT.*|SYNONYMOUS.*|.*INTRON.*|IGR|INTERGENIC.*|.*UTR.*|.*FLANK|(UP|DOWN)STREAM.*|.*RNA.*"
    "|SPLICE(DONOR)?REGION.*|SPLICEDONOR5THBASE.*|SPLICEPOLYPYRIMIDINE.*|(START|STOP)RETAINED.*"
    "|NONCODING.*|NMDTRANSCRIPT.*|REGULATORY.*|TFB.*|PROMOTER|TARGETEDREGION|DENOVOSTART.*"
    "|CODINGSEQUENCEVARIANT|INCOMPLETETERMINALCODON.*|FUSION"
)
_NOT_SOMATIC = ("GERMLINE", "LOH", "WILDTYPE")


def changes_protein(variant_class: str) -> bool | None:
    """None for a class that is not known. VEP joins several, of which any one will do."""
    terms = [simplified(term) for term in re.split("[,;&+|]", variant_class[:200])]
    if any(map(_CHANGES.fullmatch, terms)):
        return True
    return False if any(map(_LEAVES.fullmatch, terms)) else None


def is_somatic(status: str) -> bool:
    """An empty or unknown status counts, as most MAFs hold somatic calls alone."""
    return simplified(status) not in _NOT_SOMATIC
