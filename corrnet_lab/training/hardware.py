"""What this machine can do."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)


def choose_device(name: str, required: bool = True) -> torch.device:
    """The device called `name`. Unless it is `required`, the CPU stands in for a missing or unusable GPU."""
    if name == "cpu":
        return torch.device("cpu")
    insists = name == "cuda" and required
    if not torch.cuda.is_available():
        if insists:
            raise CorrNetLabError("device='cuda' needs a GPU, and torch finds none. Use device=cpu.")
        return torch.device("cpu")
    if (fault := gpu_fault()) is None:
        return torch.device("cuda")
    if insists:
        raise CorrNetLabError(f"{fault} Use device=cpu, or install a build of torch for this GPU.")
    _warn_once(f"{fault} Using the CPU.")
    return torch.device("cpu")


@cache
def gpu_fault() -> str | None:
    """Why torch cannot compute on the GPU that it sees, if so. It sees even those that it has no kernels for."""
    try:
        with warnings.catch_warnings(action="ignore"):  # torch's own account of the same fault fills a screen
            ones = torch.ones(2, 2, device="cuda")
            (ones @ ones).cpu()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        return f"torch {torch.__version__} cannot run on this GPU ({reason})."
    return None


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)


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
