"""What a run's log shows in the UI."""

import logging

# Prefect's lines for a stage that has failed. They name no cause, and the run's last line does.
_WITHOUT_CAUSE = ("Task run failed with state", "Finished in state Failed()")


def prepare_run_log() -> logging.Logger:
    """Prefect sends this logger's lines to the UI, but leaves its level alone."""
    logging.getLogger("prefect.task_runs").addFilter(_has_a_cause)
    logger = logging.getLogger("ancut_tcga")
    logger.setLevel(logging.INFO)
    return logger


def _has_a_cause(record: logging.LogRecord) -> bool:
    return not record.getMessage().startswith(_WITHOUT_CAUSE)
