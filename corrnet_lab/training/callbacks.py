"""What a callback is told, and one that writes to TensorBoard."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from corrnet_lab.errors import CorrNetLabError


class Epoch(NamedTuple):
    """A finished epoch. `number` counts from 1, and `network` is the `nn.Module` that is being trained."""

    number: int
    loss: float
    val_loss: float | None
    network: Any


class TensorBoard:
    """A callback that logs each epoch's losses under `folder`."""

    def __init__(self, folder: str | Path) -> None:
        if not find_spec("tensorboard"):
            raise CorrNetLabError("Logging to TensorBoard needs the extra corrnet-lab[tensorboard].")
        self.folder = Path(folder)
        self._writer: Any = None

    def __call__(self, epoch: Epoch) -> None:
        from torch.utils.tensorboard import SummaryWriter

        self._writer = self._writer or SummaryWriter(str(self.folder))
        for name, value in (("loss", epoch.loss), ("val_loss", epoch.val_loss)):
            if value is not None:
                self._writer.add_scalar(name, value, epoch.number)
        self._writer.flush()

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return type(self), (self.folder,)  # a worker process opens its own file
