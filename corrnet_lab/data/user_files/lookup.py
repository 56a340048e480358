"""Finding many texts among many. Sorting numbers made from them is several times faster than a hash table."""

from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow
from pyarrow import compute

# The arrays of so many texts stay in the processor's cache.
BLOCK = 2**14
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


class Lookup:
    """Equal texts have equal keys. Others may too, so a key only says which texts to compare."""

    def __init__(self, texts: pd.Index) -> None:
        self.texts, self.row_bits = texts, len(texts).bit_length()

    @cached_property
    def array(self) -> pyarrow.Array:
        return one_piece(self.texts)

    @cached_property
    def keys(self) -> np.ndarray:
        """In order. Each has a hash of its text's first and last eight bytes, and its row in the lowest bits."""
        _, edges, data = self.array.buffers()
        offsets = np.frombuffer(edges, np.int64, len(self.array) + 1, 8 * self.array.offset)
        keys = np.arange(len(self.array), dtype=np.uint64)
        for start in range(0, len(keys), BLOCK):
            bounds = offsets[start : start + BLOCK + 1]
            hashes = _hashes(data[bounds[0] : bounds[-1]].to_pybytes(), bounds - bounds[0])
            keys[start : start + BLOCK] |= hashes >> self.row_bits << self.row_bits
        keys.sort()
        return keys

    def has_repeats(self) -> bool:
        alike = np.flatnonzero((self.keys[1:] ^ self.keys[:-1]) < 2**self.row_bits)
        return self.texts[self._rows(self.keys[np.union1d(alike, alike + 1)])].has_duplicates

    def places_of(self, other: "Lookup") -> np.ndarray:
        """The place of each of the other's texts here, or -1. Neither has repeats."""
        bits = max(self.row_bits, other.row_bits)
        ours, theirs, candidates = self.keys >> bits, other.keys >> bits, self._rows(self.keys)
        if not np.array_equal(ours, theirs):
            candidates = candidates.take(np.searchsorted(ours, theirs), mode="clip")
        places = np.empty(len(theirs), int)
        places[other._rows(other.keys)] = candidates
        unequal = compute.not_equal(self.array.take(places), other.array)
        if len(left := compute.indices_nonzero(unequal).to_numpy()):
            places[left] = len(ours)
            free = np.ones(len(ours) + 1, bool)
            free[places] = False
            found = compute.index_in(other.array.take(left), self.array.filter(free[:-1]))
            places[left] = np.r_[np.flatnonzero(free), -1][found.fill_null(-1).to_numpy()]
        return places

    def _rows(self, keys: np.ndarray) -> np.ndarray:
        return (keys & (2**self.row_bits - 1)).view(np.int64)


def one_piece(texts: pd.Index | pd.Series) -> pyarrow.Array:
    """Arrow would join the pieces anew whenever a row is taken from them."""
    pieces = pyarrow.table({"texts": texts})["texts"].cast(pyarrow.large_string())
    return pieces.chunk(0) if pieces.num_chunks == 1 else pieces.combine_chunks()


def _hashes(data: bytes, offsets: np.ndarray) -> np.ndarray:
    words = np.ndarray(len(data) + 1, "<u8", data + bytes(8), strides=(1,))
    starts, ends = offsets[:-1], offsets[1:]
    spare = np.maximum(64 - 8 * (ends - starts), 0).view(np.uint64)
    first, last = (words[starts] << spare) * _MIXERS[0], words[np.maximum(ends - 8, starts)] << spare
    return ((first ^ (first >> 32)) + (last ^ (last >> 32))) * _MIXERS[1]
