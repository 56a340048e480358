"""New rows in other units or another language are refused, and honest ones are not."""

import numpy as np
import pandas as pd
import pytest
from samples import MODELS, paired, small, with_third_view
from scipy import sparse

from corrnet_lab import CCA, Concatenation, Corpus, CorrNet, CorrNetLabError, RawFeatures, load

HONEST = {
    "gaussian": lambda random, shape: random.normal(size=shape),
    "cauchy": lambda random, shape: random.standard_cauchy(shape),
    "skewed": lambda random, shape: random.lognormal(0, 3, shape),
    "near zero": lambda random, shape: random.gamma(0.2, 1, shape),
    "logged": lambda random, shape: np.log1p(random.lognormal(3, 1.5, shape)),
    "counts": lambda random, shape: random.negative_binomial(0.1, 0.01, shape),
    "mostly zero": lambda random, shape: random.zipf(2, shape) * (random.random(shape) < 0.2),
}


def fitted(rows, **options):
    return RawFeatures().fit([rows, np.arange(rows.shape[0])[:, None]], **options)


def refuses(model, rows):
    try:
        model.check_familiar([rows, None])
    except CorrNetLabError:
        return True
    return False


def patients(n_rows, seed=0):
    means, spreads = {"height": 170, "celsius": 15, "score": 0, "log_dose": 8}, [10, 6, 1, 1]
    return pd.DataFrame(np.random.default_rng(seed).normal([*means.values()], spreads, (n_rows, 4)), columns=[*means])


@pytest.mark.parametrize(
    ("column", "convert", "fewest"),
    [
        ("height", lambda values: values * 100, 1),
        ("height", lambda values: values / 100, 1),
        ("height", lambda values: values / 1000, 1),
        ("celsius", lambda values: values + 273.15, 1),
        ("log_dose", np.exp, 1),
        ("score", lambda values: values * 1000, 1),
        ("score", lambda values: values * 100, 5),
        ("score", lambda values: values / 100, 5),
        ("score", lambda values: values / 1000, 2),
    ],
)
def test_a_column_in_other_units_is_named(column, convert, fewest):
    model = fitted(patients(300))
    for n_rows in (fewest, 20, 1000):
        model.check_familiar([new := patients(n_rows, seed=1), None])
        with pytest.raises(CorrNetLabError, match=rf"Column '{column}' of views\[0\] seems to be in other units"):
            model.check_familiar([new.assign(**{column: convert(new[column])}).iloc[:, ::-1], None])


@pytest.mark.parametrize("model", [*map(small, MODELS), Concatenation(CCA(), small(CorrNet))], ids=type)
def test_every_saved_model_gives_both_typical_sizes_and_still_transforms(model, tmp_path):
    x, y = paired()
    y[:, 2] = 5 + y[:, 2] / 1e5
    model.fit(with_third_view(model, [x, y])).save(tmp_path / "model")
    (model := load(tmp_path / "model")).check_familiar([x, y])
    model.transform([None, wrong := y * [1, 1, 1000, 1, 1]])
    with pytest.raises(CorrNetLabError, match=r"Column 2 of views\[1\].* is 5000, and was 5 in training"):
        model.check_familiar([None, wrong])


@pytest.mark.parametrize("factor", [100, 0.01])
def test_one_row_shows_that_a_whole_wide_view_is_in_other_units(factor):
    rows = np.random.default_rng(0).normal(size=(61, 20_000))
    assert refuses(fitted(rows[1:]), factor * rows[:1])


def test_sparse_counts_and_columns_with_gaps_are_judged_by_their_values():
    random = np.random.default_rng(0)
    rows = random.uniform(1, 2, (600, 30)) * (random.random((600, 30)) < 0.2)
    factors = np.where(np.arange(30) == 7, 1000, 1)
    for form, options in ((sparse.csr_array, {}), (lambda own: np.where(own, own, np.nan), {"impute": "mean"})):
        model = fitted(form(rows[:500]), **options)
        assert not refuses(model, form(rows[500:]))
        assert refuses(model, form(rows[500:] * factors))


@pytest.mark.parametrize("kind", HONEST)
def test_honest_rows_pass(kind):
    random, refusals = np.random.default_rng(0), []
    for n_rows, n_columns in [(20, 5), (200, 5)] * 20 + [(60, 20_000)]:
        model = fitted(HONEST[kind](random, (n_rows, n_columns)))
        refusals += [refuses(model, HONEST[kind](random, (size, n_columns))) for size in (1, 2, 3, 5, 40)]
    assert sum(refusals) <= 1


@pytest.mark.parametrize("n_rows", [2, 3, 50])
def test_an_outlier_a_shift_and_a_former_constant_pass(n_rows):
    model = fitted(patients(300).assign(site=1.0, rare=np.arange(300) % 5 == 0))
    new = patients(n_rows, seed=1).assign(site=1e6, rare=0.0)
    new["height"] += 40
    new.loc[0, ["score", "rare"]] = 1e9
    model.check_familiar([new, None])


@pytest.mark.parametrize("members", [slice(0, 20), slice(1, None, 2), slice(7, None, 500)])
def test_a_batch_from_one_class_passes_wherever_its_rows_were(members):
    rows = np.random.default_rng(0).normal(10, 1, (12_288, 3))
    rows[members, 0] *= 1000
    fitted(rows).check_familiar([rows[members], None])


def test_repeated_values_and_a_slow_series_may_lie_near_zero():
    rows = np.c_[np.sin(np.arange(20_000) / 1000), np.random.default_rng(0).normal(size=20_000)]
    new = np.c_[rows[3140:3145, 0], np.full(5, 0.001)]
    fitted(rows).check_familiar([new, None])


def spelt(number):
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def text(language, n_lines, seed=0, topic=0):
    """Zipf's law. A fifth of the tokens are numbers and names that all languages share. Rare words follow the topic."""
    random = np.random.default_rng(seed)
    weights = 1 / np.arange(1, 20_001)

    def token(rank, draw):
        if draw < 0.2:
            return str(rank % 10) if draw < 0.12 else f"name{spelt(rank)}"
        return language + spelt(rank + topic * (rank > 50) * 20_000)

    ranks, draws = random.choice(20_000, (n_lines, 12), p=weights / weights.sum()), random.random((n_lines, 12))
    return Corpus.from_texts(" ".join(map(token, *line)) for line in zip(ranks, draws, strict=True))


@pytest.mark.parametrize("max_words", [30, 1000, None])
@pytest.mark.parametrize("n_lines", [100, 3000])
def test_another_language_is_refused_however_the_vocabulary_was_cut(n_lines, max_words):
    model = fitted(text("en", n_lines).frequent(max_words, 2 if max_words else 1))
    for size in (2, 5, 300):
        model.check_familiar([text("en", size, seed=1), None])
        model.check_familiar([text("en", size, seed=1, topic=1), None])
    with pytest.raises(CorrNetLabError, match=r"views\[0\] seems to be in another language"):
        model.check_familiar([text("de", 30, seed=1), None])


def test_keywords_pass_and_text_with_no_known_word_does_not():
    model = fitted(text("en", 3000))
    model.check_familiar([Corpus.from_texts(f"en{spelt(rank)}" for rank in range(100, 400)), None])
    with pytest.raises(CorrNetLabError, match=r"no word of views\[0\]"):
        model.check_familiar([Corpus.from_texts(["nichts"]), None])
