"""One cohort's run, from its settings to its folder: the same with Prefect or without."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..cohort.survival import TooFewEvents
from ..errors import EXPECTED, InputError, describe
from ..record.folder import check_destination, read_manifest, timestamped
from ..record.manifest import Fallback, Manifest
from ..record.overwriting import edited_files
from ..record.record import Record, read_record
from ..report.cautions import unreachable
from ..report.findings import summary_lines
from ..report.saving import redraw_report, save_result
from ..settings import Settings
from ..sources.inputs import RunInputs, cohort_name, download, fetch_sources, run_key
from ..sources.sites import Sites
from ..store.fingerprint import report_version
from ..store.stages import Runner, Stages, run_directly
from .assistant import assisted, load_libraries_aside
from .changes import describe_changes
from .fallback import choose_fallback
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
    falls_back: bool = False
    in_batch: bool = False  # its report then links to the batch's index

    @classmethod
    def create(cls, settings: Settings, options: RunOptions) -> "Job":
        settings = settings.anchored(Path.cwd()).resolved()
        return cls(
            settings,
            Sites.from_environment(options.offline),
            out=Path(options.out).expanduser().absolute() if options.out else None,
            history=RESULTS.absolute() / cohort_name(settings),
            overwrite=options.overwrite,
            recompute=options.recompute,
            only_if_changed=options.only_if_changed,
            falls_back=options.fall_back and settings.leaves_survival_open,
        )

    def settings_after(self, fallback: Fallback | None) -> Settings:
        """Those that this job would end up with, on inputs that led to that fallback before."""
        if self.falls_back and fallback:
            return self.settings.changed(**fallback.changes)
        return self.settings

    def would_repeat(self, earlier: Manifest, sources: RunInputs) -> bool:
        return earlier.key == run_key(self.settings_after(earlier.fallback), sources)


@dataclass(frozen=True)
class RunOutcome:
    folder: Path
    sources: RunInputs
    lines: list[str]  # what to tell the user
    computed: bool = True
    changes: list[str] = field(default_factory=list)
    redrawing: str = ""  # how it went, if a kept result's report was out of date
    fallback: Fallback | None = None
    record: Record | None = None  # a new one, except in a batch, which would pile them up

    @property
    def site_down(self) -> bool:
        return any(source.status == "unreachable" for source in self.sources.all())

    @property
    def text(self) -> str:
        lines = [*self.lines, *self.changes]
        if self.redrawing:
            lines.append(self.redrawing)
        return "\n".join([*lines, f"Report: {self.folder / 'report.html'}"])


@dataclass(frozen=True)
class _Earlier:
    folder: Path
    record: Record

    @property
    def report_is_current(self) -> bool:
        drawn = (self.folder / "report.html").exists()
        return drawn and self.record.manifest.report_version == report_version()


def perform(job: Job, runner: Runner = run_directly) -> RunOutcome:
    run = Stages(job.sites.cache, reuse=not job.recompute, runner=runner)
    earlier = _earlier_result(job) if job.only_if_changed else None
    if job.out and not earlier:
        check_destination(job.out, job.overwrite)
    sources = download(job.settings, job.sites, run)
    same = earlier and job.would_repeat(earlier.record.manifest, sources)
    if earlier and same and not job.recompute:
        return _keep(earlier, sources, run, job.in_batch)
    if job.out and earlier and not job.overwrite:
        cause = "" if same else " of other data, settings or code"
        raise InputError(
            f"{job.out} already holds a result{cause}. "
            "Pass --overwrite to replace it, or choose another --out."
        )
    folder = job.out or timestamped(job.history)
    check_destination(folder, job.overwrite, [source.provenance() for source in sources.all()])

    with assisted():
        load_libraries_aside()
        result = _analyze(job, sources, run)
        if earlier:
            result.manifest.changes = describe_changes(earlier.record, result)
        run.always(
            "Write the result",
            save_result,
            record=result,
            folder=folder,
            overwrite=job.overwrite,
            in_batch=job.in_batch,
        )
    return RunOutcome(
        folder,
        sources,
        summary_lines(result),
        changes=result.manifest.changes,
        fallback=result.manifest.fallback,
        record=None if job.in_batch else result,
    )


def kept_as_it_is(job: Job) -> RunOutcome | None:
    """What `perform` would give if there is nothing at all to do, without reading any table."""
    if job.recompute or not job.out:
        return None
    with suppress(*EXPECTED):  # the run itself will report that
        earlier = read_manifest(job.out)
        if earlier.report_version != report_version() or edited_files(job.out, earlier.files):
            return None
        if sources := _same_sources(job, earlier):
            return _kept(job.out, earlier, sources)
    return None


def would_be_refused(job: Job) -> bool:
    """Whether its folder holds a result that it can neither keep nor replace."""
    if job.overwrite or not job.out:
        return False
    with suppress(*EXPECTED):  # the run itself will report that
        earlier = read_manifest(job.out)
        return job.recompute or not _same_sources(job, earlier)
    return False


def _same_sources(job: Job, earlier: Manifest) -> RunInputs | None:
    """Today's sources, if the job would repeat that result. Other settings spare the asking."""
    if earlier.settings != job.settings_after(earlier.fallback):
        return None
    sources = fetch_sources(job.settings, job.sites)
    return sources if job.would_repeat(earlier, sources) else None


def _analyze(job: Job, sources: RunInputs, run: Stages) -> Record:
    from ..analysis import analyze_sources

    try:
        return analyze_sources(job.settings, sources, run)
    except TooFewEvents as error:
        if not job.falls_back:
            raise
        deaths = error.events
    fallback = run.always(
        "Choose another endpoint",
        choose_fallback,
        settings=job.settings,
        sources=sources,
        cache=run.cache,
        deaths=deaths,
    )
    result = analyze_sources(job.settings_after(fallback), sources, run)
    result.manifest.fallback = fallback
    return result


def _earlier_result(job: Job) -> _Earlier | None:
    """The result in `out`; else the latest whole one, preferably with these settings."""
    ranked = []
    for folder in [job.out] if job.out else job.history.glob("[!.]*"):
        with suppress(InputError):
            manifest = read_manifest(folder)
            same_settings = manifest.settings == job.settings_after(manifest.fallback)
            ranked.append((same_settings, manifest.created, folder))
    for *_, folder in sorted(ranked, reverse=True):
        with suppress(InputError):
            return _Earlier(folder, read_record(folder))
    return None


def _keep(earlier: _Earlier, sources: RunInputs, run: Stages, in_batch: bool) -> RunOutcome:
    redrawing = ""
    if not earlier.report_is_current:
        redrawing = run.always(
            "Redraw the report", _redraw, folder=earlier.folder, in_batch=in_batch
        )
    return _kept(earlier.folder, earlier.record.manifest, sources, redrawing)


def _kept(folder: Path, earlier: Manifest, sources: RunInputs, redrawing: str = "") -> RunOutcome:
    lines = _nothing_new(earlier, sources)
    return RunOutcome(
        folder, sources, lines, computed=False, redrawing=redrawing, fallback=earlier.fallback
    )


def _redraw(folder: Path, in_batch: bool) -> str:
    """The result still stands if its report cannot be drawn again, so that is no failure."""
    try:
        redraw_report(folder, in_batch)
    except EXPECTED as error:
        return f"Its report is out of date, and was not redrawn. {describe(error)}"
    return "Its report was redrawn."


def _nothing_new(earlier: Manifest, sources: RunInputs) -> list[str]:
    since = f"the result of {earlier.created[:10]}"
    inputs = [source.provenance() for source in sources.all()]
    if any(source.status in ("unreachable", "not checked") for source in inputs):
        return [*unreachable(inputs), f"Not every source could be checked. The latest is {since}."]
    return [f"Nothing has changed since {since}."]
