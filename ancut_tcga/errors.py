"""The failures that a user can mend. Each message names the cause and the mend."""


class ExpectedError(Exception):
    """Shown as its message alone, without a traceback."""

    exit_status = 1


class InputError(ExpectedError, ValueError):
    """Bad input or settings."""

    exit_status = 2


class SourceUnavailable(ExpectedError):
    """A download failed, and the cache has no copy."""


class PartlyFailed(ExpectedError):
    """Some cohorts of a batch failed; `details` tells how each one fared."""

    details = ""


class MayBeOutdated(ExpectedError):
    """A run ended well on cached data, as a site was down. The UI must not show it as all clear."""


EXPECTED = (ExpectedError, OSError, MemoryError)


def describe(error: BaseException) -> str:
    if isinstance(error, ExpectedError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Lower --top-genes, or use a larger machine."
    if isinstance(error, OSError):
        return f"Cannot read or write a file: {error}. Check the free space and permissions."
    return f"{type(error).__name__}: {error}"
