"""One epoch over generated sentence pairs, from text files to word vectors, through the command line."""

import tempfile
from argparse import Namespace
from itertools import pairwise
from pathlib import Path

from benchmarks.command import measured_run
from benchmarks.generated_text import VOCABULARIES, generated
from benchmarks.measure import show
from corrnet_lab.runs.records import read_record

SENTENCES_AT_ONCE = 100_000


def report(options: Namespace) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for language in VOCABULARIES:
            write_text(folder / f"text.{language}", language, options.pairs)
        arguments = ["task=words", "dataset=europarl", "model.epochs=1", "dataset.parallel=[text.en,text.de]"]
        with measured_run([*arguments, f"dataset.max_words={max(VOCABULARIES.values())}"], folder) as (run, figures):
            show([{"pairs": options.pairs} | read_record(run / "record.json")["metrics"] | figures])


def write_text(path: Path, language: str, n_sentences: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for first in range(0, n_sentences, SENTENCES_AT_ONCE):
            corpus = generated(language, min(SENTENCES_AT_ONCE, n_sentences - first), seed=first)
            words = [corpus.words[token] for token in corpus.tokens.tolist()]
            file.writelines(" ".join(words[start:end]) + ".\n" for start, end in pairwise(corpus.starts.tolist()))
