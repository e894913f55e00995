"""Simulated data: the simulation study of the paper, and the demo cohort."""
