"""Read the inputs as a run would, say how, and stop."""

from pathlib import Path

from ..cohort.preparation import prepare_cohort
from ..cohort.traits import read_traits
from ..record.reading import count_cohort, describe_reading
from ..report.account import Account
from ..settings import Settings
from ..sources.inputs import download
from ..sources.sites import Sites
from ..store.stages import Stages


def check_inputs(settings: Settings, offline: bool) -> str:
    settings, sites = settings.anchored(Path.cwd()).resolved(), Sites.from_environment(offline)
    run = Stages(sites.cache)
    prepared = prepare_cohort(settings, download(settings, sites, run), run)
    read_traits(prepared.clinical, prepared.cohort, settings)
    account = Account(
        describe_reading(prepared),
        prepared.pairing,
        count_cohort(prepared),
        prepared.cohort.samples,
        settings,
    )
    return "\n".join([*(f"Note: {text}" for text in account.cautions()), *account.lines()])
