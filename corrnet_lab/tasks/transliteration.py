import numpy as np
from sklearn.metrics import precision_recall_curve, precision_recall_fscore_support

from corrnet_lab.analysis import resampling
from corrnet_lab.data.dataset import Split
from corrnet_lab.data.transliteration.pairs import MiningTest, WordPairs
from corrnet_lab.errors import CorrNetLabError
from corrnet_lab.models.base import MultiViewModel
from corrnet_lab.numerics.columns import reciprocal, unit_correlations
from corrnet_lab.tasks.base import Outcome, Task


class Transliteration(Task):
    """Whether an English and a Hindi word are spellings of each other (Chandar et al. 2016, section 8).

    A pair's score is Pearson's correlation across the units of its two codes. Pairs above the threshold with the
    best F1 on the tuning pairs count as transliterations. Precision, recall and F1 are in percent, for the mining
    test and, under `look_alike_`, for one whose false pairs are spelt much like the true ones.
    """

    needs = WordPairs
    dataset = "wikititles"
    rank_by = "val_mean_f1"
    headline = ("f1", "look_alike_f1")

    def check(self, model: MultiViewModel) -> None:
        if model.get_params().get("n_components") == 1:
            raise CorrNetLabError("n_components=1 leaves no correlation across units. Use 2 or more.")

    def grade(self, model: MultiViewModel, data: WordPairs) -> Outcome:
        metrics, resampled = dict[str, float](), {}
        for prefix, test in (("", data.mining), ("look_alike_", data.look_alikes)):
            tested, tuned, resampled[f"{prefix}f1"] = _grade(model, test)
            metrics |= {prefix + name: value for name, value in tested.items()} | {f"val_{prefix}f1": tuned}
        metrics["val_mean_f1"] = (metrics["val_f1"] + metrics["val_look_alike_f1"]) / 2
        return Outcome(metrics, resampled=resampled)


def _grade(model: MultiViewModel, test: MiningTest) -> tuple[dict[str, float], float, np.ndarray]:
    """The test's metrics, the F1 on the tuning pairs, and the test's F1 on resamples of its pairs."""
    threshold, tuned = best_threshold(_correlations(model, test.tuning), test.tuning.labels)
    accepted, true = _correlations(model, test.test) >= threshold, test.test.labels
    scores = precision_recall_fscore_support(true, accepted, average="binary", zero_division=0)
    metrics = {name: 100 * score for name, score in zip(("precision", "recall", "f1"), scores, strict=False)}
    hits, n_accepted, n_true = resampling.means(np.column_stack([accepted & true, accepted, true])).T
    return metrics | {"threshold": threshold}, 100 * tuned, 200 * hits * reciprocal(n_accepted + n_true)


def _correlations(model: MultiViewModel, pairs: Split) -> np.ndarray:
    return unit_correlations(*(code.T for code in model.transform(pairs.views)))


def best_threshold(scores: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Midway between the lowest score that the best F1 accepts and the next one below it, and that F1."""
    precision, recall, thresholds = precision_recall_curve(labels, scores)
    f1 = (2 * precision * recall * reciprocal(precision + recall))[:-1]
    best = f1.argmax()
    return float(thresholds[max(best - 1, 0) : best + 1].mean()), float(f1[best])
