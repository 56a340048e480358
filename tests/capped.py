"""Run by test_memory.py: fits under a cap on the address space, with what became of each as JSON."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import psutil
from samples import MODELS, paired, small, with_third_view
from scipy import sparse

from corrnet_lab import CCA, DCCA, FKCCA, KCCA, NCCA, NKCCA, CorrNet, CorrNetLabError, CorrNetPlus, RawFeatures
from corrnet_lab.numerics import memory

ROOM = 1_000_000_000


class Unforeseen(CorrNet):
    def _memory(self, sizes):
        return 0


def wide_sparse(n_rows, n_columns, per_row=20):
    """Two views whose rows have the same values in mirrored columns, the first few of them often filled."""
    random = np.random.default_rng(0)
    rows, values = np.arange(n_rows).repeat(per_row), 5 * random.random(n_rows * per_row)
    columns = (random.random(len(rows)) ** 6 * n_columns).astype(int)
    return [sparse.csr_array((values, (rows, own)), (n_rows, n_columns)) for own in (columns, n_columns - 1 - columns)]


def outcome(job, *arguments):
    try:
        job(*arguments)
    except CorrNetLabError as error:
        return str(error)
    return "done"


def resident(name):
    return 1024 * int(re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[1])


def estimate_over_peak(model, views):
    asked, require = [], memory.require
    memory.require = lambda n_bytes, *_: asked.append(n_bytes)
    model.check_size(views)
    memory.require = require
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = resident("VmRSS")
    model.fit(views)
    return asked[0] / (resident("VmHWM") - before)


def main():
    huge, wide, plain = wide_sparse(30_000, 500_000), wide_sparse(200, 20_000), {"epochs": 1, "compile": False}
    for kind in (CorrNet, CCA, KCCA, NCCA):  # libraries take their buffers at the first call
        small(kind).fit(paired(400))
    cap = psutil.Process().memory_info().vms + ROOM
    psutil.Process().rlimit(psutil.RLIMIT_AS, (cap, cap))
    defaults = {kind.__name__: kind() for kind in MODELS}
    defaults["NKCCA"] = NKCCA(n_landmarks=200)
    defaults["Auto"].set_params(candidates=["linear"])  # or else it takes one that fits
    found = {name: outcome(model.fit, with_third_view(model, huge)) for name, model in defaults.items()}
    found["RawFeatures codes"] = outcome(RawFeatures().fit(huge).transform, huge)
    found["NKCCA codes"] = outcome(defaults["NKCCA"].transform, huge)
    found["few features"] = outcome(FKCCA(3, n_features=20).fit_transform, huge)
    found["narrow layers"] = outcome(small(DCCA, hidden=[2], **plain).fit, wide_sparse(3000, 50_000))
    found["unforeseen"] = outcome(Unforeseen(1000).fit, huge)
    found["numpy unforeseen"] = outcome(type("Blind", (FKCCA,), {"_memory": Unforeseen._memory})().fit, huge)
    measured = [
        (CCA(), paired(100, (60_000, 50))),
        (KCCA(), paired(1200, (40, 40), noise=3)),
        (FKCCA(n_features=500), wide),
        (CorrNet(**plain), wide),
        (DCCA(hidden=[200], **plain), wide),
        (CorrNetPlus(hidden=[200], batch_size=100, **plain), [view.astype(bool).astype(np.float32) for view in wide]),
    ]
    found["ratios"] = {type(model).__name__: estimate_over_peak(model, views) for model, views in measured}
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
