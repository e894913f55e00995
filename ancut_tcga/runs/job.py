"""One cohort's run, from its settings to its folder: the same with Prefect or without."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..record.folder import MANIFEST, check_destination, read_manifest, timestamped
from ..record.record import Record, read_record
from ..report.findings import summary_lines, unreachable
from ..settings import Settings
from ..sources.inputs import Sources, cohort_name, download, fetch_sources, run_key
from ..sources.sites import Sites
from ..store.stages import Runner, Stages, run_directly
from .options import RunOptions

RESULTS = Path("results")


@dataclass(frozen=True)
class Job:
    """Holds no relative path and reads no environment, so it can run on another machine."""

    settings: Settings
    sites: Sites
    out: Path | None  # None for a new folder in `history`
    history: Path
    overwrite: bool = False
    recompute: bool = False
    only_if_changed: bool = False

    @classmethod
    def create(cls, settings: Settings, options: RunOptions) -> "Job":
        settings = settings.anchored(Path.cwd()).resolved()
        folder = Path(options.out).expanduser().absolute() if options.out else None
        history = RESULTS.absolute() / cohort_name(settings)
        switches = options.overwrite, options.recompute, options.only_if_changed
        return cls(settings, Sites.from_environment(options.offline), folder, history, *switches)


@dataclass(frozen=True)
class RunOutcome:
    folder: Path
    sources: Sources
    lines: list[str]  # what to tell the user
    computed: bool = True
    changes: list[str] = field(default_factory=list)

    @property
    def site_down(self) -> bool:
        return any(source.status == "unreachable" for source in self.sources.all())

    @property
    def text(self) -> str:
        return "\n".join([*self.lines, *self.changes, f"Report: {self.folder / 'report.html'}"])


def perform(job: Job, runner: Runner = run_directly) -> RunOutcome:
    run = Stages(job.sites.cache, not job.recompute, runner)
    earlier = _earlier_result(job) if job.only_if_changed else None
    if job.out and not earlier:
        check_destination(job.out, job.overwrite)
    sources = download(job.settings, job.sites, run)
    if earlier and not job.recompute and earlier[1].manifest.key == run_key(job.settings, sources):
        return RunOutcome(earlier[0], sources, _nothing_new(earlier[1], sources), computed=False)
    if job.out and earlier and not job.overwrite:
        cause = "" if job.recompute else " of other data, settings or code"
        raise InputError(
            f"{job.out} already holds a result{cause}. "
            "Pass --overwrite to replace it, or choose another --out."
        )

    from ..analysis import analyze_sources
    from ..report.saving import save_result
    from .changes import describe_changes

    result = analyze_sources(job.settings, sources, run)
    changes = describe_changes(earlier[1], result) if earlier else []
    result.manifest.changes = changes
    folder = job.out or timestamped(job.history)
    run.always(
        "Write the result", save_result, record=result, folder=folder, overwrite=job.overwrite
    )
    return RunOutcome(folder, sources, summary_lines(result), changes=changes)


def check_same_inputs(folder: Path, options: RunOptions) -> Settings:
    """A saved result's settings, once each of its inputs is known to be unchanged."""
    recorded = {source.sha256 for source in read_manifest(folder).inputs}
    job = Job.create(Settings.read(folder / MANIFEST), options)
    for source in fetch_sources(job.settings, job.sites).all():
        if source.sha256 not in recorded:
            raise InputError(
                f"The {source.name} file has changed since that result: {source.label}\n"
                f"To analyse today's data: ancut-tcga run --config {folder / MANIFEST}"
            )
    return job.settings


def _earlier_result(job: Job) -> tuple[Path, Record] | None:
    """The result in `out`; else the latest whole one, preferably with these settings."""
    ranked = []
    for folder in [job.out] if job.out else job.history.glob("[!.]*"):
        with suppress(InputError):
            manifest = read_manifest(folder)
            same_settings = manifest.settings == job.settings
            ranked.append((same_settings, manifest.created, folder))
    for *_, folder in sorted(ranked, reverse=True):
        with suppress(InputError):
            if (folder / "report.html").exists():
                return folder, read_record(folder)
    return None


def _nothing_new(earlier: Record, sources: Sources) -> list[str]:
    since = f"the result of {earlier.manifest.created[:10]}"
    inputs = [source.provenance() for source in sources.all()]
    if any(source.status in ("unreachable", "not checked") for source in inputs):
        return [*unreachable(inputs), f"Not every source could be checked. The latest is {since}."]
    return [f"Nothing has changed since {since}."]
