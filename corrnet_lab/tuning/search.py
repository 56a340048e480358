"""A search, apart from how its trials are fitted and scored."""

import math
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corrnet_lab import checks
from corrnet_lab.tuning.selection import winner
from corrnet_lab.tuning.space import Space, described, is_at_edge, sampled

N_TRIALS = 12
MAX_TRIALS = 10_000
VALID_TRIALS = checks.integer(1, maximum=MAX_TRIALS)
# Each trial first gets one part in so many of the effort, and one trial in so many then gets all of it.
SCREENING = 4

type Settings = dict[str, Any]


class Score(NamedTuple):
    """A fit's validation score, or why it has none. `effort` is what "auto" stood for in it."""

    value: float | None
    effort: Any = None
    error: str | None = None


class Scored(NamedTuple):
    trial: int
    settings: Settings
    score: Score
    is_short: bool = False


@dataclass(frozen=True)
class Search:
    """The first trial is the `defaults`, and is always fitted in full.

    Attributes:
        effort: The setting that the other trials are first tried with less of, such as the epochs.
        keeps_effort: Whether the winner must have all of it. Otherwise a short fit may win.
        hard_ends: For each setting, the ends of its range that cannot be widened.
    """

    space: Space
    defaults: Mapping[str, Any]
    n_trials: int
    effort: str | None = None
    keeps_effort: bool = False
    lower_is_better: bool = False
    hard_ends: Mapping[str, list[float]] = field(default_factory=dict)

    def rounds(self) -> Generator[list[Settings], Sequence[Score], dict[str, Any]]:
        """Yields settings that may be fitted at once, and is sent their scores. It returns the account of it all."""
        trials = dict(enumerate(sampled(self.space, self.defaults, self.n_trials)))
        done: list[Scored] = []

        def fit(full: Iterable[int], short: Mapping[int, Settings] = {}) -> Generator[Any, Any, None]:
            fits = [(n, trials[n], False) for n in full] + [(n, settings, True) for n, settings in short.items()]
            scores = (yield [settings for _, settings, _ in fits]) if fits else ()
            done.extend(Scored(n, to, score, cut) for (n, to, cut), score in zip(fits, scores, strict=True))

        effort = self.defaults.get(self.effort or "")
        if self.effort and not isinstance(effort, int):
            yield from fit([0])
            effort = done[0].score.effort
        short = {n: cut for n, settings in trials.items() if n and (cut := self._shortened(settings, effort))}
        yield from fit([n for n in trials if n >= len(done) and n not in short], short)
        screened = sorted(
            (each for each in done if each.is_short and not each.score.error), key=self._merit, reverse=True
        )
        yield from fit(each.trial for each in screened[: math.ceil(len(short) / SCREENING)])
        return self._account(done)

    def _shortened(self, settings: Settings, effort: Any) -> Settings | None:
        if not (self.effort and isinstance(full := settings.get(self.effort, effort), int)):
            return None
        less = math.ceil(full / SCREENING)
        return settings | {self.effort: less} if less < full else None

    def _merit(self, fit: Scored) -> float:
        return -math.inf if fit.score.value is None else fit.score.value * (-1 if self.lower_is_better else 1)

    def _account(self, done: list[Scored]) -> dict[str, Any]:
        rivals = [fit for fit in done if not (fit.is_short and self.keeps_effort)]
        best = rivals[winner(list(map(self._merit, rivals)))]
        searched = {name: value for name, value in best.settings.items() if name in self.space}
        return {
            "budget": self.n_trials,
            "space": described(self.space),
            "winner": best.settings,
            "score": best.score.value,
            "at_edge": [
                name for name, to in searched.items() if is_at_edge(to, self.space[name], self.hard_ends.get(name, []))
            ],
            "trials": [
                {"trial": trial, **settings, "score": score.value} | ({"error": score.error} if score.error else {})
                for trial, settings, score, _ in sorted(done, key=lambda fit: fit.trial)
            ],
        }


def finished(
    searches: Sequence[Search], score: Callable[[list[tuple[int, Settings]]], Sequence[Score]]
) -> list[dict[str, Any]]:
    """The account of each search. `score` gets a round of all of them at once, each trial with its search's place."""
    running = {place: search.rounds() for place, search in enumerate(searches)}
    waiting, accounts = {place: next(rounds) for place, rounds in running.items()}, {}
    while waiting:
        scores = iter(score([(place, settings) for place, trials in waiting.items() for settings in trials]))
        for place, trials in list(waiting.items()):
            try:
                waiting[place] = running[place].send([next(scores) for _ in trials])
            except StopIteration as end:
                accounts[place] = end.value
                del waiting[place]
    return [accounts[place] for place in running]


def edge_note(account: Mapping[str, Any]) -> str | None:
    values = ", ".join(f"{name}={account['winner'][name]:g}" for name in account["at_edge"])
    return f"At the edge of the range that was searched: {values}." if values else None
