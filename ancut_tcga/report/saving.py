"""A result's folder: its record, and the report that is drawn from it."""

from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..record.folder import whole_folder, write_manifest
from ..record.manifest import Manifest
from ..record.overwriting import MANIFEST, checksums, edited_files, replace_files, written_files
from ..record.record import Record, read_record, write_record
from ..store.fingerprint import report_version
from ..store.update import updating
from .drawing import Drawing


def save_result(record: Record, folder: Path, overwrite: bool, in_batch: bool = False) -> None:
    """`in_batch` links the report to the index that a batch writes beside its folder."""
    record = _named_in_batch(record, folder.name if in_batch else "")
    with whole_folder(folder, overwrite, record.manifest.inputs) as draft:
        drawing = Drawing(record)
        write_record(record, draft)
        _write_report(record, draft, drawing)
        write_manifest(_stamped(record.manifest, checksums(draft)), draft)


def redraw_report(folder: Path, in_batch: bool = False) -> None:
    """Draw a stored result's report with today's code. Its tables are not touched."""
    with updating(folder) as update:
        record, written = read_record(folder), written_files(folder)
        data = {name: checksum for name, checksum in written.items() if not _is_redrawn(name)}
        if edited := edited_files(folder, data):
            raise InputError(f"{folder / edited[0]} has been edited since the run.")
        if in_batch:
            record = _named_in_batch(record, folder.name)
        _write_report(record, update.draft, Drawing(record))
        write_manifest(_stamped(record.manifest, data | checksums(update.draft)), update.draft)
        replace_files(update, {name: written[name] for name in written if _is_redrawn(name)})


def _write_report(record: Record, folder: Path, drawing: Drawing) -> None:
    from .page import write_report  # matplotlib is slow to load

    write_report(record, folder, drawing)


def _named_in_batch(record: Record, name: str) -> Record:
    return replace(record, manifest=record.manifest.model_copy(update={"name_in_batch": name}))


def _is_redrawn(name: str) -> bool:
    return name in (MANIFEST, "report.html") or name.startswith("figures/")


def _stamped(manifest: Manifest, files: dict[str, str]) -> Manifest:
    files = dict(sorted(files.items()))
    return manifest.model_copy(update={"report_version": report_version(), "files": files})
