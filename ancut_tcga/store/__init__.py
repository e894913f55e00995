"""The cache, fingerprints, the stage seam, and writing whole or not at all."""
