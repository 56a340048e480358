"""Files and arguments for the tests of `task=embed` and `task=apply`."""

import pandas as pd
from samples import paired

BOTH = ["dataset.views=[a.csv,b.csv]", "dataset.id_column=id"]
NO_REFITS = "task.n_resamples=0"
QUICK = ["model=corrnet", "model.epochs=30", "model.learning_rate=0.03"]


def frames(views):
    ids = pd.Index([f"{row:03}" for row in range(len(views[0]))], name="id")
    return [pd.DataFrame(view, ids).add_prefix(prefix) for view, prefix in zip(views, "abc", strict=False)]


def save(*tables):
    for name, table in zip("abc", tables, strict=False):
        table.to_csv(f"{name}.csv")


A, B, C = frames(paired(60, (6, 5, 4), n_shared=2))


def embedding(folder, name):
    return pd.read_csv(folder / f"embedding_{name}.csv", index_col=0, converters={0: str})
