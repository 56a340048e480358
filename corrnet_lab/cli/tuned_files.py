"""Refusing a user's file of tuned settings that Hydra would pass over in silence."""

import re
from difflib import get_close_matches
from pathlib import Path

import yaml

from corrnet_lab.bundled import CONF
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.registry import KINDS, registered
from corrnet_lab.tuning.benchmarks import benchmarks

HEADER = "# @package _global_"
PATHS = {"tuned": "tuned/TASK/DATASET/MODEL.yaml", "recipe": "recipe/TASK/MODEL.yaml"}
TYPO_LIKENESS = 0.8
KEYS = {*KINDS, "tuned_by", "defaults"}


def check_tuned_files(folder: Path) -> None:
    if not folder.is_dir():
        raise CorrNetLabError(f"--config-dir names '{folder}', which is no folder.")
    for group in ("tuned", "recipe"):
        for path in sorted((folder / group).rglob("*.y*ml")):
            if fault := _fault_in_name(group, path.relative_to(folder / group)) or _fault_in_content(path):
                raise CorrNetLabError(f"'{path}' would have no effect. {fault}")


def _fault_in_name(group: str, path: Path) -> str | None:
    if path.suffix != ".yaml":
        return "Its name must end in .yaml."
    names = {kind: _names(kind) for kind in KINDS}
    tasks = names["task"] | _names("direction") | {task for each in benchmarks() for task in each.tasks}
    expected = [tasks, names["dataset"], names["model"]] if group == "tuned" else [tasks, names["model"]]
    parts, ours = path.with_suffix("").parts, set().union(*expected)
    # Any other file applies where `tuned=` names it, or is for a plug-in that this run does without.
    if len(parts) != len(expected):
        return f"Its path must be {PATHS[group]}." if ours.intersection(parts[:-1]) else None
    for part, known in zip(parts, expected, strict=True):
        if part in ours - known:
            return f"Its path must be {PATHS[group]}."
        if part not in known and (meant := get_close_matches(part.lower(), known, 1, TYPO_LIKENESS)):
            return f"There is no {part!r}. Did you mean {meant[0]!r}? If it is a plug-in, name its file in plugins=."
    return None


def _names(group: str) -> set[str]:
    return {*(registered(group) if group in KINDS else ()), *(file.stem for file in (CONF / group).glob("*.yaml"))}


def _fault_in_content(path: Path) -> str | None:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if not (package := re.match(r"(?:\s*#\s*@.*\n)*?\s*#\s*@package\s+(\S+)", text)):
        return f"Its first line must be `{HEADER}`."
    if package[1] != "_global_":
        return None if package[1].partition(".")[0] in KINDS else f"Its first line must be `{HEADER}`."
    try:
        content = yaml.safe_load(text)
    except yaml.YAMLError as error:
        return " ".join(str(error).split())
    known = KEYS | yaml.safe_load((CONF / "config.yaml").read_bytes()).keys()
    if not isinstance(content, dict) or content.keys() - known:
        return "Its settings must stand under `model:`, `dataset:` or `task:`."
    return None
