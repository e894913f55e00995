"""The two human genome builds: their chromosomes, and their names in the names of files."""

import re

from .genome import CHROMOSOMES

_LENGTHS = {
    "GRCh37": (
        *(249250621, 243199373, 198022430, 191154276, 180915260, 171115067, 159138663, 146364022),
        *(141213431, 135534747, 135006516, 133851895, 115169878, 107349540, 102531392, 90354753),
        *(81195210, 78077248, 59128983, 63025520, 48129895, 51304566, 155270560, 59373566),
    ),
    "GRCh38": (
        *(248956422, 242193529, 198295559, 190214555, 181538259, 170805979, 159345973, 145138636),
        *(138394717, 133797422, 135086622, 133275309, 114364328, 107043718, 101991189, 90338345),
        *(83257441, 80373285, 58617616, 64444167, 46709983, 50818468, 156040895, 57227415),
    ),
}
BUILDS = tuple(_LENGTHS)
# Not b37 or b38, which are as likely to be batches.
_SPELLINGS = {"GRCh37": "hg19|grch37|hs37d5", "GRCh38": "hg38|grch38", "hg18": "hg18|ncbi36"}
_CHROMOSOME = re.compile(r"(?:CHR)?0?(\d\d?|X|Y)(?:\.0)?")
_NUMBERS = {name: at for at, name in enumerate(CHROMOSOMES)} | {"23": 22, "24": 23}
NO_CHROMOSOME = -1


def chromosome_lengths(build: str) -> tuple[int, ...]:
    """In the order of CHROMOSOMES."""
    return _LENGTHS[build]


def builds_named_in(file_name: str) -> list[str]:
    name = file_name.lower()
    return [build for build, words in _SPELLINGS.items() if re.search(rf"({words})(?!\d)", name)]


def chromosome_number(label: str) -> int:
    """Its place in CHROMOSOMES, for 1 or chr1, and for X or 23."""
    spelled = _CHROMOSOME.fullmatch(label.upper())
    return _NUMBERS.get(spelled[1], NO_CHROMOSOME) if spelled else NO_CHROMOSOME
