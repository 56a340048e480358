"""Loading a pretrained encoder, with its own preprocessing and pooling."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError

from corrnet_lab.data.pretrained.extras import optional
from corrnet_lab.data.pretrained.hub import config_in, folder_of, name_of
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.seeding import seeded
from corrnet_lab.training.hardware import choose_device

log = logging.getLogger(__name__)

EXTRA = "pretrained"
# What every loader of transformers is told.
LOCAL = {"local_files_only": True, "trust_remote_code": False}
WEIGHTS = {"use_safetensors": True, "dtype": torch.float32}

# From a batch of opened pictures to their features.
type PictureEncoder = Callable[[list[Any]], torch.Tensor]


@lru_cache(1)  # both views may have the same one
def text_encoder(pinned: str) -> Any:
    """A `SentenceTransformer`."""
    with loading(pinned) as folder:
        if _sees_only(folder) or not (model := _sentence_transformer(folder)).supports("text"):
            raise CorrNetLabError(f"{name_of(pinned)!r} does not encode text. List the encoders in the views' order.")
        return model


def picture_encoder(pinned: str) -> PictureEncoder:
    with loading(pinned) as folder:
        if _sees_only(folder):
            return _timm(folder) if _is_timm(folder) else _vision_transformer(folder)
        if not (model := _sentence_transformer(folder)).supports("image"):
            raise CorrNetLabError(
                f"{name_of(pinned)!r} does not encode pictures. List the encoders in the views' order."
            )
        return lambda pictures: model.encode(pictures, convert_to_tensor=True, show_progress_bar=False)


@contextmanager
def loading(pinned: str) -> Iterator[Path]:
    """Gives the model's folder. The libraries' reports are left out, and their errors cut short."""
    folder, notices = folder_of(pinned), optional("transformers", EXTRA).logging
    log.info("Loading %s.", name_of(pinned))
    verbosity, had_bars = notices.get_verbosity(), notices.is_progress_bar_enabled()
    notices.set_verbosity_error()
    notices.disable_progress_bar()
    try:
        with seeded(0):  # a run that finds its features in the cache must draw the same numbers afterwards
            yield folder
    except CorrNetLabError:
        raise
    except (OSError, ValueError, RuntimeError, KeyError, ImportError, SafetensorError) as error:
        reason = "It needs code of its own, which is never run." if "trust_remote_code" in str(error) else str(error)
        raise CorrNetLabError(
            f"{name_of(pinned)!r} cannot be loaded. {reason.strip().partition(chr(10))[0]}"
        ) from error
    finally:
        notices.set_verbosity(verbosity)
        if had_bars:
            notices.enable_progress_bar()


def _is_timm(folder: Path) -> bool:
    return "architecture" in config_in(folder)


def _sees_only(folder: Path) -> bool:
    reads = any((folder / name).exists() for name in ("modules.json", "tokenizer_config.json"))
    return _is_timm(folder) or ((folder / "preprocessor_config.json").exists() and not reads)


def _sentence_transformer(folder: Path) -> Any:
    device = choose_device("auto").type
    # By default it fetches faster kernels from the hub, and those are code.
    return optional("sentence_transformers", EXTRA).SentenceTransformer(
        str(folder), device=device, model_kwargs=dict(WEIGHTS), use_kernels=False, **LOCAL
    )


def _timm(folder: Path) -> PictureEncoder:
    timm, device = optional("timm", EXTRA), choose_device("auto")
    if not (folder / "model.safetensors").exists():  # timm would prefer a pickle to one of another name
        raise FileNotFoundError("It has no model.safetensors.")
    model = timm.create_model(f"local-dir:{folder}", pretrained=True, num_classes=0).eval().to(device)
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    return lambda pictures: model(torch.stack(list(map(prepare, pictures))).to(device))


def _vision_transformer(folder: Path) -> PictureEncoder:
    transformers, device = optional("transformers", EXTRA), choose_device("auto")
    prepare = transformers.AutoImageProcessor.from_pretrained(folder, **LOCAL)
    model, report = transformers.AutoModel.from_pretrained(folder, output_loading_info=True, **LOCAL, **WEIGHTS)
    if lacking := [name for name in report["missing_keys"] if "pooler" not in name]:
        raise ValueError(f"It has no weights for {min(lacking)}.")
    model.eval().to(device)

    def features(pictures: list[Any]) -> torch.Tensor:
        outputs = model(**prepare(pictures, return_tensors="pt").to(device))
        # A classifier's file has no pooler, which would then be random. It classifies by the first token.
        if report["missing_keys"] or getattr(outputs, "pooler_output", None) is None:
            return outputs.last_hidden_state[:, 0]
        return outputs.pooler_output.flatten(1)

    return features
