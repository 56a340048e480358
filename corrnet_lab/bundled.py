"""The YAML and the records that ship with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; in a checkout they lie beside it.
IN_WHEEL = (_PACKAGE / "_bundled").is_dir()
_ROOT = _PACKAGE / "_bundled" if IN_WHEEL else _PACKAGE.parent

CONF = _ROOT / "conf"
EXPERIMENTS = _ROOT / "experiments"
RESULTS = _ROOT / "results"
