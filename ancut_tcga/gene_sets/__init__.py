"""GO biological processes: annotations, the gene filter and enrichment."""
