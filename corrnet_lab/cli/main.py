"""The entry point of `python run.py` and `corrnet-lab`."""

import argparse
import logging
import os
import sys

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from corrnet_lab import checks
from corrnet_lab.bundled import CONF
from corrnet_lab.cli.configs import prepared
from corrnet_lab.cli.explain import explain
from corrnet_lab.cli.garbage import collect_rarely
from corrnet_lab.cli.planning import by_key, workers_of
from corrnet_lab.cli.printing import report_search, summary, write_report
from corrnet_lab.cli.running import Workers
from corrnet_lab.cli.sweeps import sweep_job
from corrnet_lab.cli.tuned_runs import search_ahead, tuned_plan
from corrnet_lab.cli.usage import usage
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.files import folder_of
from corrnet_lab.runs import store
from corrnet_lab.runs.runner import run

INTERRUPTED = 130

OmegaConf.register_new_resolver("folder", lambda name: str(folder_of("out", name)), replace=True)


def main() -> None:
    collect_rarely()
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    wants_traceback = os.environ.get("HYDRA_FULL_ERROR") == "1"
    os.environ["HYDRA_FULL_ERROR"] = "1"  # makes Hydra raise its errors, where it would print them
    try:
        _log_to_stderr()
        _dispatch(prepared(sys.argv[1:]))
    except KeyboardInterrupt:
        print(
            "Interrupted." + " The same command resumes the work." * ("verify" not in by_key(sys.argv)), file=sys.stderr
        )
        sys.exit(INTERRUPTED)
    except Exception as error:
        if wants_traceback or (message := explain(error)) is None:
            raise
        sys.exit(f"error: {message}")


def _dispatch(arguments: list[str]) -> None:
    dry = _is_dry(given := by_key(arguments))
    if {"-h", "--help"} & given.keys():
        print(usage(given), end="")
        return
    if "runs" in given:
        from corrnet_lab.cli.housekeeping import manage_runs

        manage_runs(given, dry)
        return
    if "rebuild" in given:
        from corrnet_lab.cli.rebuilding import rebuild_files

        if len(arguments) > 1:
            raise CorrNetLabError("rebuild= takes no other setting. CORRNET_CACHE names the folder that it writes to.")
        rebuild_files(given["rebuild"])
        return
    commands = [key for key in ("experiment", "report", "verify") if key in given]
    if not (commands or dry):
        # Hydra 1.3 gives argparse a help text that is no string, which Python 3.14 would refuse.
        argparse.ArgumentParser._check_help = lambda *_: None  # type: ignore[attr-defined]
        sys.argv[1:] = arguments
        if "tune" in given and {word for word in arguments if word.startswith("-")} in ({"-m"}, {"--multirun"}):
            search_ahead([word for word in arguments if not word.startswith("-")])
        job()
        return
    if len(commands) > 1:
        raise CorrNetLabError(f"{commands[0]}= does not go with {commands[1]}=. Give one.")
    sweep = bool({"-m", "--multirun"} & given.keys())
    overrides = [word for word in arguments if next(iter(by_key([word]))) not in (*commands, "-m", "--multirun")]
    if flags := [word for word in overrides if word.startswith("-")]:
        raise CorrNetLabError(
            f"{flags[0]} does not go with {[*commands, 'dry_run'][0]}=. Pass only NAME=VALUE settings."
        )
    # A single run need not import these.
    from corrnet_lab.cli import entering, experiments, preview, verifying

    if commands == ["experiment"]:
        given["experiment"], overrides = entering.with_entries(given["experiment"], overrides)

    match commands, dry:
        case ["verify"], True:
            print(*verifying.preview_verification(given["verify"], overrides), sep="\n")
        case ["verify"], False:
            verifying.print_verification(given["verify"], overrides)
        case ["experiment"], True:
            print(*experiments.preview_experiments(given["experiment"], overrides), sep="\n")
        case ["report"], True:
            raise CorrNetLabError("report= runs nothing, so it has no dry run.")
        case [command], False:
            experiments.run_experiments(given[command], overrides, train=command == "experiment")
        case _:
            print(*preview.preview_runs(overrides, sweep), sep="\n")


def _is_dry(given: dict[str, str]) -> bool:
    checks.one_of("true", "false").require("dry_run", value := given.get("dry_run", "false").lower())
    return value == "true"


@hydra.main(config_path=str(CONF), config_name="config", version_base="1.3")
def job(config: DictConfig) -> float | None:
    if config.dry_run:
        raise CorrNetLabError("dry_run=true is read only from the command line. Pass it there.")
    if HydraConfig.get().mode == RunMode.MULTIRUN:
        return sweep_job(config)
    plan, search = tuned_plan(config, HydraConfig.get().overrides.task, Workers(workers_of(config)))
    record = run(plan)
    write_report(record, store.run_folder(plan))
    report_search(search, store.run_folder(plan))
    print(*summary(record, config.headline), f"Run folder: {store.run_folder(plan)}", sep="\n")
    return None


def _log_to_stderr() -> None:
    logger = logging.getLogger("corrnet_lab")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)
