"""Which ids name the same item."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from corrnet_lab.data.user_files.lookup import Lookup
from corrnet_lab.data.user_files.names import counted
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.errors import CorrNetLabError

# So many ids that differ only in letter case are a habit of one file's author, and no coincidence.
MIN_CASE_TWINS = 5


def check_ids(lookup: Lookup, at: Callable[[int], str], numbers: pd.Index) -> None:
    if (blank := (ids := lookup.texts) == "").any():
        raise CorrNetLabError(f"{at(blank.argmax())}: the id is missing.")
    if lookup.has_repeats():
        value = ids[(repeated := ids.duplicated()).argmax()]
        raise CorrNetLabError(
            f"{at(repeated.argmax())}: the id {value!r} is a duplicate of row {numbers[(ids == value).argmax()]}. "
            "Each item needs one row."
        )


def places_in(among: Lookup, sought: Lookup, file: File, settings: FileSettings) -> tuple[np.ndarray, list[str]]:
    """Each id's place among the known ones, or -1, and notes on any that matched in another spelling."""
    if (known := among.texts).equals(ids := sought.texts):
        return np.arange(len(ids)), []
    places, notes = among.places_of(sought), []
    spellings = {
        "as another form of the number": _whole,
        "as R rewrites names": _as_in_r,
        "in another letter case": _folded,
    }
    for how, respell in list(spellings.items())[: 2 if settings.letter_case == "distinguish" else 3]:
        if not len(ours := np.flatnonzero(places < 0)) or len(ids) - len(ours) == len(known):
            break
        theirs = np.delete(np.arange(len(known)), places[places >= 0])
        if not len((pairs := _twins(known, theirs, ids, ours, respell))[0]):
            continue
        example = f"{ids[pairs[1][0]]!r} for {known[pairs[0][0]]!r}"
        if respell is _folded and settings.letter_case != "ignore" and len(pairs[0]) < MIN_CASE_TWINS:
            raise CorrNetLabError(
                f"{file} has the id {example}. If letter case does not matter, set dataset.letter_case=ignore; if "
                "those are two items, dataset.letter_case=distinguish."
            )
        places[pairs[1]] = pairs[0]
        notes.append(f"{file} spells {counted(len(pairs[0]), 'id')} {how}, such as {example}. They are joined.")
    return places, notes


def loosely(ids: pd.Index) -> pd.Index:
    """Without all that programs and people change in an id. This may hint at a match, and never makes one."""
    return _whole(ids).str.lower().str.replace(r"^x?0*|[^\pL\pN]", "", regex=True)


def near_misses(unpaired: pd.Index) -> list[str]:
    if len(unpaired) < 2 or not (again := (loose := loosely(unpaired)).duplicated()).any():
        return []
    first, second = unpaired[loose == loose[again.argmax()]][:2]
    return [f"Ids are text, so {first!r} and {second!r} are two items; {again.sum():,} ids have such a near twin."]


def _twins(
    known: pd.Index, theirs: np.ndarray, ids: pd.Index, ours: np.ndarray, respell: Callable[[pd.Index], pd.Index]
) -> tuple[np.ndarray, np.ndarray]:
    """The unmatched places where one side is the other's respelling, and no third id of either could be meant."""
    if not respell(ids[ours]).isin(respell(known[theirs])).any():  # which spares respelling all the others
        return theirs[:0], ours[:0]
    left, right = respell(known), respell(ids)
    theirs, ours = theirs[~left.duplicated(False)[theirs]], ours[~right.duplicated(False)[ours]]
    found = left[theirs].get_indexer(right[ours])
    theirs, ours = theirs[found[found >= 0]], ours[found >= 0]
    # a-1 and a+1 both become a.1, but neither was made from the other.
    derived = (left[theirs] == known[theirs]) | (right[ours] == ids[ours]) | (respell is not _as_in_r)
    return theirs[derived], ours[derived]


def _whole(ids: pd.Index) -> pd.Index:
    """Programs write the number 7 as 7.0 or 7,00, and R writes 100000 as 1e+05."""
    ids = ids.str.replace(r"^(-?\d+)(?:\.0+|,00?)$", r"\1", regex=True)
    powers = ids.str.fullmatch(r"\d(?:\.\d{1,3})?e\+(?:0[5-9]|1[0-4])")
    return ids.where(~powers, ids.where(powers, "0").astype(float).astype(int).astype(str)) if powers.any() else ids


def _as_in_r(ids: pd.Index) -> pd.Index:
    """R's make.names, which its readers apply to a header."""
    return ids.str.replace(r"^([^\pL.]|\.\d)", r"X\1", regex=True).str.replace(r"[^\pL\pN._]", ".", regex=True)


def _folded(ids: pd.Index) -> pd.Index:
    return ids.str.lower()
