"""The formats that store a matrix: NumPy's, AnnData's, Matrix Market and MATLAB's. Each is read by its own library."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from scipy import io, sparse

from corrnet_lab.data.reading import open_bytes, read_arrays, read_lines
from corrnet_lab.data.user_files.arrays import Stored
from corrnet_lab.data.user_files.names import listed, match_key
from corrnet_lab.data.user_files.settings import File, FileSettings
from corrnet_lab.errors import CorrNetLabError


def read_matrix(file: File, settings: FileSettings) -> Stored:
    if file.suffix == ".h5ad":
        return _anndata(file, settings)
    if file.suffix == ".mtx":
        return _matrix_market(file, settings)
    arrays = variables_of(file)
    if {"format", "shape", "data"} <= arrays.keys():
        with _reading(file, "a sparse matrix"):
            arrays = {"array": sparse.load_npz(file.path)}
            getattr(arrays["array"], "check_format", lambda: None)()
    wanted = match_key(settings.id_column or "ids")
    id_names = [name for name in arrays if match_key(name) == wanted or re.fullmatch("(?i)(.*_)?ids?", name)]
    id_names.sort(key=lambda name: match_key(name) != wanted)
    matrix = chosen_array(file, {name: array for name, array in arrays.items() if name not in id_names})
    matrix = matrix[:, None] if matrix.ndim == 1 else matrix.T if settings.samples_in == "columns" else matrix
    about = {name: array for name, array in arrays.items() if array.shape == matrix.shape[:1]}
    return (
        Stored(matrix, arrays[id_names[0]], about=about, id_name=id_names[0])
        if id_names
        else Stored(matrix, about=about)
    )


def variables_of(file: File) -> dict[str, Any]:
    """The arrays of a NumPy or MATLAB file, by name."""
    if file.suffix != ".mat":
        return read_arrays(file.path)
    from pymatreader import read_mat

    with _reading(file, "a MATLAB file"):
        content = read_mat(file.path)
    return dict(each for name, value in content.items() if not name.startswith("__") for each in _flat(name, value))


def _flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A structure's field is NAME.FIELD, and a cell of matrices has NAME.1 and so on."""
    is_cell = isinstance(value, list) or getattr(value, "dtype", None) == np.dtype(object)
    entries = list(value.flat if isinstance(value, np.ndarray) else value) if is_cell else []
    if isinstance(value, Mapping) or (entries and all(getattr(entry, "ndim", 0) == 2 for entry in entries)):
        for key, entry in value.items() if isinstance(value, Mapping) else enumerate(entries, 1):
            yield from _flat(f"{name}.{key}", entry)
    elif sparse.issparse(value):
        yield name, value
    elif (array := np.array(value, object if is_cell else None).squeeze()).ndim:
        yield name, array


def chosen_array(file: File, arrays: Mapping[str, Any]) -> Any:
    names = [name for name, array in arrays.items() if array.ndim == 2] or list(arrays)
    if file.part:
        names = [file.part] if file.part in arrays else [n for n in arrays if match_key(n) == match_key(file.part)]
    if len(names) != 1:
        remedy = f" Name one: {file.path.name}:{(names or [*arrays])[0]}." if arrays else ""
        raise CorrNetLabError(f"{file} needs one table of numbers; it has the arrays {listed([*arrays], 10)}.{remedy}")
    return arrays[names[0]]


def _anndata(file: File, settings: FileSettings) -> Stored:
    """Its part is a layer, `raw`, or an entry of obsm."""
    import anndata  # which takes a second

    with _reading(file, "an AnnData file"):
        data = anndata.read_h5ad(file.path)
    parts = {name: (matrix, getattr(matrix, "columns", None)) for name, matrix in data.obsm.items()}
    parts |= {name: (matrix, data.var_names) for name, matrix in data.layers.items() if name}
    parts |= {} if data.raw is None else {"raw": (data.raw.X, data.raw.var_names)}
    parts |= {} if data.X is None else {"X": (data.X, data.var_names)}
    if (name := file.part or "X") not in parts:
        raise CorrNetLabError(f"{file} is not in its file, which has {listed([*parts], 10)}. Name one, as FILE:NAME.")
    stated = [column for column in data.obs if match_key(column) == match_key(settings.id_column)]
    ids = data.obs[stated[0]] if stated else data.obs_names
    counts_rows = not stated and ids.equals(pd.RangeIndex(len(ids)).astype(str))  # AnnData's default names nothing
    return Stored(
        parts[name][0], None if counts_rows else ids, parts[name][1], {str(name): data.obs[name] for name in data.obs}
    )


def _matrix_market(file: File, settings: FileSettings) -> Stored:
    """Beside Cell Ranger's barcodes and features, it has a column for each barcode."""
    with _reading(file, "a Matrix Market file"), open_bytes(file.path) as source:
        matrix = io.mmread(BytesIO(source.read()), spmatrix=False)  # after an error, a closed file would crash it
    if not (companions := file.companions):
        return Stored(matrix.T if settings.samples_in == "columns" else matrix)
    barcodes, features = ([line.split("\t") for line in read_lines(path) if line] for path in companions)
    if matrix.shape == (len(features), len(barcodes)):
        matrix = matrix.T
    elif matrix.shape != (len(barcodes), len(features)):
        raise CorrNetLabError(
            f"{file} has the shape {matrix.shape}, but '{companions[0].name}' has {len(barcodes):,} lines and "
            f"'{companions[1].name}' {len(features):,}."
        )
    kinds = np.array([match_key("".join(row[2:3])) for row in features])
    kept = np.flatnonzero(kinds == match_key(file.part) if file.part else kinds == kinds)
    if len(set(kinds[kept])) != 1:
        names = sorted({"".join(row[2:3]).replace(" ", "_") for row in features})
        raise CorrNetLabError(
            f"{file} has features of the types {listed(names)}. Name one: {file.path.name}:{names[0]}."
        )
    note = f"{file} takes its names from '{companions[0].name}' and '{companions[1].name}'."
    columns = [features[place][:2][-1] for place in kept]
    return Stored(sparse.csr_array(matrix)[:, kept], [row[0] for row in barcodes], columns, notes=[note])


@contextmanager
def _reading(file: File, kind: str) -> Iterator[None]:
    faults = (ValueError, KeyError, TypeError, IndexError, OSError, EOFError, NotImplementedError, OverflowError)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (*faults, zipfile.BadZipFile, zlib.error, io.matlab.MatReadError) as error:
        raise CorrNetLabError(f"{file} is damaged, or is not {kind}: {str(error).rstrip('.')}.") from error
