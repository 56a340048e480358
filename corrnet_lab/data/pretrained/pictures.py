"""Picture files, as a viewer shows them."""

from pathlib import Path
from typing import IO, Any

import numpy as np

from corrnet_lab.data.sources import sha256
from corrnet_lab.errors import CorrNetLabError

# Pillow would also open PostScript, by running it.
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "PPM"]
# A HEIC photo cannot be read. It counts as a picture, so that it is named and not passed over.
PICTURES = (
    ".jpg",
    ".jpeg",
    ".jfif",
    ".png",
    ".webp",
    ".gif",
    ".bmp",
    ".tif",
    ".tiff",
    ".avif",
    ".ppm",
    ".pgm",
    ".heic",
)
PICTURE_ENDING = rf"\.(?:{'|'.join(suffix[1:] for suffix in PICTURES)})"


def files_under(folder: Path) -> list[Path]:
    """At any depth, without hidden files and folders."""
    paths = folder.rglob("*", recurse_symlinks=True)
    visible = (path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts))
    return sorted(path for path in visible if not path.is_dir())


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURES


def picture_checksum(path: Path) -> str:
    try:
        return sha256(path)
    except OSError as error:
        raise CorrNetLabError(f"'{path}' is not a readable picture: {error.strerror}.") from error


def opened(file: Path | IO[bytes]) -> Any:
    """Turned as its EXIF says, in RGB, on white where it is transparent."""
    from PIL import Image, ImageOps

    try:
        with Image.open(file, formats=FORMATS) as source:
            picture = ImageOps.exif_transpose(source)
            if picture.mode.startswith(("I", "F")):  # Pillow would clip these to 255
                picture = Image.fromarray(_eight_bits(np.asarray(picture)))
            if not picture.has_transparency_data:
                return picture if picture.mode == "RGB" else picture.convert("RGB")
            return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")).convert(
                "RGB"
            )
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        reason = "it is damaged, or in another format" if isinstance(error, Image.UnidentifiedImageError) else error
        raise CorrNetLabError(
            f"'{file}' is not a readable picture: {str(reason).rstrip('.')}. Save it as JPEG or PNG, or remove it."
        ) from error


def _eight_bits(values: np.ndarray) -> np.ndarray:
    """White is 65,535 or, among fractions, 1. One scale for all pictures keeps their differences in brightness."""
    white = 1 if values.dtype.kind == "f" else 65_535
    shares = np.nan_to_num(values / white)
    if shares.max() > 1 or shares.min() < 0:
        raise ValueError("its values have no usual scale of brightness")
    return (255 * shares).round().astype(np.uint8)
