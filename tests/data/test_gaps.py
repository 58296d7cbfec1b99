"""Tables as they are: missing cells, categories, items that lack a view, and measured targets."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from tests.data.exports import IDS, KERNEL, LABELS, ROWS, SHUFFLED, VALUES, features, frame
from tests.data.files import save
from workbench import ReadOptions, WorkbenchError, load_dataset
from workbench.data import dataset_from_arrays, inspect_dataset

SEX = np.array(["m", "f", "f", "m"] * 6)


def labels_of(dataset):
    return [dataset.classes[label] for label in dataset.labels]


def without(rows):
    return np.where(np.isin(np.arange(ROWS), rows)[:, None], np.nan, VALUES)


@pytest.mark.parametrize("written", ["", "NA", "nan", "?", "null", "#N/A", "None", "."])
@pytest.mark.parametrize("header", [True, False])
def test_a_missing_cell_is_nan_even_in_the_first_row(tmp_path, written, header):
    values = VALUES.copy()
    values[[0, 5, 9], [1, 1, 0]] = np.nan
    table = pd.DataFrame(values, columns=list("abcde")).assign(label=LABELS)
    table.to_csv(tmp_path / "v.csv", index=False, header=header, na_rep=written)
    dataset = load_dataset(tmp_path, ReadOptions(label_column="last"))
    assert_array_equal(dataset.views["v"].values, values)
    assert dataset.warnings == (
        "The view v has 3 missing cells. Training fills each with the training mean of its column.",
    )


@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx", "frame"])
def test_words_are_categories_unless_they_are_notes_or_dates(tmp_path, kind):
    table = frame(
        age=VALUES[:, 0],
        sex=[None, *SEX[1:]],
        seen=pd.to_datetime(["2024-01-31", "2024-02-01"] * 12),
        note=[f"tube {n % 20}" for n in range(ROWS)],
        spare=np.nan,
        mass=VALUES[:, 1],
    )
    if kind == "frame":
        dataset = dataset_from_arrays({"v": table}, LABELS)
    else:
        write = getattr(table.assign(label=LABELS), f"to_{kind.replace('xlsx', 'excel')}")
        write(tmp_path / f"v.{kind}")
        dataset = load_dataset(tmp_path)
    view, said = dataset.views["v"], " ".join(dataset.warnings).replace("'", "")
    assert (view.columns, view.categories) == (("age", "sex", "mass"), {1: ("f", "m")})
    assert_array_equal(view.values, np.c_[VALUES[:, 0], [np.nan, *(SEX[1:] == "m")], VALUES[:, 1]])
    assert view.is_guessed
    for words in (
        "seen (dates",
        "note (too many",
        "only missing cells",
        "(one-hot): sex",
        "its own",
    ):
        assert words in said


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["5kg", "NA", "6kg"], "numbers with units"),
        (["31.01.2024", "", "01.02.2024"], "dates or times"),
        (["it was seen twice by the nurse on duty, who was not sure", "", ""], "free text"),
    ],
)
def test_words_that_repeat_but_are_no_categories(tmp_path, cells, cause):
    features().assign(other=cells * 8, label=LABELS).to_csv(tmp_path / "v.csv")
    dataset = load_dataset(tmp_path)
    assert_array_equal(dataset.views["v"].values, VALUES)
    assert f"'other' ({cause})" in dataset.warnings[0]
    forced = load_dataset(tmp_path, ReadOptions(columns={"other": "category"}))
    assert list(forced.views["v"].categories) == [5]


def test_the_first_release_leaves_words_out_and_categories_change_the_fingerprint(tmp_path):
    def read(first=False, **more):
        features().assign(label=LABELS, **more).to_csv(tmp_path / "v.csv")
        return load_dataset(tmp_path, ReadOptions(as_first_release=first, columns={"first": "id"}))

    assert read(True, sex=SEX).fingerprint == read().fingerprint
    assert read(sex=SEX).fingerprint != read(sex=np.char.upper(SEX)).fingerprint


@pytest.mark.parametrize("header", [True, False])
def test_a_table_of_categories_alone(tmp_path, header):
    table = pd.DataFrame(
        {"sex": SEX, "cap": list("xyz") * 8, "gill": list("uv") * 12, "kind": LABELS}
    )
    table = pd.concat([table[:1], table])  # such rows often repeat
    table.to_csv(tmp_path / "v.csv", index=False, header=header)
    dataset = load_dataset(tmp_path, ReadOptions(label_column="last"))
    assert dataset.views["v"].categories == {0: ("f", "m"), 1: ("x", "y", "z"), 2: ("u", "v")}
    assert dataset.views["v"].values[:3].tolist() == [[1, 0, 0], [1, 0, 0], [0, 1, 1]]
    assert len(dataset) == ROWS + 1


def test_the_role_category_makes_numbers_categories(tmp_path):
    table, options = (
        features().assign(site=[7, 30, np.nan] * 8),
        ReadOptions(columns={"site": "category"}),
    )
    table.assign(label=LABELS).to_csv(tmp_path / "v.csv")
    np.savez(tmp_path / "v.npz", v=table.to_numpy(), y=LABELS)
    for dataset in (
        load_dataset(tmp_path / "v.csv", options),
        load_dataset(tmp_path / "v.npz", ReadOptions(columns={"v:6": "category"})),
        dataset_from_arrays({"v": table}, LABELS, options=options),
    ):
        assert dataset.views["v"].categories == {5: ("30", "7")}
        assert_array_equal(dataset.views["v"].values, np.c_[VALUES, [1, 0, np.nan] * 8])


@pytest.mark.parametrize(
    "leak",
    [
        np.char.upper(LABELS),
        np.char.add(SEX, LABELS),
        np.where(np.arange(ROWS) % 4, LABELS, ""),
        np.where(np.arange(ROWS) % 4, np.arange(ROWS) // 8, np.nan),
    ],
)
def test_a_copy_of_the_label_is_noticed_in_words_and_with_gaps(tmp_path, leak):
    features().assign(sex=SEX, kind=leak, label=LABELS).to_csv(tmp_path / "v.csv")
    assert "gives the label away: kind." in load_dataset(tmp_path).warnings[0]


def test_items_that_lack_a_view_are_kept_unless_they_lack_all(tmp_path, run_command):
    frame(label=LABELS).to_csv(tmp_path / "labels.csv")
    features().drop(["s1", "s24"]).to_csv(tmp_path / "a.csv")
    features(["stranger", *IDS[1:]]).iloc[SHUFFLED].drop(["s3", "s4"]).to_csv(tmp_path / "b.csv")
    dataset = load_dataset(tmp_path)
    assert (list(dataset.item_names), labels_of(dataset)) == (IDS[1:], LABELS[1:].tolist())
    assert_array_equal(dataset.views["a"].values, without([23])[1:])
    assert_array_equal(dataset.views["b"].values, without([2, 3])[1:])
    said = " ".join(dataset.warnings)
    for words in (
        "without a label, left out: stranger",
        "in no view are left out: s1",
        "b is missing for 2",
    ):
        assert words in said
    assert "b: 5 features, missing for 2 items" in run_command("inspect", tmp_path)[1]
    complete = load_dataset(tmp_path, ReadOptions(skip_incomplete=True))
    assert list(complete.item_names) == [IDS[1], *IDS[4:23]]


def test_an_item_may_have_its_label_in_any_table(tmp_path):
    table = features().assign(label=LABELS)
    table[:20].to_csv(tmp_path / "a.csv")
    features().iloc[SHUFFLED].to_csv(tmp_path / "b.csv")
    table[3:].to_csv(tmp_path / "c.csv")
    dataset = load_dataset(tmp_path)
    assert (list(dataset.item_names), labels_of(dataset)) == (IDS, LABELS.tolist())
    for name, rows in {"a": range(20, ROWS), "b": [], "c": range(3)}.items():
        assert_array_equal(dataset.views[name].values, without(rows))


def test_a_row_of_empty_cells_keeps_its_place_among_rows_without_names(tmp_path):
    features().assign(label=LABELS).to_csv(tmp_path / "a.csv", index=False)
    pd.DataFrame(without([0, 7, 23]), columns=list("abcde")).to_csv(tmp_path / "v.csv", index=False)
    assert_array_equal(load_dataset(tmp_path).views["v"].values, without([0, 7, 23]))


def test_words_about_other_things_are_no_view_and_hide_no_text_file(tmp_path):
    frame(label=LABELS, sex=SEX).to_csv(tmp_path / "clinic.csv")
    save(
        tmp_path / "about.csv", "gene,strand\n" + "".join(f"g{n},{'pq'[n % 2]}\n" for n in range(9))
    )
    features().to_csv(tmp_path / "genes.txt", sep="\t")
    assert inspect_dataset(tmp_path).views == {
        "clinic": "1 feature, 1 categorical",
        "genes": "5 features",
    }


def test_data_frames_are_aligned_on_the_labels_index():
    labels, extra = pd.Series(LABELS, IDS), features([*IDS[:-1], "stranger"])
    views = {"a": features().iloc[SHUFFLED].drop(["s2", "s9"]), "b": extra, "c": VALUES}
    dataset = dataset_from_arrays(views, labels)
    for name, rows in {"a": [1, 8], "b": [23], "c": []}.items():
        assert_array_equal(dataset.views[name].values, without(rows))
    assert (list(dataset.item_names), "left out: stranger" in dataset.warnings[0]) == (IDS, True)
    dropped = dataset_from_arrays({"v": pd.DataFrame(VALUES).drop([4])}, pd.Series(LABELS))
    assert_array_equal(dropped.views["v"].values, without([4]))


@pytest.mark.parametrize(
    ("view", "index", "message"),
    [
        (pd.DataFrame(VALUES[4:]), None, "20 rows for 24 labels"),
        (pd.DataFrame(VALUES).iloc[SHUFFLED], None, "different orders"),
        (features(IDS[:3] + [f"t{n}" for n in range(21)])[:20], IDS, "20 rows for 24 labels"),
        (pd.DataFrame(KERNEL, IDS, IDS).iloc[1:, 1:], IDS, "can't lack items: s1"),
    ],
)
def test_indexes_that_leave_a_doubt_are_not_aligned(view, index, message):
    with pytest.raises(WorkbenchError, match=message):
        dataset_from_arrays({"v": view}, pd.Series(LABELS, index))


RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    "target",
    [
        RANDOM.normal(22, 9, 500).round(1),
        RANDOM.exponential(700, 300).astype(int),
        RANDOM.integers(25, 85, 80),
        RANDOM.random(15),
    ],
)
def test_measurements_are_refused_as_labels(tmp_path, target):
    table = pd.DataFrame({"u": RANDOM.random(len(target)), "target": target})
    table.to_csv(tmp_path / "v.csv", index=False)
    kinds = len(set(target))
    with pytest.raises(WorkbenchError, match=f"regression and survival.*ranges.* to {kinds}"):
        load_dataset(tmp_path)
    assert len(load_dataset(tmp_path, ReadOptions(max_classes=kinds)).classes) == kinds


@pytest.mark.parametrize(("start", "each", "is_warned"), [(1, 16, 0), (0, 2, 0), (1001, 16, 1)])
def test_many_classes_are_no_measurements(start, each, is_warned):
    labels = np.repeat(np.arange(100) + start, each)
    dataset = dataset_from_arrays(RANDOM.random((len(labels), 2)), labels)
    assert (len(dataset.classes), len(dataset.warnings)) == (100, is_warned)
