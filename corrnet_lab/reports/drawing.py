"""What all figures of results share: a colour for each model, and their files."""

import io
import zlib
from collections.abc import Callable

import matplotlib
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

# Without their dates and version strings, the same records give the same files.
FORMATS = {"png": {"Software": None}, "pdf": {"CreationDate": None, "Creator": None, "Producer": None}}
# By class, for the models of the bundled figures. Most are from Okabe and Ito's palette for colour-blind readers.
COLOURS = {
    "CorrNet": "#D55E00",
    "DeepCorrNet": "#CC79A7",
    "CorrNetPlus": "black",
    "CCA": "#0072B2",
    "NKCCA": "#E69F00",
    "MAE": "#009E73",
    "DCCA": "indigo",
    "RawFeatures": "tab:gray",
    "MultitaskLM": "tab:brown",
    "WordGloss": "tab:olive",
    "BiCVM": "#56B4E9",
    "CLLSI": "navy",
    "DCCAE": "tab:cyan",
    "CorrAE": "olivedrab",
    "InfoNCE": "deeppink",
}


def colour_of(model: str) -> str:
    """It depends on the name of the model's class alone, so that it is the same in every figure."""
    others = matplotlib.colormaps["tab20b"]
    return to_hex(COLOURS.get(model) or others(zlib.crc32(model.encode()) % others.N))


def rendered(draw: Callable[[], Figure]) -> dict[str, bytes]:
    """The content of the figure that `draw` makes, by file extension. Its labels stay text."""
    files = {}
    with matplotlib.rc_context({"text.parse_math": False, "pdf.fonttype": 42}):
        figure = draw()
        for extension, metadata in FORMATS.items():
            figure.savefig(content := io.BytesIO(), format=extension, dpi=130, metadata=metadata)
            files[extension] = content.getvalue()
    return files
