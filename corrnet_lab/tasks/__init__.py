"""Splits and metrics. Models never grade themselves."""
