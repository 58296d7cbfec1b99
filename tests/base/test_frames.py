"""Frames and arrays as numbers, with codes for their categories."""

import numpy as np
import pandas as pd
import pytest
from numpy import nan
from numpy.testing import assert_array_equal
from scipy import sparse

from workbench.base.frames import UNSEEN, coded

FRAME = pd.DataFrame(
    {
        "age": pd.array([30, None, 41, 52], "Int64"),
        "sex": [" m", "f", "?", "m"],
        "stage": pd.Categorical([2, None, 1, 2]),
        "smokes": [True, False, None, True],
        "mass": ["0.30000000000000004", "NA", "1e2", ""],
        "region": pd.Categorical(["NA", "EU", "NA", None]),
    }
)
CATEGORIES = {1: ("f", "m"), 2: ("1", "2"), 5: ("EU", "NA")}
CODED = [
    [30, 1, 1, 1, 0.1 + 0.2, 1],
    [nan, 0, nan, 0, nan, 0],
    [41, nan, 0, nan, 100, 1],
    [52, 1, 1, 1, nan, nan],
]


def test_words_and_declared_categories_get_codes_and_gaps_are_nan():
    values, categories = coded(FRAME)
    assert_array_equal(values, CODED)
    assert categories == CATEGORIES


def test_new_rows_get_the_known_codes():
    assert_array_equal(coded(FRAME[3:], CATEGORIES)[0], CODED[3:])
    new = [[20, "x", 1.0, False, 5, "EU"], [21, "f", 3, True, None, "EU"]]
    assert_array_equal(
        coded(new, CATEGORIES)[0], [[20, UNSEEN, 0, 0, 5, 0], [21, 0, UNSEEN, 1, nan, 0]]
    )


def test_codes_that_are_given_back_stay_codes():
    values, categories = coded(FRAME[["age", "sex"]])
    assert_array_equal(coded(values, categories)[0], values)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_numbers_are_copied_at_their_precision(kind):
    given = np.ma.masked_equal(np.array([[1, -9], [3, 4]], kind), -9)
    for table, second in ((given, nan), (given.data, -9), (pd.DataFrame(given.data), -9)):
        values, categories = coded(table)
        assert_array_equal(values, np.array([[1, second], [3, 4]], kind), strict=True)
        assert (categories, np.shares_memory(values, given)) == ({}, False)


def test_sparse_matrices_and_frames_stay_sparse():
    counts = np.array([[0, 2], [3, 0]])
    for table in (sparse.coo_matrix(counts), pd.DataFrame(counts).astype(pd.SparseDtype(int, 0))):
        values, _ = coded(table)
        assert (type(values), values.dtype) == (sparse.csr_array, float)
        assert_array_equal(values.toarray(), counts)


@pytest.mark.parametrize(
    ("table", "known", "error", "message"),
    [
        (pd.DataFrame({"age": ["31", "4o", "52"]}), None, ValueError, "'age' has '4o'"),
        (pd.DataFrame({"age": ["old", "young"]}), {}, ValueError, "'age' has 'old'"),
        (pd.DataFrame({"day": pd.date_range("2024", periods=2)}), None, TypeError, "datetime"),
        (np.array([[{}, 1]]), None, TypeError, "must be a string or a real number"),
        (np.ones((2, 2), complex), None, TypeError, "complex"),
    ],
)
def test_what_is_neither_a_number_nor_a_category_is_refused(table, known, error, message):
    with pytest.raises(error, match=message):
        coded(table, known)
