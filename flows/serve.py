"""`serve`: the UI, the results, the deployments and the schedule, until Ctrl-C."""

from collections import Counter
from contextlib import suppress

import httpx
from prefect import get_client
from prefect.exceptions import ObjectNotFound

from ancut_tcga.errors import InputError
from ancut_tcga.runs.job import RESULTS
from ancut_tcga.settings import Settings
from ancut_tcga.sources.inputs import cohort_name

from . import deployments
from .addresses import RESULTS_PATH
from .dispatch import Dispatcher
from .links import announce_results
from .process import HungUp
from .server import server_with_ui


def serve(each: list[Settings], cron: str, timezone: str, host: str, port: int) -> None:
    """Schedule one check for each of the settings; the first also fills in the forms."""
    scheduled = [] if cron.lower() == "none" else each
    names = [cohort_name(settings) for settings in scheduled]
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"Two cohorts would share the name {name}. Rename one.")
    offers = [*deployments.forms(each), *(deployments.check(x, cron, timezone) for x in scheduled)]
    with server_with_ui(host, port, RESULTS) as ui, get_client(sync_client=True) as client:
        announce_results(RESULTS if ui.offers_results else None)
        footer = f"[See all results]({RESULTS_PATH})." if ui.offers_results else ""
        registered = deployments.register(client, offers, footer)
        when = f'"{cron}" ({timezone}) for {", ".join(names)}' if names else "none"
        lines = [
            f"Prefect UI: {ui.address}",
            f"Results: {ui.address + RESULTS_PATH if ui.offers_results else RESULTS.absolute()}",
            f"Schedule: {when}",
            *(f"Kept a schedule that was added in the UI, of {name}." for name in registered.kept),
        ]
        try:
            print("\n".join([*lines, "Press Ctrl-C to stop."]), flush=True)
            Dispatcher(client, registered.flow_names).run_until_interrupted()
        except HungUp:
            pass  # no one meant to stop the checks, so a missed one is made up at the next start
        except KeyboardInterrupt:
            for deployment_id in registered.flow_names:
                with suppress(httpx.HTTPError, ObjectNotFound):
                    client.pause_deployment(deployment_id)
