"""From pictures to the features of a pretrained network."""

import logging
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image
from tqdm import tqdm

from corrnet_lab.data.pretrained.extras import optional
from corrnet_lab.data.pretrained.pictures import opened
from corrnet_lab.errors import CorrNetLabError

log = logging.getLogger(__name__)

SIDE, BATCH = 224, 32
EXTRA = "sources"


def photo(file: Path | IO[bytes]) -> Image.Image:
    """The whole picture, squeezed into a square."""
    return opened(file).resize((SIDE, SIDE), Image.Resampling.BICUBIC)


def drawing(file: Path | IO[bytes]) -> Image.Image:
    """The picture in its own proportions, in the middle of a white square."""
    side = max((picture := opened(file)).size)
    canvas = Image.new("RGB", (side, side), "white")
    canvas.paste(picture, ((side - picture.width) // 2, (side - picture.height) // 2))
    return canvas.resize((SIDE, SIDE), Image.Resampling.BICUBIC)


def features_of(pictures: Iterable[Image.Image], count: int, network: str, weights: Path | None = None) -> np.ndarray:
    """The pooled last layer of the timm model `network`. Without `weights`, timm downloads them once."""
    import torch

    from corrnet_lab.training.hardware import choose_device

    log.info("Computing the features of %s pictures with %s.", f"{count:,}", network)
    overlay = {"file": str(weights)} if weights else None
    try:
        model = optional("timm", EXTRA).create_model(
            network, pretrained=True, pretrained_cfg_overlay=overlay, num_classes=0
        )
    except (OSError, RuntimeError) as error:
        raise CorrNetLabError(f"The network {network!r} is not available: {str(error).splitlines()[0]}") from error
    device = choose_device("auto")
    model.eval().to(device, memory_format=torch.channels_last)
    mean, std = (np.array(model.pretrained_cfg[name], np.float32) for name in ("mean", "std"))
    stream, blocks = iter(tqdm(pictures, total=count, unit="picture", leave=False, disable=None)), []
    while batch := list(islice(stream, BATCH)):
        pixels = (np.array(batch, np.float32) / 255 - mean) / std
        with torch.inference_mode():
            blocks.append(model(torch.from_numpy(pixels).permute(0, 3, 1, 2).to(device)).cpu().numpy())
    return np.concatenate(blocks)
