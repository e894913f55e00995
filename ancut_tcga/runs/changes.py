"""What changed since a cohort's last result."""

from ..record.comparison import ComparisonRecord
from ..record.record import Record
from ..report.changes import change_lines


def describe_changes(before: Record, after: Record) -> list[str]:
    return change_lines(ComparisonRecord(before, after))
