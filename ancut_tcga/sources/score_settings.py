"""The settings that `score` takes. The saved result decides all the others."""

# These say how a particular matrix is laid out, so they carry over only to that very matrix.
LAYOUT_SETTINGS = ("gene_column", "orientation", "expression_scale")
SCORE_SETTINGS = (
    *("cohort", "family", "expression", "clinical", "sample_types", "where", "id_column"),
    *LAYOUT_SETTINGS,
    *("type_column", "endpoint", "time_column", "event_column", "event_value", "entry_column"),
    *("time_unit", "regress_out", "hgnc_file"),
)
