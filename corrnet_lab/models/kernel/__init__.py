"""Kernel CCA, exact and approximate."""
