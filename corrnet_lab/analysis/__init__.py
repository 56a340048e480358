"""Analysing the user's own views: folds, settings that follow the data, and held-out scores."""
