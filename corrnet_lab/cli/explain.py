"""Short messages for the errors that a user can fix."""

import re
import traceback

from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from corrnet_lab.errors import CorrNetLabError, suggest

EXTRAS = ("joblib", "submitit", "optuna")


def explain(error: BaseException) -> str | None:
    """What went wrong and what to do, or None for a bug, which deserves its traceback."""
    if isinstance(error, MissingConfigException) and error.options:
        group, _, name = str(error.missing_cfg_file).rpartition("/")
        if group.startswith("hydra/") and (extra := name.partition("_")[0]) in EXTRAS:
            return f"There is no {group} {name!r}. It needs the extra corrnet-lab[{extra}]; this has {error.options}."
        return f"There is no {group} {name!r}. {suggest(name, error.options)}"
    if isinstance(error, OverrideParseException):
        return f"Cannot read {error.override!r}. Write NAME=VALUE, quoting ( ) = and accents: \"out='a (1)'\"."
    if isinstance(error, HydraException) and "override 'direction'" in str(error):
        return "This task has no direction. Leave direction= out, or use task=cldc or task=words."
    if isinstance(error, HydraException | OmegaConfBaseException):
        return _unknown_setting(error) or _first_lines(error)
    if isinstance(error, CorrNetLabError | OSError):
        return str(error)
    if isinstance(error, MemoryError) or re.search("can't allocate memory|CUDA out of memory", str(error)):
        return "There is not enough memory. Lower model.n_components or model.batch_size, or use fewer rows."
    return None


def describe(error: Exception) -> str:
    """For an error that must not stop the other jobs: its short message or, for a bug, its traceback."""
    return explain(error) or "".join(traceback.format_exception(error))


def _unknown_setting(error: BaseException) -> str | None:
    """Hydra's own advice, to add the setting with +, is wrong for a misspelt one."""
    cause = error.__cause__
    if not (isinstance(cause, OmegaConfBaseException) and isinstance(cause.parent_node, DictConfig)):
        return None
    known = [str(key) for key in cause.parent_node if key not in ("_target_", "hydra")]
    if cause.key in known:
        return None
    return f"There is no setting {cause.full_key!r}. {suggest(str(cause.key), known) if known else ''}".strip()


def _first_lines(error: BaseException) -> str:
    return "\n".join(str(error).strip().split("\n\n")[0].splitlines()[:4])
