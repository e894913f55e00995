"""What a cohort with too few deaths is screened by, where no one is there to choose."""

import logging

from ..cohort.preparation import prepare_cohort
from ..cohort.survival import MIN_EVENTS, TooFewEvents
from ..errors import InputError
from ..record.manifest import Fallback
from ..settings import Settings
from ..sources.inputs import RunInputs
from ..store.cache import Cache
from ..store.stages import Stages

_OTHER_ENDPOINTS = ("DFS", "PFS", "DSS")
log = logging.getLogger(__name__)


def choose_fallback(settings: Settings, sources: RunInputs, cache: Cache, deaths: int) -> Fallback:
    """The first other endpoint that the Cox screen can use, or else the variance screen."""
    events = {"OS": deaths}
    for endpoint in _OTHER_ENDPOINTS:
        try:
            prepare_cohort(settings.changed(endpoint=endpoint), sources, Stages(cache))
        except TooFewEvents as error:
            events[endpoint] = error.events
        except InputError as error:  # the study lacks it, or its gaps would bias the screen
            log.info("%s cannot be used. %s", endpoint, str(error).splitlines()[0])
        else:
            return Fallback(events=events, changes={"endpoint": endpoint})
    if settings.covariates:
        raise InputError(
            f"No endpoint has the {MIN_EVENTS} events that the Cox screen needs (OS has {deaths}), "
            "and only that screen can adjust for covariates.\n"
            "Leave out --covariates, or use --regress-out in its place."
        )
    return Fallback(events=events, changes={"screen": "variance"})
