from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU
from sklearn.preprocessing import normalize

from corrnet_lab.data.multimodal.kinds import Matching, Pairs, Triples
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.numerics.blocks import row_blocks
from corrnet_lab.tasks.base import Task
from corrnet_lab.tasks.cosines import CosineTask, Embed, Graded, embedders
from corrnet_lab.text.tokens import folded

CUTOFFS = (1, 5, 10)
_BLEU = BLEU(lowercase=True, smooth_method="add-k", smooth_value=1, effective_order=True)


class Found(NamedTuple):
    """For each query, how many false candidates are at least as close as the true one, and the one that is returned."""

    rivals: np.ndarray
    returned: np.ndarray


@dataclass
class WordRetrieval(CosineTask):
    """Each text of one language queries all of the other by cosine, without images. Scores are in percent.

    A tie counts against the true candidate, but one with the same text is as true. `en_de_r1` is the share of English
    queries whose partner comes first, and `r1` the mean of both directions.
    """

    needs = Matching
    with_bleu: ClassVar[bool] = False

    def check(self, model: MultiViewModel) -> None:
        if model.n_encoded == 1:
            raise CorrNetLabError(f"{type(model).__name__} encodes only one language, so it cannot retrieve.")

    def grade(self, model: Any, data: Matching) -> Graded:
        choices = embedders(model, data)
        validated = {key: _recalls(_search(embed, data.validation), data) for key, embed in choices.items()}
        best = max(validated, key=lambda key: validated[key]["r1"])
        found = _search(choices[best], data.test)
        metrics = _recalls(found, data) | {f"val_{name}": value for name, value in validated[best].items()}
        hits = {}
        for source, (name, rounds) in enumerate(zip(_directions(data), found, strict=True)):
            # How many of an item's queries succeed, from which a table resamples the items.
            counts = sum(each.rivals == 0 for each in rounds)
            hits[f"{name}_r1"] = {"counts": "".join(map(str, np.ravel(counts))), "out_of": len(rounds)}
            if self.with_bleu:
                texts = (pairs.texts[1 - source] for pairs in data.test)
                scores = [
                    bleu_plus_one(own[index], true)
                    for own, each in zip(texts, rounds, strict=True)
                    for index, true in zip(each.returned, own, strict=True)
                ]
                metrics[f"{name}_bleu"] = float(np.mean(scores))
        return metrics, {"weighting": best, "hits": hits} | ({"note": data.note} if data.note else {})


class CaptionRetrieval(WordRetrieval):
    """The same for descriptions (Rotman et al. 2018), with BLEU+1 of the returned one against the true one."""

    with_bleu = True


class WordCounts(Task):
    """How many entries a word-image-word dataset has of each word class."""

    needs = Triples

    def evaluate(self, model: Any, data: Triples) -> dict[str, float]:
        return dict(data.counts)


@cache
def bleu_plus_one(returned: str, true: str) -> float:
    """Sentence BLEU with 1 added to the counts of orders 2 to 4 (Lin and Och 2004), in percent."""
    return 100.0 if returned == true else _BLEU.sentence_score(returned, [true]).score


def retrieve(queries: np.ndarray, candidates: np.ndarray, texts: list[str]) -> Found:
    ids = np.unique([folded(text) for text in texts], return_inverse=True)[1]
    queries, candidates, parts = normalize(queries), normalize(candidates), []
    for rows in row_blocks(len(queries), len(candidates)):
        # Equal vectors must tie, whatever the product's order of summation.
        cosines, own = (queries[rows] @ candidates.T).astype(np.float32), np.arange(len(ids))[rows]
        true = cosines[np.arange(len(own)), own]
        cosines[ids[rows, None] == ids] = -np.inf
        rivals = np.count_nonzero(cosines >= true[:, None], axis=1)
        parts.append((rivals, np.where(rivals, cosines.argmax(axis=1), own)))
    return Found(*np.concatenate(parts, axis=1))


def _search(embed: Embed, rounds: list[Pairs]) -> list[list[Found]]:
    """For each direction, each round's outcome."""
    codes = [[embed(rows, view) for view, rows in enumerate(pairs.views)] for pairs in rounds]
    return [
        [
            retrieve(both[source], both[1 - source], pairs.texts[1 - source])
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
