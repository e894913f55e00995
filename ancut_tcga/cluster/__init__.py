"""Assisted normalized cuts. Matrices are samples x genes."""
