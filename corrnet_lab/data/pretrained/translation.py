"""Machine translation of English documents, by a pretrained T5."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import batched, islice
from typing import Any

import regex

from corrnet_lab.data.pretrained.encoding import longest_first, text_key
from corrnet_lab.data.pretrained.extras import optional
from corrnet_lab.data.pretrained.hub import config_in, name_of, pinned_name
from corrnet_lab.data.pretrained.outputs import Output, remembered
from corrnet_lab.errors import CorrNetLabError, LanguageMissingError

LANGUAGES = ("de", "fr", "ro")
MAX_SENTENCES, MAX_TOKENS = 10, 128
BATCH, SORTED_BY_TOKENS = 128, 2048
# Dropping rows copies the decoder's cache, so it waits until no more than this share is unfinished.
KEPT_SHARE = 0.85
# A translation that goes on beyond this multiple of its source's tokens is repeating itself.
MAX_GROWTH = 2
# Not after an initial or a title, such as "U.S." or "Mr.". Text that was taken out of markup often lacks the space.
_SENTENCE_END = regex.compile(r"""(?<=[\p{Ll}\d]{3}[.!?]["”)]?)\s*(?=["“]?\p{Lu})""")


def translate(documents: Iterable[str], language: str, translator: str) -> list[str]:
    """English documents in `language`, sentence by sentence and greedily. Translations are cached.

    Only a document's first 10 sentences are translated, and of each its first 128 tokens.
    """
    check_language(language)
    if isinstance(documents, str):
        raise CorrNetLabError("translate needs a list of texts, and got one.")
    split = [list(filter(None, _SENTENCE_END.split(text.strip())))[:MAX_SENTENCES] for text in documents]
    sentences, pinned = [sentence for each in split for sentence in each], pinned_name(translator)
    compute = partial(_translated, pinned, language, sentences)
    outputs = iter([text.decode() for text, _ in remembered(pinned, language, list(map(text_key, sentences)), compute)])
    return [" ".join(islice(outputs, len(each))) for each in split]


def check_language(language: str) -> None:
    if language not in LANGUAGES:
        raise LanguageMissingError(f"T5 translates English into {', '.join(LANGUAGES)}, and not into {language!r}.")


def _translated(pinned: str, language: str, sentences: Sequence[str], places: list[int]) -> Iterator[list[Output]]:
    from corrnet_lab.data.pretrained.networks import EXTRA, LOCAL, WEIGHTS, loading  # imports torch
    from corrnet_lab.training.hardware import choose_device

    transformers, device = optional("transformers", EXTRA), choose_device("auto")
    with loading(pinned) as folder:
        if not (task := (config_in(folder).get("task_specific_params") or {}).get(f"translation_en_to_{language}")):
            raise CorrNetLabError(f"{name_of(pinned)!r} is no T5 that translates. Use one such as google-t5/t5-small.")
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **LOCAL)
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, **LOCAL, **WEIGHTS).eval().to(device)

    def count_tokens(some: list[str]) -> list[int]:
        return list(map(len, tokenizer(some, verbose=False)["input_ids"]))

    limit = MAX_TOKENS + count_tokens([task["prefix"].strip()])[0] - 1

    def batches() -> Iterator[Sequence[tuple[int, int]]]:
        for some in longest_first(sentences, places, SORTED_BY_TOKENS):
            counted = zip(some, count_tokens([sentences[place] for place in some]), strict=True)
            yield from batched(sorted(counted, key=lambda pair: -pair[1]), BATCH)

    for batch in batches():
        texts = [task["prefix"] + sentences[place] for place, _ in batch]
        inputs = tokenizer(texts, padding=True, truncation=True, max_length=limit, return_tensors="pt").to(device)
        written = _greedy(model, inputs, [MAX_GROWTH * min(length, MAX_TOKENS) + 8 for _, length in batch])
        yield [
            (place, tokenizer.decode(row, skip_special_tokens=True).encode(), MAX_TOKENS * (length > MAX_TOKENS))
            for (place, length), row in zip(batch, written, strict=True)
        ]


def _greedy(model: Any, inputs: Any, limits: list[int]) -> list[list[int]]:
    """As the library's `generate`, but finished sentences leave the batch, which saves a third of the time."""
    import torch

    written: list[list[int]] = [[] for _ in limits]
    finished: set[int] = set()
    with torch.inference_mode():
        states, mask, cache = model.get_encoder()(**inputs).last_hidden_state, inputs["attention_mask"], None
        rows, last = list(range(len(limits))), torch.full_like(mask[:, :1], model.config.decoder_start_token_id)
        while rows:
            step = model(encoder_outputs=(states,), attention_mask=mask, decoder_input_ids=last, cache=cache)
            last, cache = step.logits.argmax(-1), step.cache
            for row, token in zip(rows, last.flatten().tolist(), strict=True):
                if row not in finished:
                    written[row].append(token)
                if token == model.config.eos_token_id or len(written[row]) == limits[row]:
                    finished.add(row)
            going = [place for place, row in enumerate(rows) if row not in finished]
            if len(going) <= KEPT_SHARE * len(rows):
                rows, states, mask, last = [rows[place] for place in going], states[going], mask[going], last[going]
                cache.batch_select_indices(torch.tensor(going, dtype=torch.int64, device=last.device))
    return written
