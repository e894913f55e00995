"""Everything that operates the pipeline: flows, the server and the command line."""

import os

# Prefect reads these when it is first imported, in this process and in those that it starts.
os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
os.environ.setdefault("PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY", "false")
os.environ.setdefault("PREFECT_LOGGING_EXTRA_LOGGERS", "ancut_tcga")
