"""From a study to one cohort: the merge, survival, scaling and imputation."""
