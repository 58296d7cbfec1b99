import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from workbench.base.errors import WorkbenchError
from workbench.data import dataset_from_arrays, split_dataset
from workbench.data.dataset import Scene, SceneSet, Truth


def labelled(labels, **more):
    return dataset_from_arrays({"v": np.arange(len(labels))}, labels, **more)


def scenes(shown):
    photos = tuple(
        Scene(str(n), str(n), read=None, truth=lambda row=row: Truth(np.array([[-1, *row]]), ()))
        for n, row in enumerate(shown)
    )
    return SceneSet(name="set", format="test", classes=("a", "b", "c"), photos=photos)


def test_a_seeded_split_is_stratified_and_says_so():
    dataset = labelled([0] * 100 + [1] * 10 + [2] * 2 + [3])
    split = split_dataset(dataset, seed=3)
    assert np.bincount(dataset.labels[split.test], minlength=4).tolist() == [30, 3, 1, 0]
    assert split.note == (
        "No split is given, so seed 3 draws a stratified one: 79 training and 34 test items."
    )
    assert np.array_equal(split.test, split_dataset(dataset, seed=3).test)
    assert not np.array_equal(split.test, split_dataset(dataset, seed=4).test)


def test_training_sizes_nest_and_small_classes_keep_a_test_item():
    dataset = labelled(["big"] * 30 + ["small"] * 6)
    few, many = (split_dataset(dataset, n_train=n) for n in (3, 10))
    assert set(few.train) < set(many.train)
    assert np.bincount(dataset.labels[many.train]).tolist() == [10, 5]
    assert np.bincount(dataset.labels[many.test]).tolist() == [20, 1]
    assert "fewer for small" in many.note
    assert "fewer" not in few.note


def test_a_given_split_is_kept():
    dataset = labelled([0, 1] * 5, split=["train"] * 6 + ["val"] * 2 + ["test"] * 2)
    split = split_dataset(dataset)
    assert (split.train.tolist(), split.test.tolist()) == (list(range(8)), [8, 9])
    validation = split_dataset(dataset, evaluate_on="validation")
    assert (validation.train.tolist(), validation.test.tolist()) == (list(range(6)), [6, 7])
    small = split_dataset(dataset, n_train=1)
    assert (sorted(dataset.labels[small.train]), small.test.tolist()) == ([0, 1], [8, 9])


@pytest.mark.parametrize("seed", range(5))
def test_scenes_put_their_rarest_class_on_both_sides(seed):
    dataset = scenes([(0, 2)] * 2 + [(0, 1)] * 8 + [(0,)] * 20)
    split = split_dataset(dataset, seed=seed)
    assert np.histogram(split.test, [0, 2, 10, 30])[0].tolist() == [1, 2, 6]
    sized = split_dataset(dataset, seed=seed, n_train=2)
    assert set(sized.train) <= set(split.train)
    assert np.array_equal(sized.test, split.test)
    assert np.count_nonzero((sized.train >= 2) & (sized.train < 10)) == 2


def test_scenes_that_share_no_class_can_still_be_split():
    assert len(split_dataset(scenes([(0,), (1,), (2,)])).test) == 1


def test_one_group_cannot_be_split():
    with pytest.raises(WorkbenchError, match="too few independent items"):
        split_dataset(labelled([0, 0, 1, 1], groups=[5] * 4))


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), max_size=50),
    st.integers(0, 99),
    st.none() | st.integers(2, 9),
)
@example(items=[(0, 0), (0, 2), (0, 3), (1, 0), (1, 0)], seed=0, n_train=None)
def test_no_group_is_divided_and_validation_never_sees_the_test_set(items, seed, n_train):
    labels, groups = zip(*items, *[(9, 100 + n) for n in range(6)], strict=True)
    dataset = labelled(labels, groups=groups)
    split = split_dataset(dataset, seed=seed, n_train=n_train)
    validation = split_dataset(dataset, seed=seed, n_train=n_train, evaluate_on="validation")
    for one in (split, validation):
        assert not set(dataset.groups[one.train]) & set(dataset.groups[one.test])
        assert set(dataset.labels[one.train]) == set(dataset.labels)
    assert sorted([*validation.train, *validation.test]) == split.train.tolist()
