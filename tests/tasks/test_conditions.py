"""`dataset.condition`, through the command line."""

from pathlib import Path

import numpy as np
import pytest
from embedding import BOTH, A, B, embedding, frames, save


def test_a_condition_that_explains_everything_leaves_nothing(run):
    random = np.random.default_rng(0)
    cause = random.normal(size=(200, 2))
    save(*frames([*(cause @ random.normal(size=(2, 5)) + random.normal(size=(200, 5)) for _ in "ab"), cause]))
    assert run(*BOTH)[1]["metrics"]["n_significant"] == 2
    folder, record = run(*BOTH, "model=pcca", "dataset.condition=c.csv")
    assert record["metrics"]["n_significant"] == 0
    assert not (folder / "embedding_c.csv").exists()


def test_other_tasks_remove_the_condition_too(run):
    batch = np.random.default_rng(0).permutation(300) % 30
    noise = np.random.default_rng(1).normal(size=(2, 300, 5))
    first, second = frames(noise + 9 * np.random.default_rng(2).normal(size=(30, 5))[batch])
    save(first.assign(batch=[f"b{each}" for each in batch]), second)
    with_it, without = (run(*BOTH, f"dataset.{name}=[batch]", task="retrieval")[1] for name in ("condition", "drop"))
    assert with_it["metrics"]["r1"] < 10 < 30 < without["metrics"]["r1"]
    (stored,) = Path().glob(f"**/fits/{with_it['fit']['name']}")
    codes = embedding(run(f"checkpoint={stored}", *BOTH, "dataset.condition=[batch]", task="apply")[0], "a")
    assert codes.groupby(batch).mean().var().max() < 0.2 * codes.var().min()


@pytest.mark.parametrize("names", [[1, 2, 3, 4], list("abcd")])
def test_a_batch_that_no_paired_row_has_is_left_empty_and_is_unseen_later(run, cli, names):
    save(A.assign(batch=np.take(names, [0, 1, 2] * 18 + [3] * 6)), B[:54])
    folder, record = run(*BOTH, "dataset.condition=batch")
    assert embedding(folder, "a").isna().all(axis=1).tolist() == [False] * 54 + [True] * 6
    assert "6 rows with no condition" in record["notes"][-1]
    assert (
        f"'{names[3]}' in the column" in cli("task=apply", f"checkpoint={folder}", *BOTH, "dataset.condition=batch")[2]
    )


def test_pcca_takes_numbered_batches_for_categories(run):
    batch = np.random.default_rng(0).permutation(60) % 3
    first, second = frames(np.random.default_rng(1).normal(size=(2, 60, 3)) + 9 * (batch == 1)[:, None])
    save(first.assign(batch=batch), second)
    assert run(*BOTH, "model=pcca", "dataset.condition=batch")[1]["metrics"]["first_correlation"] < 0.4
