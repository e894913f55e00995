"""A saved result's analysis again, on the very same inputs."""

from collections.abc import Callable
from pathlib import Path

from ..errors import InputError
from ..record.folder import MANIFEST, timestamped
from ..record.manifest import Manifest
from ..record.record import read_record
from ..settings import Settings
from ..sources.inputs import fetch_sources
from ..store.fingerprint import code_version
from .changes import describe_changes
from .job import Job
from .options import RunOptions


def rerun(folder: Path, options: RunOptions, launch: Callable[[Settings, RunOptions], str]) -> str:
    """What to print. If the code has changed since, that includes how the two results differ."""
    before = read_record(folder)
    settings = before.settings
    if before.manifest.fallback:  # it falls back again, so that the new report says so too
        asked = settings.model_dump(exclude={"endpoint", "screen"})
        settings = Settings().changed(**asked)
        options = options.model_copy(update={"fall_back": True})
    job = Job.create(settings, options)
    _check_same_inputs(job, before.manifest, folder)
    if before.manifest.code_version == code_version():
        return launch(job.settings, options)
    out = job.out or timestamped(job.history)
    text = launch(job.settings, options.model_copy(update={"out": str(out)}))
    changes = describe_changes(before, read_record(out))
    return "\n".join([text, "", f"Compared with {folder}:", *changes])


def _check_same_inputs(job: Job, manifest: Manifest, folder: Path) -> None:
    recorded = {source.sha256 for source in manifest.inputs}
    for source in fetch_sources(job.settings, job.sites).all():
        if source.sha256 not in recorded:
            raise InputError(
                f"The {source.name} file has changed since that result: {source.label}\n"
                f"To analyse today's data: ancut-tcga run --config {folder / MANIFEST}"
            )
