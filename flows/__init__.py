"""Everything that operates the pipeline: flows, the server and the command line."""

import os

from ancut_tcga.store.places import in_home, redirect_unless_writable, spare_folder

# Prefect reads these when it is first imported, in this process and in those that it starts.
os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
os.environ.setdefault("PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY", "false")
os.environ.setdefault("PREFECT_LOGGING_EXTRA_LOGGERS", "ancut_tcga")
os.environ.setdefault("PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW", "ignore")

if not in_home(""):  # Prefect cannot even be imported without one
    os.environ["HOME"] = str(spare_folder())
redirect_unless_writable("PREFECT_HOME", "prefect", in_home(".prefect"))

# A proxy that is set for downloads cannot reach the server on this machine.
_direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or "localhost"
if _direct != "*" and "127.0.0.1" not in _direct:
    os.environ["no_proxy"] = f"{_direct},127.0.0.1"
