"""Which column names a table's samples or patients: the one that matches the other inputs."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import InputError
from ..study.cells import is_numeral
from ..study.sample_ids import identify, loose_key
from .gene_columns import is_counter
from .grid import Grid
from .headings import is_unnamed, names_ids, names_patients, names_samples


class Patients:
    """Whom each ID of the other inputs belongs to. A sample of no known patient is its own."""

    def __init__(self, samples: Iterable[str]) -> None:
        labels = list(samples)
        self.sample_keys = {identify(label).key for label in labels}
        self._owners = {loose_key(label): loose_key(label) for label in labels}
        self._samples = set(self._owners)

    def __len__(self) -> int:
        return len(set(self._owners.values()))

    def of(self, label: str) -> str | None:
        return self._owners.get(loose_key(label))

    def is_only_a_patient(self, label: str) -> bool:
        return self.of(label) is not None and loose_key(label) not in self._samples

    def count_in(self, labels: Iterable[str]) -> int:
        return len(set(map(self.of, set(labels))) - {None})

    def learn(self, samples: list[str], patients: list[str]) -> None:
        for sample, patient in zip(samples, patients, strict=True):
            if patient and self.of(sample) and not identify(sample).patient:
                owner = self._owners.setdefault(loose_key(patient), loose_key(patient))
                self._owners[loose_key(sample)] = owner


@dataclass(frozen=True)
class IdColumn:
    position: int
    heading: str
    cells: list[str]
    matches: int


def matching_columns(grid: Grid, columns: Iterable[int], patients: Patients) -> list[IdColumn]:
    """Those of `columns` that hold IDs of the other inputs, and not by chance."""
    found, headed = [], any(map(names_ids, grid.header))
    for position in columns:
        heading, cells = grid.header[position], grid.text(position)
        numeric = not names_ids(heading) and is_numeral(next(filter(None, cells), ""))
        # Where samples are numbered, ages and row numbers match some of them.
        if numeric and (len(set(cells)) < len(cells) or (headed and _counts_rows(heading, cells))):
            continue
        matches = patients.count_in(cells)
        if matches and (not numeric or matches > min(len(cells), len(patients)) / 2):
            found.append(IdColumn(position, heading, cells, matches))
    return found


def best_id_column(found: list[IdColumn], patients: Patients, label: str) -> int:
    most = max(column.matches for column in found)
    leaders = [column for column in found if column.matches >= 0.9 * most]
    leaders.sort(key=lambda column: (_standing(column), -column.matches, column.heading))
    best = leaders[0]
    for rival in leaders[1:]:
        if _standing(rival) == _standing(best) and not _agree(best, rival, patients):
            raise InputError(
                f"The columns {best.heading!r} and {rival.heading!r} of {label} both hold the "
                "samples' IDs, in different rows. Choose one with --id-column."
            )

    # Of a sample's and its patient's IDs, the sample's says more.
    def precision(column: IdColumn) -> tuple[bool, int, int, int]:
        keys = {identify(cell).key for cell in column.cells}
        exact = len(keys & patients.sample_keys)
        return names_samples(column.heading), exact, len(keys), -_standing(column)

    alike = [x for x in found if x.matches > most / 2 and _agree(best, x, patients)]
    return max(sorted(alike, key=lambda column: column.heading), key=precision).position


def likely_id_column(grid: Grid, columns: list[int]) -> int:
    """By its heading, for a table that matches nothing; else the first that is no row counter."""
    for fits in (names_samples, names_patients, names_ids):
        if headed := [column for column in columns if fits(grid.header[column])]:
            return headed[0]
    named = (x for x in columns if not _counts_rows(grid.header[x], grid.text(x)))
    return next(named, columns[0])


def _counts_rows(heading: str, cells: list[str]) -> bool:
    return is_unnamed(heading) and is_counter(cells)


def _standing(column: IdColumn) -> int:
    """Lowest for the heading that is most likely to be that of the IDs."""
    if names_samples(column.heading):
        return 0
    if names_ids(column.heading):
        return 1
    return 3 if _counts_rows(column.heading, column.cells) else 2


def _agree(left: IdColumn, right: IdColumn, patients: Patients) -> bool:
    pairs = zip(map(patients.of, left.cells), map(patients.of, right.cells), strict=True)
    return all(a == b for a, b in pairs if a and b)
