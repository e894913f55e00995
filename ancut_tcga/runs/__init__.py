"""One run, a batch, and what changed: the same with Prefect or without."""
