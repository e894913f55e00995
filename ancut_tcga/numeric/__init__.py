"""Standardizing, resampling, false discovery rates and threads."""
