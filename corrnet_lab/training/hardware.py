"""What this machine can do."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from corrnet_lab.errors import CorrNetLabError


def choose_device(name: str, required: bool = True) -> torch.device:
    """The device called `name`. Unless it is `required`, the CPU stands in for a missing GPU."""
    if name != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda" and required:
        raise CorrNetLabError("device='cuda' needs a GPU, and torch finds none. Use device=cpu.")
    return torch.device("cpu")


def sent(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """A copy from pinned memory joins a GPU's queue, where any other would wait for it to empty."""
    return tensor if device.type == "cpu" else tensor.pin_memory().to(device, non_blocking=True)


def has_fast_bfloat16(device: torch.device) -> bool:
    """Whether bfloat16 products run in hardware. Emulated ones are slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return torch.backends.mkldnn.is_available() and any(map(capabilities.get, ["avx512_bf16", "amx_bf16"]))


@contextmanager
def flushing_denormals() -> Iterator[None]:
    """Saturated units have gradients below 1e-38, on which many processors slow down a hundredfold."""
    already_flushing = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(already_flushing)
