"""A benchmark's text as a pretrained encoder's features."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from corrnet_lab import checks
from corrnet_lab.data.dataset import Dataset
from corrnet_lab.data.pretrained.encoding import encoded
from corrnet_lab.data.pretrained.hub import pinned_name, revision_of
from corrnet_lab.declaring import setting

ENCODER_SETTINGS = ("encoder", "max_encoded")


class WithEncoder(Dataset):
    optional: ClassVar[tuple[str, ...]] = ENCODER_SETTINGS

    encoder: str | None = setting(None, "A pretrained encoder of all its languages: a hub's name or a folder.")
    max_encoded: int = setting(2000, "How many training items the encoder reads.", checks.integer(2))

    def encoder_checksums(self) -> dict[str, str]:
        return {"encoder": revision_of(pinned_name(self.encoder))} if self.encoder else {}

    def encode(self, texts: Iterable[str]) -> np.ndarray:
        return encoded(list(texts), pinned_name(self.encoder), "")[0]
