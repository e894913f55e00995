"""A result's folder: its record, and the report that is drawn from it."""

from dataclasses import replace
from pathlib import Path

from ..record.folder import whole_folder
from ..record.record import Record, write_record
from ..store.fingerprint import report_version
from .page import write_report


def save_result(record: Record, folder: Path, overwrite: bool) -> None:
    manifest = record.manifest.model_copy(update={"report_version": report_version()})
    with whole_folder(folder, overwrite) as draft:
        write_report(record, draft)
        write_record(replace(record, manifest=manifest), draft)
