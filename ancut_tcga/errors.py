"""The failures that a user can mend. Each message names the cause and the mend."""


class ExpectedError(Exception):
    """Shown as its message alone, without a traceback."""

    exit_status = 1


class InputError(ExpectedError, ValueError):
    """Bad input or settings."""

    exit_status = 2


class SourceUnavailable(ExpectedError):
    """A download failed, and the cache has no copy."""
