"""Sizes past which input is refused. docs/data.md compares them with the largest TCGA study."""

DOWNLOAD_BYTES = 10 * 10**9
UNPACKED_BYTES = 30 * 10**9
ARCHIVE_MEMBERS = 10_000
TABLE_BYTES = 3 * 10**9
TABLE_CELLS = 250_000_000
TABLE_COLUMNS = 200_000
WORKBOOK_BYTES = 10**9
SAMPLES = 20_000
GENES_TO_CLUSTER = 60_000
REGULATORS = 100_000
SEGMENTS = 20_000_000
GENE_POSITIONS = 1_000_000
MUTATIONS = 50_000_000
GENE_SET_BYTES = 200 * 10**6
GENE_SETS = 100_000
TRAITS = 200
# The default method holds the pairs of no more genes than this; the rest join their clusters.
LANDMARKS = 2500
SCALING_METHOD = ("regularized", "correlation", "restarts")
# For the other objectives, similarities and searches, which hold every pair.
GENES_IN_PAIRS = 12_000
REGULATORS_IN_PAIRS = 25_000
