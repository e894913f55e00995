"""Whether a table holds segments, and which of its columns say what."""

from dataclasses import dataclass

from ..errors import InputError
from ..numeric.resampling import MIN_SAMPLES
from ..study.builds import NO_CHROMOSOME, chromosome_number
from ..study.cells import is_numeral
from .coordinates import coordinate_columns
from .glimpse import Glimpse
from .headings import SAMPLE_HEADINGS, first_headed, names_genes

_SAMPLE = (*SAMPLE_HEADINGS, "GDCALIQUOT(ID)?", "ALIQUOT(ID|BARCODE)?")
_RATIO = (
    *("SEG(MENT)?MEAN", "SEGCN", "(MEAN|MEDIAN)?LOG2(COPY)?(R|RATIO)?", "(SEG)?(MEDIAN)?LOGR"),
    *("CNLRMEDIAN", "LOGRATIO"),
)
_COPIES = ("(MODAL|CORRECTED)?(TOTAL)?(COPYNUMBER|CN|COPIES)", "TCNEM", "TCN", "CNT", "NTOTAL")
_ALLELES = ("N?MAJOR(CN|COPYNUMBER)?", "N?MINOR(CN|COPYNUMBER)?")
_NO_VALUE = (
    *("(NUM|N|NO)?(OF)?(MARK|MARKER|PROBE|BIN|SNP|TARGET|POINT)S?", "LENGTH|WIDTH|SIZE"),
    *("P|PVAL(UE)?|BAF|LOH|STRAND", *_ALLELES),
)
# With more, a table with coordinates could be a matrix with a column for each sample.
_MOST_COLUMNS = 3 + MIN_SAMPLES
_SHORTEST_REACH = 100_000


@dataclass(frozen=True)
class SegmentColumns:
    sample: int
    coordinates: tuple[int, int, int]
    values: list[int]  # the two alleles, where nothing gives their sum
    absolute: bool  # numbers of copies, and not ratios


def is_surely_segments(header: list[str]) -> bool:
    has_samples = first_headed(header, _SAMPLE) is not None
    return bool(has_samples and coordinate_columns(header) and _named_values(header)[0])


def holds_segments(table: Glimpse) -> bool:
    """Whether a regulator is to be read as segments, and not as a matrix."""
    header = table.header
    if is_surely_segments(header):
        return True
    if not (coordinates := _coordinates(table)) or any(map(names_genes, header)):
        return False
    return bool(_named_values(header)[0]) or max(coordinates) + 1 < len(header) <= _MOST_COLUMNS


def segment_columns(table: Glimpse, label: str) -> SegmentColumns:
    """By their headings; or else as IGV has them, with the sample first and the value last."""
    header, coordinates = table.header, _coordinates(table)
    if not coordinates or is_numeral(header[coordinates[1]]):
        raise InputError(
            f"{label} holds segments, but no header. Add a first row that names the columns, "
            "such as: ID, chrom, loc.start, loc.end, num.mark, seg.mean."
        )
    values, absolute = _named_values(header)
    if not values:
        values = [max(at for at, heading in enumerate(header) if heading)]
        if values[0] in coordinates or first_headed([header[values[0]]], _NO_VALUE) is not None:
            raise InputError(
                f"The last column of {label}, {header[values[0]]}, is not the segments' value. "
                "Head that with seg.mean if it is a log2 ratio, or else with Copy_Number."
            )
    sample = first_headed(header, _SAMPLE)
    if sample is None:
        sample = min(coordinates) - 1
    if sample < 0 or sample in values:
        raise InputError(
            f"{label} holds segments, but no column of samples. Join the samples' files into "
            "one, with each sample's ID in a first column."
        )
    return SegmentColumns(sample, coordinates, values, absolute)


def _named_values(header: list[str]) -> tuple[list[int], bool]:
    for headings, absolute in ((_RATIO, False), (_COPIES, True)):
        if (column := first_headed(header, headings)) is not None:
            return [column], absolute
    alleles = [at for x in _ALLELES if (at := first_headed(header, [x])) is not None]
    return (alleles, True) if len(alleles) == 2 else ([], False)


def _coordinates(table: Glimpse) -> tuple[int, int, int] | None:
    if named := coordinate_columns(table.header):
        return named
    # They follow the sample, which may itself follow row numbers.
    for at in (2, 1):
        fitting = sum(_is_a_stretch(row[at : at + 3]) for row in table.rows)
        if fitting > len(table.rows) / 2 and at + 3 < len(table.header):
            return at, at + 1, at + 2
    return None


def _is_a_stretch(cells: list[str]) -> bool:
    """A stage, an age and a number of days would do too, were they not so small."""
    if len(cells) < 3 or chromosome_number(cells[0]) == NO_CHROMOSOME:
        return False
    try:
        return 0 <= float(cells[1]) <= float(cells[2]) > _SHORTEST_REACH
    except ValueError:
        return False
