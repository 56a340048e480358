"""Baselines that learn from parallel text alone."""
