"""Rearranging rows in the ways that would change nothing if the views were unrelated."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import fft, linalg

from corrnet_lab.inference.cycles import MIN_CYCLES
from corrnet_lab.inference.design import Design
from corrnet_lab.inference.repeats import joint
from corrnet_lab.inference.series import MIN_FILTERED_ROWS, frequencies, lagged_frequencies
from corrnet_lab.inference.tables import group_means, row_axes
from corrnet_lab.numerics.columns import standardized

N_PERMUTATIONS = 999

type Transform = Callable[[np.ndarray], np.ndarray]


class Block(NamedTuple):
    """Rows that may be exchanged with each other or, if not `exchanged`, may each change their sign."""

    rows: np.ndarray
    exchanged: bool


def blocks_of(table: np.ndarray, design: Design, condition: list[Block] | None = None) -> list[Block]:
    """The table's variation as independent rows: the groups' means, and the contrasts within the groups.

    Independent rows are one block, which is the table less its mean. `condition` has the `condition_blocks` to remove.
    """
    blocks = _blocks(table, design, frequencies)
    return blocks if condition is None else list(map(_given, blocks, condition))


def condition_blocks(condition: np.ndarray, design: Design) -> list[Block]:
    return _blocks(standardized(condition), design, lagged_frequencies)


def _blocks(table: np.ndarray, design: Design, of_series: Transform) -> list[Block]:
    groups = pd.factorize(design.groups)[0]
    sizes = np.bincount(groups)
    means = table if len(sizes) == len(groups) else group_means(table, groups)
    firsts = np.unique(groups, return_index=True)[1]
    if design.series and 1 < design.cycle <= len(sizes) / MIN_CYCLES:
        blocks = [Block(_contrasts(means, pd.factorize(design.groups[firsts] % design.cycle)[0], of_series), False)]
    elif design.series:
        blocks = [Block(of_series(means), False)]
    else:
        # A mean's variance depends on its group's size, and under a trend its level does too.
        strata = [] if design.strata is None else [design.strata[firsts]]
        kinds = joint([sizes if design.series_within else np.log2(sizes).astype(int), *strata])
        blocks = [
            Block((means[kind] - means[kind].mean(axis=0)) * np.sqrt(sizes[kind].mean()), True)
            for kind in (kinds == number for number in range(kinds.max() + 1))
        ]
    if len(sizes) < len(groups):
        blocks.append(Block(_contrasts(table, groups, of_series if design.series_within else None), False))
    return blocks


def stacked(blocks: list[Block]) -> np.ndarray:
    return np.vstack([block.rows for block in blocks])


def rearrangements(blocks: list[Block], count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Places in the stacked blocks and signs, a row of each for each rearrangement. The first changes nothing."""
    edges = np.cumsum([0, *(len(block.rows) for block in blocks)])
    places = np.tile(np.arange(edges[-1], dtype=np.int32), (1 + count, 1))
    signs = np.ones(places.shape, np.int8)
    for block, start, end in zip(blocks, edges, edges[1:], strict=False):
        if block.exchanged:
            places[1:, start:end] = random.permuted(places[1:, start:end], axis=1)
        else:
            signs[1:, start:end] -= 2 * random.integers(2, size=(count, end - start), dtype=np.int8)
    return places, signs


def rearranged(rows: np.ndarray, places: np.ndarray, signs: np.ndarray) -> np.ndarray:
    moved = rows.take(places, axis=0)
    return moved if signs.min(initial=1) > 0 else np.multiply(moved, signs[..., None], out=moved)


def p_values(statistics: np.ndarray, tolerance: float) -> np.ndarray:
    """The share of all rows that reach the first, which is the observed one."""
    return np.mean(statistics >= statistics[0] - tolerance, axis=0)


def _contrasts(table: np.ndarray, groups: np.ndarray, in_series: Transform | None) -> np.ndarray:
    """`in_series` is for the rows of a group, if those are a series."""
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    parts, group_sizes = [table[:0]], np.repeat(sizes, sizes)
    for size in np.unique(sizes[sizes > 1]):
        rows = order[group_sizes == size]
        members = table[rows].reshape(-1, size, table.shape[1])
        if in_series and (len(members) > 1 or size < MIN_FILTERED_ROWS):
            members = fft.dct(members, axis=0, norm="ortho")[1:]  # without the course that all groups share
        if in_series and size >= MIN_FILTERED_ROWS:
            parts += map(in_series, members)
        else:  # less the first row, so that copies leave exact zeros
            parts += [fft.dct(members - members[:, :1], axis=1, norm="ortho")[:, 1:].reshape(-1, table.shape[1])]
    width = max(part.shape[1] for part in parts)  # only a long series gives a condition its lags
    return np.vstack(
        [part if part.shape[1] == width else np.pad(part, [(0, 0), (0, width - part.shape[1])]) for part in parts]
    )


def _given(block: Block, condition: Block) -> Block:
    """The part that the condition cannot explain, in as many rows as it has degrees of freedom (Huh and Jhun 2001).

    Plain residuals would be alike in all views, since all are at right angles to the same columns.
    """
    basis = row_axes(condition.rows, len(block.rows) // 2)[0]
    if not basis.shape[1]:
        return block
    if block.exchanged:
        basis = np.column_stack([np.full(len(basis), len(basis) ** -0.5), basis])
    # One reflection turns the basis into the first rows, and leaves the others much as they were.
    count = basis.shape[1]
    basis = basis @ linalg.polar(basis[:count], "left")[0].T
    along = np.linalg.solve(np.eye(count) + basis[:count], basis.T @ block.rows + block.rows[:count])
    return Block(block.rows[count:] - basis[count:] @ along, block.exchanged)
