"""The declared settings as text: for `model=NAME --help`, and as docs/settings.md when this module is run."""

from collections.abc import Iterator
from inspect import Parameter
from typing import Any

import yaml
from hydra import compose
from omegaconf import OmegaConf

from corrnet_lab.cli.configs import composing, default_in_config
from corrnet_lab.declaring import Range, Setting, settings_of
from corrnet_lab.registry import KINDS, built_in, known_class, summary_of

INTRODUCTION = """\
# Settings

`python -m corrnet_lab.cli.reference > docs/settings.md` writes this page from the classes' declarations, and
`python run.py model=NAME --help` prints one entry. "Search" is the range in which a setting is worth tuning.
"""


def settings_help(kind: str, name: str) -> str:
    """With the values that this name gives them, which for a variant are not the class's defaults."""
    with composing():
        section: Any = OmegaConf.to_container(compose("config", [f"{kind}={name}", "tuned=off"])[kind])
    cls = known_class(section["_target_"])
    lines = [f"{kind}={name}: {summary_of(cls) if cls else section['_target_']}".replace("`", "")]
    for key, each in (settings_of(cls) if cls else {}).items():
        limits = [
            f"{label}: {text}." for label, text in (("Valid", str(each.valid or "")), ("Search", _search(each))) if text
        ]
        lines.append(f"  {kind}.{key}={_shown(section.get(key, each.default))}")
        lines += [f"      {text}"] if (text := " ".join([each.help, *limits]).strip()) else []
    return "\n".join(lines) + "\n"


def reference() -> Iterator[str]:
    """The page's sections. A setting that a class shares with an earlier one links to that."""
    yield INTRODUCTION
    for kind in KINDS:
        seen: dict[str, str] = {}
        for name, cls in sorted(built_in(kind).items()):
            rows: list[str] = []
            shared: dict[str, list[str]] = {}
            for key, each in settings_of(cls).items():
                cells = [
                    f"`{key}`",
                    f"`{_shown(default_in_config(kind, key, each))}`",
                    each.help,
                    str(each.valid or ""),
                    _search(each),
                ]
                if (first := seen.setdefault(row := f"| {' | '.join(cells)} |", name)) == name:
                    rows.append(row)
                else:
                    shared.setdefault(first, []).append(f"`{key}`")
            table = ["| Setting | Default | Meaning | Valid | Search |", "|---|---|---|---|---|", *rows] * bool(rows)
            links = [f"As for [{first}](#{kind}{first}): {', '.join(keys)}." for first, keys in shared.items()]
            parts = [f"## {kind}={name}", summary_of(cls), "\n".join(table), "\n".join(links)]
            yield "\n\n".join(filter(None, parts)) + "\n"


def _search(setting: Setting) -> str:
    if isinstance(space := setting.space, Range):
        return f"{space.low:g} to {space.high:g}" + ", logarithmic" * space.log
    return ", ".join(map(_shown, space or []))


def _shown(value: Any) -> str:
    """As it is typed on the command line."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_shown, value))}]"
    if value is None or isinstance(value, bool):
        return yaml.safe_dump(value).partition("\n")[0]
    return "???" if value is Parameter.empty else str(value)


if __name__ == "__main__":
    print(*reference(), sep="\n", end="")
