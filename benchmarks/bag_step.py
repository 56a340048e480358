"""One CorrNet step on bags of words at the paper's size: 43,614 + 35,891 words, 40 units, 20 bags."""

import time
from argparse import Namespace
from collections import defaultdict

import numpy as np
import pandas as pd
import torch

from benchmarks.generated_text import MERGE, VOCABULARIES, generated
from benchmarks.plain_loop import plain_bag_step
from corrnet_lab import CorrNet
from corrnet_lab.models.autoencoders.network import CorrNetNetwork
from corrnet_lab.training.batches import Pool, Rows
from corrnet_lab.training.compiler import Update, compile_step
from corrnet_lab.training.hardware import flushing_denormals, has_fast_bfloat16
from corrnet_lab.training.network import load_arrays
from corrnet_lab.training.step import Step

PLAIN, CPU = "dense eager", torch.device("cpu")
BATCH, RATE, CORR_WEIGHT = 20, 0.1, 4.0
N_ROUNDS, STEPS_PER_ROUND = 15, 20


def report(options: Namespace) -> None:
    n_bags = BATCH * STEPS_PER_ROUND
    bags = [generated(language, n_bags * MERGE).bags() for language in VOCABULARIES]
    start = CorrNet(40, CORR_WEIGHT, correlate="before", optimizer="sgd", learning_rate=RATE, device="cpu")
    start.set_params(epochs=1, batch_size=BATCH, compile=False, random_state=0).fit(bags)

    def new_step() -> Step:
        load_arrays(network := CorrNetNetwork(start.n_features_per_view_, start.recipe_), start.tensors_)
        return Step(network, "sgd", RATE)

    # The baseline's bags are dense beforehand. Ours are made dense a batch at a time, within the timing.
    dense, sparse = (
        Pool([Rows(view, None, CPU) for view in views], BATCH) for views in ([view.toarray() for view in bags], bags)
    )
    precision = torch.bfloat16 if has_fast_bfloat16(CPU) else torch.float32
    steps = {PLAIN: new_step(), "uncompiled": new_step(), "compiled": new_step()}
    updates: dict[str, Update] = {
        PLAIN: plain_bag_step(steps[PLAIN].network, RATE, CORR_WEIGHT),
        "uncompiled": steps["uncompiled"],
        "compiled": compile_step(steps["compiled"], sparse.first_batch(), precision),
    }
    seconds = defaultdict(list)
    with flushing_denormals():
        for turn in range(N_ROUNDS):
            for name, update in updates.items():
                started = time.perf_counter()
                for batch in (dense if name == PLAIN else sparse).shuffled(np.random.default_rng(turn)):
                    update(batch)
                seconds[name].append((time.perf_counter() - started) / STEPS_PER_ROUND)
    turns = pd.DataFrame(seconds)
    final = {name: step.network.loss(dense.first_batch()).item() for name, step in steps.items()}
    table = {"ms": 1000 * turns.median(), "speed-up": turns.rdiv(turns[PLAIN], axis=0).median(), "final loss": final}
    print(pd.DataFrame(table).round(2).to_string())
