"""The entry point of `python run.py` and `corrnet-lab`."""

import logging
import os
import sys
from typing import Any, cast

import hydra
from omegaconf import DictConfig, OmegaConf

from corrnet_lab.cli.bundled import CONF
from corrnet_lab.cli.explain import explain
from corrnet_lab.cli.usage import usage
from corrnet_lab.runs import store
from corrnet_lab.runs.plan import Plan
from corrnet_lab.runs.runner import run

INTERRUPTED = 130


def main() -> None:
    if {"-h", "--help"} & set(sys.argv):
        print(usage(), end="")
        return
    wants_traceback = os.environ.get("HYDRA_FULL_ERROR") == "1"
    os.environ["HYDRA_FULL_ERROR"] = "1"  # makes Hydra raise its errors, where it would print them
    _log_to_stderr()
    try:
        job()
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes the work.", file=sys.stderr)
        sys.exit(INTERRUPTED)
    except Exception as error:
        if wants_traceback or (message := explain(error)) is None:
            raise
        sys.exit(f"error: {message}")


@hydra.main(config_path=str(CONF), config_name="config", version_base="1.3")
def job(config: DictConfig) -> None:
    plan = Plan.of(cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True)))
    for name, value in run(plan)["metrics"].items():
        print(f"{name:<28}{value:>10.4f}")
    print(f"Run folder: {store.run_folder(plan)}")


def _log_to_stderr() -> None:
    logger = logging.getLogger("corrnet_lab")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)
