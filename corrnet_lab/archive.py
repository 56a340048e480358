"""Nested lists and dicts of arrays in one safetensors file. Reading one runs no code."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
from safetensors import SafetensorError, safe_open

from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import atomic_file

ARRAY = "$array"
DTYPES = {"bool": "BOOL", "float16": "F16", "float32": "F32", "float64": "F64", "complex64": "C64"} | {
    f"{kind}{bits}": f"{kind[0].upper()}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)
}

type Migration = Callable[[dict[str, Any]], dict[str, Any]]


def write_archive(path: Path, kind: str, version: int, content: dict[str, Any]) -> None:
    arrays: dict[str, np.ndarray] = {}

    def extract(value: Any, name: str) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name] = np.asarray(value, order="C")
            return {ARRAY: name}
        if isinstance(value, dict):
            if not all(isinstance(key, str) for key in value):
                raise CorrNetLabError(f"{name} has a key that is not text, so it cannot be saved. Use a list.")
            return {key: extract(item, f"{name}/{key}") for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [extract(item, f"{name}/{index}") for index, item in enumerate(value)]
        value = value.item() if isinstance(value, np.generic) else value
        if not (value is None or isinstance(value, str | int | float)):
            raise CorrNetLabError(
                f"{name} is a {type(value).__name__}, which cannot be saved. Use NumPy arrays and JSON values."
            )
        return value

    outline = json.dumps({key: extract(value, key) for key, value in content.items()})
    metadata = {"format": f"corrnet-lab {kind}", "format_version": str(version), "content": outline}
    with atomic_file(path) as file:
        _write_tensors(file, arrays, metadata)


def _write_tensors(file: IO[bytes], arrays: dict[str, np.ndarray], metadata: dict[str, str]) -> None:
    """The library's `save` copies all arrays twice, and its `save_file` swaps the file for a private one."""
    ordered = sorted(arrays.items(), key=lambda item: -item[1].itemsize)  # each then starts on a multiple of its size
    header: dict[str, Any] = {"__metadata__": metadata}
    end = 0
    for name, array in ordered:
        if array.dtype.name not in DTYPES:
            raise CorrNetLabError(f"{name} holds {array.dtype}, which cannot be saved. Use numbers or booleans.")
        header[name] = {"dtype": DTYPES[array.dtype.name], "shape": array.shape}
        header[name]["data_offsets"] = [end, end := end + array.nbytes]
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    file.write(len(text).to_bytes(8, "little") + text)
    for _, array in ordered:
        file.write(array.astype(array.dtype.newbyteorder("<"), copy=False).ravel().data)


def read_archive(path: Path, kind: str, version: int, migrations: Sequence[Migration] = ()) -> dict[str, Any]:
    """The last of `migrations` leads to `version` from the one before it, and so on backwards."""
    readable = [str(version - age) for age in range(len(migrations), -1, -1)]
    if not path.is_file():
        raise CorrNetLabError(f"There is no {kind} file at '{path}'.")
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            if metadata.get("format") != f"corrnet-lab {kind}":
                raise CorrNetLabError(f"'{path}' is a safetensors file, but not a corrnet-lab {kind}.")
            if metadata["format_version"] not in readable:
                raise CorrNetLabError(
                    f"'{path}' has format version {metadata['format_version']}, and this release reads "
                    f"version {version}. Upgrade corrnet-lab."
                )
            content = json.loads(
                metadata["content"],
                object_hook=lambda item: file.get_tensor(item[ARRAY]) if ARRAY in item else item,
            )
        for migrate in migrations[readable.index(metadata["format_version"]) :]:
            content = migrate(content)
        return content
    except (SafetensorError, json.JSONDecodeError, KeyError, TypeError, AttributeError) as error:
        raise CorrNetLabError(f"'{path}' is damaged, or is not a corrnet-lab {kind} ({error}).") from error
