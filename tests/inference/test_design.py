"""What is made of the rows' order, repeats, gaps and groups, and the folds that follow."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import paired
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from benchmarks.draws import draw
from corrnet_lab import CorrNetLabError, association_test, read_views
from corrnet_lab.inference.design import design_of
from corrnet_lab.inference.folds import folds_of
from corrnet_lab.inference.study import study_of

WALKS = draw("Random walks", 0).views
SHUFFLED = np.random.default_rng(0).permutation(100)


def design(views, **stated):
    return design_of(study_of(views, **stated))


def groups_found(views, **stated):
    found = design(views, **stated)
    return found.groups[np.argsort(found.rows)]


@pytest.mark.parametrize("kind", ["Gaussian", "Skewed", "Heavy-tailed", "Counts", "Strong factor"])
def test_independent_rows_are_left_as_they_are(kind):
    plain = ["taken as independent" in design(draw(kind, number).views).notes[0] for number in range(20)]
    assert sum(plain) >= 19


@pytest.mark.parametrize("levels", [3, 5, 12])
def test_rows_that_are_equal_by_chance_are_no_repeats(levels):
    random = np.random.default_rng(0)
    classes = random.integers(levels, size=300)
    views = [np.eye(levels)[classes], (classes[:, None] + random.integers(2, size=(300, 2))) % levels]
    assert groups_found(views).max() == 299
    assert association_test(views).p_value == 0.001


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_copies_and_near_copies_are_grouped(noise, container):
    random, items = np.random.default_rng(0), SHUFFLED // 4
    views = [container(random.normal(size=(25, 20))[items] + random.normal(0, noise, (100, 20))) for _ in "xy"]
    assert adjusted_rand_score(groups_found(views), items) == 1


def test_the_captions_of_one_picture_are_grouped_and_a_crossed_design_is_not():
    random = np.random.default_rng(0)
    pictures, drugs = random.normal(size=(20, 8))[SHUFFLED // 5], random.normal(size=(10, 8))
    assert adjusted_rand_score(groups_found([pictures, random.normal(size=(100, 3))]), SHUFFLED // 5) == 1
    assert groups_found([drugs[SHUFFLED // 10], drugs[SHUFFLED % 10] ** 2]).max() == 99


def test_a_copy_joins_two_stated_groups():
    x, y = paired(100)
    x[0], y[0] = x[99], y[99]
    groups = groups_found([x, y], groups=np.arange(100) // 2)
    assert (groups[1], groups.max()) == (groups[98], 48)


@pytest.mark.parametrize("kind", ["AR(0.5)", "AR(0.9)", "Moving averages", "Random walks", "Growth and seasons"])
def test_a_series_is_held_out_in_stretches(kind):
    found = design(draw(kind, 0).views)
    assert "rows are in order" in found.notes[0]
    assert [rows.tolist() for rows in folds_of(found.groups, series=found.stretches)] == np.arange(100).reshape(
        5, 20
    ).tolist()


@pytest.mark.parametrize("kind", ["Sorted by a column", "Sorted by a label"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_sorted_file_is_no_series(kind, step):
    views, stated = draw(kind, 0)
    found = design([view[::step] for view in views[::step]], **{name: own[::step] for name, own in stated.items()})
    assert not found.in_order
    assert found.groups.max() == 99


@pytest.mark.parametrize("n_rows", [80, 1500])
@pytest.mark.parametrize("how", ["blank keys", "added rows", "two keys", "whole numbers", "among many columns"])
def test_a_file_is_sorted_as_people_sort_it(how, n_rows):
    random = np.random.default_rng(0)
    size, sex = random.lognormal(0, 0.5, (n_rows, 1)), random.integers(2, size=(n_rows, 1))
    x, y = (
        np.log(size) * random.choice([-1.2, 1.2], width) + random.normal(size=(n_rows, width))
        for width in (700 if how == "among many columns" else 5, 5)
    )
    key = (30 * size).round() if how == "whole numbers" else size.copy()
    key[: 6 * (how == "blank keys")] = np.nan
    order = np.lexsort(
        [key[:, 0], sex[:, 0] * (how == "two keys"), np.arange(n_rows).clip(max=5 * (how == "added rows"))]
    )
    x = np.hstack([x[:, :2], sex, key, x[:, 2:]])
    assert "sorted by a column of view 1" in design([x[order], y[order]]).notes[0]


@pytest.mark.parametrize("classes", [np.arange(90) // 30, np.repeat([0, 1, 2], [15, 50, 25])])
def test_classes_in_runs_are_no_series_even_without_their_labels(classes):
    random = np.random.default_rng(0)
    views = [2 * random.normal(size=(3, 6))[classes] + random.normal(size=(90, 6)) for _ in "xy"]
    assert not design(views).in_order
    assert association_test(views).p_value == 0.001


@pytest.mark.parametrize("length", [2, 3, 4, 7, 12])
def test_rows_in_turns_are_seasons_unless_they_are_labelled_as_classes(length):
    random, phases = np.random.default_rng(0), np.arange(120) % length
    views = [random.normal(size=(length, 6))[phases] + random.normal(size=(120, 6)) for _ in "xy"]
    assert design(views).series
    assert association_test(views).p_value > 0.01
    assert association_test(views, labels=phases).p_value == 0.001


def test_a_cycle_is_found_in_a_stated_series_and_under_labels():
    views = draw("Random walks with weekends", 0).views
    assert design(views, time=np.arange(100)).cycle == design(views, labels=np.arange(100) // 50).cycle == 7


def test_rows_that_share_their_times_need_their_subjects():
    with pytest.raises(CorrNetLabError, match="subjects may recur"):
        design(paired(100), time=np.arange(100) // 10)
    assert design(paired(100), time=np.arange(100) // 10, groups=np.arange(100) % 10).series_within
    assert association_test(paired(100), np.arange(100), time=np.arange(100) // 10).p_value == 0.001
    assert groups_found(paired(100), time=np.arange(100).clip(min=3)).max() == 96


def test_copies_of_very_few_rows_or_of_a_whole_file_are_grouped():
    random = np.random.default_rng(0)
    assert groups_found([random.normal(size=(6, 4))[SHUFFLED % 6] for _ in "xy"]).max() == 5
    groups = groups_found([np.tile(random.integers(2, size=(50, 4)), (2, 1)) for _ in "xy"])
    assert np.array_equal(groups[:50], groups[50:])


@pytest.mark.parametrize("name", ["groups", "labels", "time"])
def test_a_series_whose_row_labels_contradict_the_frames_is_refused(name):
    frames, column = list(map(pd.DataFrame, paired(100))), pd.Series(np.arange(100))
    design(frames, **{name: column}, serial=np.False_)
    with pytest.raises(CorrNetLabError, match="row labels in different orders"):
        design(frames, **{name: column[::-1]})


def test_a_column_of_dates_or_labels_in_runs_does_not_hide_a_series():
    assert design([np.column_stack([np.arange(100), WALKS[0]]), WALKS[1]]).series
    assert design(WALKS, labels=np.arange(100) // 50).series


def test_a_series_of_more_rows_than_are_probed_is_found_by_a_short_memory_or_a_slow_drift():
    noise = np.random.default_rng(0).normal(size=(2, 9001, 2))
    assert design(list(noise[:, 1:] + noise[:, :-1])).series
    assert design(list(noise + np.linspace(0, 0.7, 9001)[:, None])).series


@pytest.mark.parametrize("time", [SHUFFLED, pd.date_range("2020-01-01", periods=100).astype(str)[SHUFFLED]])
def test_time_puts_shuffled_rows_in_order(time):
    found = association_test([view[SHUFFLED] for view in WALKS], time=time)
    assert found.p_value == association_test(WALKS).p_value > 0.01


def test_the_user_has_the_last_word():
    assert association_test(WALKS, serial=False).p_value == 0.001
    assert design(paired(), serial=True).stretches
    assert design(paired(), groups=np.arange(120) // 4, serial=True).series_within


@pytest.mark.parametrize("order_is_in", ["ids", "first file", "second file"])
def test_the_order_may_be_that_of_the_ids_or_of_either_file(tmp_path, order_is_in):
    ids = [f"day{number}" for number in (range(100) if order_is_in == "ids" else SHUFFLED)]
    for name, view in zip(("first", "second"), WALKS, strict=True):
        frame = pd.DataFrame(view, pd.Index(ids, name="id")).add_prefix(name)
        frame = frame if name in order_is_in else frame.sample(frac=1, random_state=len(name))
        frame.to_csv(tmp_path / f"{name}.csv")
    found = association_test(read_views([tmp_path / "first.csv", tmp_path / "second.csv"], id_column="id"))
    assert found.p_value == association_test(WALKS).p_value


def test_rows_with_one_pattern_of_gaps_are_a_stratum():
    (x, y), batches = paired(100), SHUFFLED % 3
    for batch in (1, 2):
        x[batches == batch, batch], y[batches == batch, batch] = np.nan, np.nan
    assert adjusted_rand_score(design([x, y]).strata, batches) == 1
    assert design([x, np.nan_to_num(y)]).strata is None


@given(st.integers(20, 200), st.integers(2, 6), st.booleans())
def test_every_fold_has_its_share_of_every_label(n_rows, n_classes, series):
    labels = np.random.default_rng(n_rows).integers(n_classes, size=n_rows).astype(str)
    folds = folds_of(np.arange(n_rows), labels, series)
    counts = np.array([[np.sum(labels[rows] == label) for label in set(labels)] for rows in folds])
    assert np.ptp(counts, axis=0).max() <= 1
    assert series or sorted(np.concatenate(folds)) == list(range(n_rows))


@given(st.integers(10, 1500), st.booleans(), st.booleans())
def test_no_fold_divides_a_group(n_groups, labelled, series):
    groups = np.random.default_rng(n_groups).integers(n_groups, size=4 * n_groups)
    folds = folds_of(groups, groups % 2 if labelled else None, series)
    assert sum(len(set(groups[rows])) for rows in folds) == len(set(groups[np.concatenate(folds)]))
    assert len(folds) > 2
