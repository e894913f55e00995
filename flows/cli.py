"""The command line. Heavy imports wait inside the commands, so that `--help` is instant."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import App, CycloptsError, Parameter
from pydantic import Field, ValidationError

from ancut_tcga.errors import EXPECTED, InputError, PartlyFailed, describe
from ancut_tcga.runs.options import BatchOptions, RunOptions, SimulationOptions
from ancut_tcga.settings import Settings, explain
from ancut_tcga.sources import tcga

from . import launch, result_commands
from .process import prepare_process

app = App(
    name="ancut-tcga",
    help="Cluster a cancer cohort's genes with the help of their regulators.",
    help_format="plaintext",
    suppress_keyboard_interrupt=False,
    default_parameter=Parameter(negative=()),
)
cache_app = App(name="cache", help="List or prune the cache.")
app.command(cache_app)
for command in result_commands.COMMANDS:
    app.command(command)


class _Flags(Settings):
    """The two settings that the command line spells in its own way."""

    cohort: Annotated[str, Parameter(parse=False)] = ""
    regulators: Annotated[list[str], Parameter(name="--regulator")] = Field(
        default=["cna"],
        description="cna, methylation, mirna, mutations, NAME=FILE or none. Repeat it for several.",
    )


Flags = Annotated[_Flags | None, Parameter(name="*", group="Settings")]
Run = Annotated[RunOptions | None, Parameter(name="*", group="Options")]
Config = Annotated[
    Path | None,
    Parameter(
        group="Options", help="A TOML file of settings, or a manifest.json. Flags override it."
    ),
]
NoPrefect = Annotated[
    bool, Parameter(group="Options", help="Run directly: it starts sooner, and is not in the UI.")
]


def _settings(config: Path | None, flags: Settings | None, cohort: str = "") -> Settings:
    given = flags.model_dump(exclude_unset=True) if flags else {}
    base = Settings.read(config) if config else Settings()
    return base.changed(**given | ({"cohort": cohort} if cohort else {}))


@app.command
def demo(
    *,
    options: Run = None,
    config: Config = None,
    no_prefect: NoPrefect = False,
    flags: Flags = None,
) -> None:
    """Analyse a simulated cohort, offline."""
    run("demo", options=options, config=config, no_prefect=no_prefect, flags=flags)


@app.command
def run(
    cohort: str = "",
    /,
    *,
    options: Run = None,
    config: Config = None,
    no_prefect: NoPrefect = False,
    flags: Flags = None,
) -> None:
    """Analyse one cohort, or your own files.

    Parameters
    ----------
    cohort
        A TCGA code such as SKCM, a cBioPortal study id, or a study folder or .tar.gz.
    """
    settings = _settings(config, flags, cohort)
    print(launch.run_analysis(settings, options or RunOptions(), not no_prefect))


@app.command
def check(
    cohort: str = "",
    /,
    *,
    options: Run = None,
    config: Config = None,
    no_prefect: NoPrefect = False,
    flags: Flags = None,
) -> None:
    """Say how run would read each input, and stop. It takes run's arguments, and writes no result.

    Parameters
    ----------
    cohort
        A TCGA code such as SKCM, a cBioPortal study id, or a study folder or .tar.gz.
    """
    from ancut_tcga.runs.check import check_inputs

    print(check_inputs(_settings(config, flags, cohort), bool(options and options.offline)))


@app.command
def rerun(folder: Path, /, *, options: Run = None, no_prefect: NoPrefect = False) -> None:
    """Repeat a saved result's analysis, on the very same inputs."""
    from ancut_tcga.runs.rerun import rerun as repeat

    start = partial(launch.run_analysis, prefect=not no_prefect)
    print(repeat(folder, options or RunOptions(), start))


@app.command
def batch(
    *cohorts: str,
    options: Annotated[BatchOptions | None, Parameter(name="*", group="Options")] = None,
    config: Config = None,
    no_prefect: NoPrefect = False,
    flags: Flags = None,
) -> None:
    """Analyse many cohorts, and compare them.

    Parameters
    ----------
    cohorts
        TCGA codes, cBioPortal study ids, or study folders or archives; or all, for every TCGA code.
    """
    settings = _settings(config, flags)
    print(launch.run_batch(list(cohorts), settings, options or BatchOptions(), not no_prefect))


@app.command
def simulate(
    *,
    options: Annotated[SimulationOptions | None, Parameter(name="*", group="Options")] = None,
    no_prefect: NoPrefect = False,
) -> None:
    """Run the paper's simulation study."""
    print(launch.run_simulation(options or SimulationOptions(), not no_prefect))


@app.command
def serve(
    *cohorts: str,
    cron: str = "0 3 * * 1",
    timezone: str = "UTC",
    host: str = "127.0.0.1",
    port: int = 4200,
    config: Config = None,
    flags: Flags = None,
) -> None:
    """Start the Prefect UI, and keep cohorts up to date on a schedule.

    Parameters
    ----------
    cohorts
        The cohorts to schedule, or all. The default is the settings' cohort, or SKCM.
    cron
        When to check them for changes, or none.
    timezone
        The schedule's time zone, such as Europe/Paris.
    host
        The address to listen on. Beyond this machine, it needs a password.
    port
        The port of the UI.
    """
    from ancut_tcga.sources.sites import check_cohort

    from . import serve as serving

    settings = _settings(config, flags)
    fallback = settings.cohort or ("" if settings.expression else "SKCM")
    each = [
        settings.changed(cohort=x).anchored(Path.cwd()) for x in tcga.expand(cohorts or [fallback])
    ]
    for chosen in each:
        check_cohort(chosen.cohort)
    serving.serve(each, cron, timezone, host, port)


@app.command
def cohorts() -> None:
    """List the TCGA codes."""
    for code, name in tcga.CANCERS.items():
        print(f"{code:5} {name:40} {tcga.study_id(code, 'firehose')}")


@cache_app.default
@cache_app.command(name="list")
def list_cache() -> None:
    """Show what the cache holds."""
    from ancut_tcga.store.cache import Cache

    cache = Cache.from_environment()
    entries = cache.entries()
    for entry in entries:
        name = f"{entry.path.parent.name}/{entry.path.name.lstrip('.').split('.')[0][:48]}"
        print(f"{entry.size / 1e6:9.1f} MB  unused for {entry.idle_days:3.0f} days  {name}")
    print(f"{sum(entry.size for entry in entries) / 1e6:9.1f} MB  in {cache.root}")


@cache_app.command
def prune(*, days: float = 30) -> None:
    """Delete what has not been used for a while.

    Parameters
    ----------
    days
        Keep what was used within this many days; 0 empties the cache.
    """
    from ancut_tcga.store.cache import Cache

    if not days >= 0:
        raise InputError("--days must be 0 or more.")
    deleted = Cache.from_environment().prune(days)
    print(f"Deleted {len(deleted)} files, {sum(entry.size for entry in deleted) / 1e6:.1f} MB.")


def main() -> None:
    prepare_process()
    try:
        app(exit_on_error=False, print_error=False)
    except CycloptsError as error:
        cause = error.__cause__
        message = explain(cause) if isinstance(cause, ValidationError) else str(error)
        print(f"Error: {message}", file=sys.stderr)
        sys.exit(2)
    except EXPECTED as error:
        if isinstance(error, PartlyFailed):
            print(error.details)
        print(f"Error: {describe(error)}", file=sys.stderr)
        sys.exit(getattr(error, "exit_status", 1))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
