"""Dividing rows into folds."""

import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

from corrnet_lab.inference.tables import places_within

N_FOLDS = 5
MIN_FOLD_ROWS = 4
# StratifiedGroupKFold places one group at a time, which takes too long for more. So many even out when dealt.
MAX_BALANCED_GROUPS = 1000


def folds_of(groups: np.ndarray, labels: np.ndarray | None = None, series: bool = False) -> list[np.ndarray]:
    """The rows of each fold. They depend on no seed, so that all models meet the same ones.

    No fold divides a group, and each has its share of each label. In a `series`, each is a stretch of rows, or one
    stretch of each label's rows.
    """
    numbers = pd.factorize(groups)[0]
    if (n_folds := min(N_FOLDS, numbers.max() + 1, len(groups) // MIN_FOLD_ROWS)) < 2:
        return []
    classes = np.zeros(len(groups), int) if labels is None else pd.factorize(labels, sort=True)[0]
    places = _stretches(numbers, classes, n_folds) if series else _dealt(numbers, classes, n_folds)
    folds = (np.flatnonzero(places == fold) for fold in range(n_folds))
    return [rows for rows in folds if MIN_FOLD_ROWS <= len(rows) <= len(groups) - MIN_FOLD_ROWS]


def _stretches(groups: np.ndarray, classes: np.ndarray, n_folds: int) -> np.ndarray:
    places = (places_within(classes) + 0.5) / np.bincount(classes)[classes] * n_folds
    return places.astype(int)[np.unique(groups, return_index=True)[1]][groups]


def _dealt(groups: np.ndarray, classes: np.ndarray, n_folds: int) -> np.ndarray:
    # Shuffling the groups' names, and not the folds, keeps the folds' sizes even.
    shuffled = np.random.RandomState(0).permutation(n_groups := groups.max() + 1)[groups]
    if n_groups == len(groups) or (classes.any() and n_groups > MAX_BALANCED_GROUPS):
        firsts = np.unique(shuffled, return_index=True)[1]
        return np.argsort(np.argsort(classes[firsts], kind="stable"))[shuffled] % n_folds
    places, stratified = np.empty(len(groups), int), classes.any() and np.bincount(classes).max() >= n_folds
    splitter = (StratifiedGroupKFold if stratified else GroupKFold)(n_folds)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of classes that have fewer rows than folds
        for fold, (_, rows) in enumerate(splitter.split(shuffled, classes, shuffled)):
            places[rows] = fold
    return places
