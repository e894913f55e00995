"""From a file to a table, and from a table to an assay, clinical data or genes."""
