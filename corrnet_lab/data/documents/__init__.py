"""Parallel text to learn from, and labelled documents in both of its languages."""
