from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar

import numpy as np
from sacrebleu.metrics import BLEU

from corrnet_lab.analysis import resampling
from corrnet_lab.analysis.ranking import CUTOFFS, Found, retrieve
from corrnet_lab.data.multimodal.kinds import Matching, Pairs, Triples
from corrnet_lab.models.views import rows_of
from corrnet_lab.numerics.blocks import limited
from corrnet_lab.tasks.base import Outcome, Task, as_validation
from corrnet_lab.tasks.cosines import Embedder, RetrievalTask
from corrnet_lab.tuning.selection import chosen

BANK_ROWS = 5000
_BLEU = BLEU(lowercase=True, smooth_method="add-k", smooth_value=1, effective_order=True)


class WordRetrieval(RetrievalTask):
    """Find a word's translation: each text queries all of the other language by cosine, without images.

    Scores are in percent.
    A tie counts against the true candidate, but one with the same text is as true. `en_de_r1` is the share of English
    queries whose partner comes first, and `r1` the mean of both directions. `plain_r1` and its like are for the
    model as it is, with no weighting chosen. `corrected_r1` marks down the candidates that are near many training rows.
    """

    needs = Matching
    dataset = "mulberry"
    rank_by = "val_r1"
    headline: ClassVar[Sequence[str]] = ("??_??_r1",)
    with_bleu: ClassVar[bool] = False

    def grade(self, model: Any, data: Matching) -> Outcome:
        choices = self.embedders(model, data)
        (best, validated), plain = _best(choices, data), next(iter(choices))
        found = {key: _search(choices[key], data.test) for key in {best, plain}}
        metrics = _recalls(found[best], data) | (_bleus(found[best], data) if self.with_bleu else {})
        metrics |= validated
        metrics |= {
            f"plain_{name}": value for name, value in _recalls(found[plain], data).items() if name.endswith("r1")
        }
        metrics |= _corrected(choices[best], data)
        if model.explained_by_condition_:
            metrics["explained_by_images"] = 100 * float(np.mean(model.explained_by_condition_))
        resampled = _resampled(found[best], data, "") | _resampled(found[plain], data, "plain_")
        return Outcome(metrics, chosen={"weighting": best}, table_note=data.note, resampled=resampled)

    def validate(self, model: Any, data: Matching) -> dict[str, float]:
        return _best(self.embedders(model, data), data)[1]


class CaptionRetrieval(WordRetrieval):
    """Find a description's partner in the other language (Rotman et al. 2018), and score it with BLEU+1 too."""

    dataset = "multi30k"
    headline = ("??_??_r1", "??_??_bleu")
    with_bleu = True


class WordCounts(Task):
    """How many entries a word-image-word dataset has of each word class."""

    needs = Triples
    dataset = "mulberry"
    config = {"defaults": [{"override /model": "raw"}]}

    def evaluate(self, model: Any, data: Triples) -> dict[str, float]:
        return dict(data.counts)


@cache
def bleu_plus_one(returned: str, true: str) -> float:
    """Sentence BLEU with 1 added to the counts of orders 2 to 4 (Lin and Och 2004), in percent."""
    return 100.0 if returned == true else _BLEU.sentence_score(returned, [true]).score


def _best(choices: dict[float | str, Embedder], data: Matching) -> tuple[float | str, dict[str, float]]:
    """The weighting that does best on the validation rows, and its metrics there."""
    validated = {key: _recalls(_search(embed, data.validation), data) for key, embed in choices.items()}
    return (best := chosen(validated, lambda key: validated[key]["r1"])), as_validation(validated[best])


def _corrected(embed: Embedder, data: Matching) -> dict[str, float]:
    rows = limited(np.arange(data.train.views[0].shape[0]), BANK_ROWS)
    banks = [embed(rows_of(data.train.views[view], rows), view) for view in (0, 1)]
    splits = {"corrected_r1": data.test, "val_corrected_r1": data.validation}
    return {name: _recalls(_search(embed, rounds, banks), data)["r1"] for name, rounds in splits.items()}


def _search(
    embed: Embedder, rounds: list[Pairs], banks: Sequence[np.ndarray | None] = (None, None)
) -> list[list[Found]]:
    """For each direction, each round's outcome."""
    codes = [[embed(rows, view) for view, rows in enumerate(pairs.views)] for pairs in rounds]
    return [
        [
            retrieve(both[source], both[1 - source], pairs.texts[1 - source], banks[source])
            for both, pairs in zip(codes, rounds, strict=True)
        ]
        for source in (0, 1)
    ]


def _directions(data: Matching) -> list[str]:
    return ["_".join(data.languages), "_".join(data.languages[::-1])]


def _recalls(found: list[list[Found]], data: Matching) -> dict[str, float]:
    recalls = {
        f"{name}_r{cutoff}": float(100 * np.mean([each.rivals < cutoff for each in rounds]))
        for name, rounds in zip(_directions(data), found, strict=True)
        for cutoff in CUTOFFS
    }
    return recalls | {"r1": float(np.mean([recalls[f"{name}_r1"] for name in _directions(data)]))}


def _resampled(found: list[list[Found]], data: Matching, prefix: str) -> dict[str, np.ndarray]:
    """An item's queries in all rounds are drawn together."""
    both = [resampling.means(100 * np.mean([each.rivals == 0 for each in rounds], axis=0)) for rounds in found]
    names = [f"{prefix}{name}_r1" for name in _directions(data)]
    return dict(zip(names, both, strict=True)) | {f"{prefix}r1": np.mean(both, axis=0)}


def _bleus(found: list[list[Found]], data: Matching) -> dict[str, float]:
    bleus = {}
    for source, (name, rounds) in enumerate(zip(_directions(data), found, strict=True)):
        texts = (pairs.texts[1 - source] for pairs in data.test)
        scores = [
            bleu_plus_one(candidates[index], true)
            for candidates, each in zip(texts, rounds, strict=True)
            for index, true in zip(each.returned, candidates, strict=True)
        ]
        bleus[f"{name}_bleu"] = float(np.mean(scores))
    return bleus
