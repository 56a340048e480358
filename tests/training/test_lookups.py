"""Sums of word vectors and their gradients, against the product with a dense matrix of counts."""

import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from texts import parallel

from corrnet_lab import BiCVM, MultitaskLM
from corrnet_lab.training.lookups import bag_sums, look_up, row_sums

N_WORDS = 6
words = st.integers(0, N_WORDS - 1)


def assert_same_with_gradients(ours, theirs, size=3):
    random = torch.Generator().manual_seed(0)
    table = torch.randn(N_WORDS, size, dtype=torch.float64, generator=random, requires_grad=True)
    found, expected = ours(table), theirs(table)
    torch.testing.assert_close(found, expected)
    upstream = torch.randn(expected.shape, dtype=torch.float64, generator=random)
    torch.testing.assert_close(*(torch.autograd.grad(each, table, upstream) for each in (found, expected)))


@given(st.lists(st.lists(words, max_size=4), min_size=1, max_size=5), st.lists(words, max_size=3), st.integers(1, 3))
def test_bags_may_be_empty_or_repeat_a_word_and_padding_counts_for_nothing(bags, padding, size):
    entries = torch.tensor([word for bag in [*bags, padding] for word in bag], dtype=torch.int64)
    starts = torch.tensor([0, *map(len, bags)]).cumsum(0)
    counts = torch.tensor([[bag.count(word) for word in range(N_WORDS)] for bag in bags], dtype=torch.float64)
    assert_same_with_gradients(lambda table: bag_sums(table, entries, starts), lambda table: counts @ table, size)


def test_rows_of_any_shape_are_looked_up_and_summed_with_weights():
    random = torch.Generator().manual_seed(1)
    rows, weights = torch.randint(N_WORDS, (4, 2, 5), generator=random), torch.rand(4, 2, 5, generator=random)
    assert_same_with_gradients(lambda table: look_up(table, rows), lambda table: table[rows])
    assert_same_with_gradients(
        lambda table: row_sums(table, rows, weights), lambda table: (table[rows] * weights[..., None]).sum(2)
    )


@pytest.fixture
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
@pytest.mark.parametrize("kind", [BiCVM, MultitaskLM])
def test_a_compiled_fit_repeats_exactly_when_threads_update_the_same_words(kind, two_threads):
    model = kind(epochs=2, batch_size=1000, compile=True, device="cpu", random_state=0)
    first, second = (model.fit(parallel(4000)).tensors_ for _ in range(2))
    assert model.recipe_["compiled"]
    np.testing.assert_equal(first, second)
