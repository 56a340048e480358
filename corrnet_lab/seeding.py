"""The global generators of Python, NumPy and torch, from which a user's code may draw."""

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np


def seed_all(seed: int | list[int]) -> None:
    """torch is left out unless it has been imported."""
    random.seed(number := int(np.random.SeedSequence(seed).generate_state(1)[0]))
    np.random.seed(number)  # noqa: NPY002
    for generator in _torch_generators():
        generator.manual_seed(number)


def host_states() -> tuple[Any, Any]:
    """Those of Python's generator and of NumPy's, as values that can be compared."""
    kind, key, *rest = np.random.get_state()  # noqa: NPY002
    return random.getstate(), (kind, key.tolist(), *rest)


@contextmanager
def seeded(seed: int | None) -> Iterator[None]:
    """Inside, the generators start from `seed`, or with None from where they are. Afterwards they are as they were."""
    python, numpy = host_states()
    with ExitStack() as stack:
        stack.callback(random.setstate, python)
        stack.callback(np.random.set_state, numpy)
        for generator in _torch_generators():
            stack.callback(generator.set_state, generator.get_state())
        if seed is not None:
            seed_all(seed)
        yield


def _torch_generators() -> list[Any]:
    """A GPU has one only once it is in use."""
    return [torch.default_generator, *torch.cuda.default_generators] if (torch := sys.modules.get("torch")) else []
