"""`runs=list`, which shows the store, and `runs=prune`, which clears it of outdated runs."""

import shutil
import sys
from pathlib import Path

from corrnet_lab import checks
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.runs.listing import load_runs, outdated_folders

SHOWN = ["name", "task", "model", "dataset", "seed", "finished", "status"]


def manage_runs(given: dict[str, str], dry: bool) -> None:
    checks.one_of("list", "prune").require("runs", given["runs"])
    checks.one_of("true", "false").require("confirm", confirm := given.get("confirm", "false").lower())
    if others := sorted(given.keys() - {"runs", "out", "confirm", "dry_run"}):
        raise CorrNetLabError(f"runs= takes only out=, plugins= and confirm=, not {others[0]!r}.")
    out = given.get("out", "outputs").strip("'\"")
    if given["runs"] == "list":
        runs = load_runs(out)[SHOWN]
        print(
            runs.to_string(index=False, formatters={"finished": "{:%Y-%m-%d %H:%M}".format})
            if len(runs)
            else "No runs."
        )
    elif folders := outdated_folders(out):
        _prune(folders, confirm == "true", dry)
    else:
        print("No run is outdated.")


def _prune(folders: list[Path], confirmed: bool, dry: bool) -> None:
    print("Today's code can no longer produce these:")
    for folder in folders:
        files = [path for path in folder.rglob("*") if path.is_file()]
        megabytes = sum(path.stat().st_size for path in files) / 1e6
        print(f"  {folder}  {megabytes:.1f} MB  {', '.join(sorted(path.name for path in files))}")
    if not dry and (confirmed or (sys.stdin.isatty() and input("Remove them? [y/N] ").strip().lower() in ("y", "yes"))):
        for folder in folders:
            folder.unlink() if folder.is_symlink() else shutil.rmtree(folder)
        print(f"Removed {len(folders)} folders.")
    else:
        print("Nothing was removed. Add confirm=true to remove them.")
