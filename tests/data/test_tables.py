"""Tables as other tools export them: joined rightly, and with no identifier as a feature."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.data.exports import (
    IDS,
    KERNEL,
    LABELS,
    ROWS,
    SHUFFLED,
    VALUES,
    assert_reads_rightly,
    features,
    frame,
    options_of,
)
from tests.data.files import save
from workbench import ReadOptions, WorkbenchError, load_dataset
from workbench.data import inspect_dataset

NUMBERS = np.arange(ROWS) // 8
MRNS = np.random.default_rng(2).choice(10**6, ROWS, replace=False)


def write_labels(folder, ids=IDS, key="sample_id"):
    frame(ids, key, label=LABELS).to_csv(folder / "labels.csv")
    return folder


@pytest.mark.parametrize(
    ("ids", "keys"),
    [
        (IDS, ("sample_id", "sample_id")),
        (IDS, ("Probe", "échantillon")),
        (MRNS, ("mrn", "mrn")),
        (MRNS, ("mrn", "akte")),
        (range(1, ROWS + 1), ("PatientID", "patient")),
        ([f"{n}-AB-7" for n in range(ROWS)], ("tube", "tube")),
        ([f"{n}A" for n in range(ROWS)], ("tube", "tube")),
        ([f"1.{n:02}" for n in range(1, ROWS + 1)], ("plot", "plot")),
    ],
)
@pytest.mark.parametrize("with_row_numbers", [False, True])
def test_tables_are_joined_by_any_identifiers_that_they_share(
    tmp_path, ids, keys, with_row_numbers
):
    frame(ids, keys[0], label=LABELS).reset_index().to_csv(
        tmp_path / "a.csv", index=with_row_numbers
    )
    view = features(ids, keys[1]).iloc[SHUFFLED].reset_index().iloc[:, [1, 2, 0, 3, 4, 5]]
    view.to_csv(tmp_path / "b.csv", index=with_row_numbers)
    assert_reads_rightly(load_dataset(tmp_path))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.permutations(range(ROWS)), st.permutations(range(ROWS)), st.sampled_from(["csv", "parquet"])
)
def test_a_kernel_in_any_order_of_rows_and_of_columns(tmp_path_factory, rows, columns, kind):
    folder = write_labels(tmp_path_factory.mktemp("kernel"))
    kernel = pd.DataFrame(KERNEL, IDS, IDS).iloc[rows, columns]
    getattr(kernel, f"to_{kind}")(folder / f"kernel.{kind}")
    dataset = load_dataset(folder)
    assert_reads_rightly(dataset, KERNEL)
    assert dataset.views["kernel"].similarity == "precomputed"


@pytest.mark.parametrize("ids", [IDS, MRNS, range(1, ROWS + 1)])
@pytest.mark.parametrize("index", [False, True])
def test_a_kernel_is_joined_by_its_own_names(tmp_path, ids, index):
    kernel = pd.DataFrame(KERNEL, ids, ids).iloc[SHUFFLED, SHUFFLED]
    kernel.to_csv(write_labels(tmp_path, ids) / "kernel.csv", index=index)
    assert_reads_rightly(load_dataset(tmp_path), KERNEL)


def test_a_table_may_be_joined_through_another(tmp_path):
    write_labels(tmp_path)
    frame(tube=[f"t{n}" for n in MRNS]).iloc[::-1].to_csv(tmp_path / "tubes.csv")
    features([f"t{n}" for n in MRNS], "tube").iloc[SHUFFLED].to_csv(tmp_path / "a.csv")
    assert_reads_rightly(load_dataset(tmp_path))


def r_table(table, gap):
    rows = [
        [f'"{name}"', *map(str, row)] for name, row in zip(table.index, table.values, strict=True)
    ]
    return "\n".join(map(gap.join, [[f'"{name}"' for name in table], *rows]))


VIEWS = {
    "write.table": lambda path: save(path / "v.txt", r_table(features().iloc[SHUFFLED], " ")),
    "write.table with tabs": lambda path: save(
        path / "v.tsv", r_table(features().iloc[SHUFFLED], "\t")
    ),
    "write.table, with a last tab": lambda path: save(
        path / "v.tsv", r_table(features(), "\t").replace("\n", "\t\n") + "\t"
    ),
    "savetxt with a header": lambda path: np.savetxt(path / "v.txt", VALUES, header="a b c d e"),
    "files as names": lambda path: (
        features([f"{n}.wav" for n in IDS], "path").iloc[SHUFFLED].to_csv(path / "v.csv")
    ),
    "GEO": lambda path: save(
        path / "v.txt",
        '!Series_title\t"x"\n'
        + features().iloc[SHUFFLED].T.set_axis(range(7, 12)).to_csv(sep="\t", index_label="ID_REF"),
    ),
    "in parts": lambda path: [
        features()[n::2].to_parquet(path / f"part-0{n}.parquet") for n in (0, 1)
    ],
    "savetxt": lambda path: np.savetxt(path / "v.txt", VALUES),
    "no header, with names": lambda path: (
        features().iloc[SHUFFLED].to_csv(path / "v.csv", header=False)
    ),
    "LIBSVM's serial": lambda path: features(range(1, ROWS + 1)).to_csv(
        path / "v.csv", header=False
    ),
    "numbered from 1": lambda path: pd.DataFrame(VALUES, columns=range(1, 6)).to_csv(
        path / "v.csv", index=False
    ),
    "wavelengths": lambda path: pd.DataFrame(VALUES, columns=np.arange(5) * 2.5 + 400).to_csv(
        path / "v.csv", index=False
    ),
    "samples in columns": lambda path: (
        features().iloc[SHUFFLED].T.rename({"b": "IDS"}).to_csv(path / "v.csv")
    ),
    "genes with symbols": lambda path: (
        features()
        .iloc[SHUFFLED]
        .T.assign(symbol="x")
        .iloc[:, np.r_[-1, :ROWS]]
        .to_csv(path / "v.csv", index_label="gene")
    ),
    "unnamed samples in columns": lambda path: np.savetxt(path / "v.csv", VALUES.T, delimiter=","),
    "workbook": lambda path: (
        features().iloc[SHUFFLED].to_excel(path / "v.xlsx", startrow=2, startcol=1)
    ),
    "Parquet": lambda path: features().iloc[SHUFFLED].to_parquet(path / "v.parquet"),
}


@pytest.mark.parametrize("form", VIEWS)
def test_a_view_in_any_form_beside_its_labels(tmp_path, form):
    VIEWS[form](write_labels(tmp_path))
    save(tmp_path / "README.txt", "Made in 2024, by hand.\nSee the paper for more.\n")
    assert_reads_rightly(load_dataset(tmp_path))


def test_names_that_r_has_mangled_still_join(tmp_path):
    write_labels(tmp_path, [f"{n}-A" for n in range(ROWS)])
    features([f"X{n}.A" for n in range(ROWS)]).iloc[SHUFFLED].to_csv(tmp_path / "v.csv")
    assert_reads_rightly(load_dataset(tmp_path))


@pytest.mark.parametrize(
    ("write", "labels"),
    [
        (lambda path: np.savetxt(path / "labels.csv", NUMBERS), NUMBERS),
        (lambda path: np.savetxt(path / "y.txt", LABELS, "%s"), LABELS),
        (lambda path: np.savetxt(path / "labels.txt", np.c_[IDS, LABELS], "%s"), LABELS),
        (
            lambda path: np.savetxt(path / "y.txt", np.where(NUMBERS, "N", "Y"), "%s"),
            np.where(NUMBERS, "N", "Y"),
        ),
        (lambda path: pd.get_dummies(LABELS, dtype=int).to_csv(path / "labels.csv"), LABELS),
        (lambda path: np.savetxt(path / "labels.csv", [NUMBERS], "%d", ","), NUMBERS),
        (lambda path: pd.Series(NUMBERS).to_csv(path / "y.csv", index=False), NUMBERS),
        (lambda path: pd.Series(LABELS, name="x").to_csv(path / "labels.csv"), LABELS),
    ],
)
def test_labels_in_a_file_of_their_own(tmp_path, write, labels):
    np.savetxt(tmp_path / "view.csv", VALUES, delimiter=",")
    write(tmp_path)
    assert_reads_rightly(load_dataset(tmp_path), labels=labels)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("labels", [NUMBERS, LABELS])
@pytest.mark.parametrize("column", ["last", "column 6"])
def test_the_label_in_the_last_column(tmp_path, header, labels, column):
    table = pd.concat([pd.DataFrame(VALUES), pd.Series(labels)], axis=1)
    table.to_csv(tmp_path / "v.csv", index=False, header=header)
    assert_reads_rightly(load_dataset(tmp_path, ReadOptions(label_column=column)), labels=labels)


def test_a_last_column_is_the_label_only_in_the_tables_where_it_can_be(tmp_path):
    features().to_csv(tmp_path / "a.csv")
    frame(diagnosis=LABELS).to_csv(tmp_path / "b.csv")
    assert_reads_rightly(load_dataset(tmp_path, ReadOptions(label_column="last")))


def test_one_table_with_a_row_of_labels(tmp_path):
    features().assign(label=LABELS).iloc[:, [5, 0, 1, 2, 3, 4]].T.to_csv(tmp_path / "v.csv")
    assert_reads_rightly(load_dataset(tmp_path))


@pytest.mark.parametrize(
    ("view", "labels"),
    [
        ("1_{short}.csv", "labels_{short}.csv"),
        ("{side}/X_{side}.csv", "{side}/y_{side}.csv"),
        ("X_{side}.csv", "y_{side}.csv"),
        ("{side}X.csv", "{side}Y.csv"),
        ("{side}/genes.csv", "{side}/labels.csv"),
    ],
)
@pytest.mark.parametrize("named", [False, True])
def test_a_file_for_each_view_and_side(tmp_path, view, labels, named):
    for side, short, rows in (("train", "tr", slice(16)), ("test", "te", slice(16, None))):
        ids = [f"s{n}" for n in range(len(LABELS[rows]))]  # each side counts from the start
        tables = (
            features()[rows].set_axis(ids)[:: -1 if named else 1],
            frame(ids, label=LABELS[rows]),
        )
        for name, table in zip((view, labels), tables, strict=True):
            save(
                tmp_path / name.format(side=side, short=short),
                table.to_csv(header=named, index=named),
            )
    dataset = load_dataset(tmp_path)
    assert_reads_rightly(dataset)
    assert dataset.given_split.test.tolist() == list(range(16, ROWS))


def test_a_kernel_in_a_file_for_each_side_is_not_taken_for_features(tmp_path):
    for side, rows in (("train", slice(16)), ("test", slice(16, None))):
        np.savetxt(tmp_path / f"K_{side}.csv", KERNEL[rows, :16], delimiter=",")
        np.savetxt(tmp_path / f"y_{side}.csv", NUMBERS[rows])
    with pytest.raises(WorkbenchError, match="a kernel in parts"):
        load_dataset(tmp_path)


def test_a_workbook_with_a_sheet_for_each_view(tmp_path):
    with pd.ExcelWriter(tmp_path / "all.xlsx") as book:
        pd.Series(["Please cite us."]).to_excel(book, sheet_name="About", index=False, header=False)
        features().iloc[SHUFFLED].to_excel(book, sheet_name="genes")
        frame(label=LABELS, seen=pd.date_range("2024-01-01", periods=ROWS)).to_excel(
            book, sheet_name="clinic"
        )
    dataset = load_dataset(tmp_path / "all.xlsx")
    assert_reads_rightly(dataset)
    assert dataset.views["genes"].columns == tuple("abcde")


def test_the_workbook_that_the_csv_files_came_from_adds_no_view(tmp_path):
    features().to_csv(write_labels(tmp_path) / "genes.csv")
    features().to_excel(tmp_path / "original.xlsx")
    assert_reads_rightly(load_dataset(tmp_path))


@pytest.mark.parametrize("name", ["v.xlsx", "v.parquet", "v.mat"])
def test_a_damaged_file_is_named(tmp_path, name):
    with pytest.raises(WorkbenchError, match=f"{name}: not a readable"):
        load_dataset(save(tmp_path / name, "<html>Not found</html>" * 20))


@pytest.mark.parametrize("kind", ["excel", "parquet"])
def test_the_limit_on_items_holds_for_every_format(tmp_path, kind):
    path = tmp_path / f"v.{kind.replace('excel', 'xlsx')}"
    getattr(features().assign(label=LABELS), f"to_{kind}")(path)
    with pytest.raises(WorkbenchError, match="limit of 20 items"):
        load_dataset(path, ReadOptions(max_items=20))


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("X", np.arange(1, ROWS + 1)),
        ("Nummer", np.arange(ROWS) * 10 + 1000),
        ("left", np.cumsum(MRNS % 5 + 1)),
        ("order", SHUFFLED),
        ("again", np.arange(ROWS) % 12),
        ("SampleID", MRNS),
        ("case no", MRNS),
        ("Unnamed: 0", MRNS),
        ("customerid", MRNS),
        ("patient_id", np.arange(ROWS) // 2),
    ],
)
def test_row_numbers_and_serial_numbers_are_no_features(tmp_path, name, numbers):
    table = features().assign(label=LABELS)
    table.insert(2, name, numbers)
    table.to_csv(tmp_path / "v.csv", index=False)
    assert_reads_rightly(load_dataset(tmp_path))
    kept = load_dataset(tmp_path, ReadOptions(columns={name: "feature"}))
    np.testing.assert_array_equal(kept.views["v"].values[:, 2], numbers)


def test_measurements_that_resemble_identifiers_stay_features(tmp_path):
    ranks = pd.DataFrame(VALUES).rank().astype(int).add_prefix("rank ")
    table = ranks.assign(lipid=MRNS, body_index=VALUES[:, 0], atomic_number=SHUFFLED % 5, ID3=MRNS)
    table = table.assign(cell_number=MRNS, price=np.sort(MRNS))
    table.assign(label=LABELS).to_csv(tmp_path / "v.csv", index=False)
    assert load_dataset(tmp_path).views["v"].columns == tuple(table)


@pytest.mark.parametrize(
    "leak", [NUMBERS, NUMBERS * [-1] + VALUES[:, 0] / 9, np.array([5, 0, 2])[NUMBERS]]
)
def test_a_column_that_gives_the_label_away_gets_a_warning_that_works(tmp_path, leak):
    features().assign(stage=leak, constant=1, label=LABELS).to_csv(tmp_path / "v.csv")
    (warning,) = load_dataset(tmp_path).warnings
    assert "gives the label away: stage." in warning
    mended = load_dataset(tmp_path, options_of(warning.partition("To leave it out: ")[2]))
    assert (mended.views["v"].columns[-2:], mended.warnings) == (("e", "constant"), ())


@pytest.mark.parametrize(
    "missing", ["NA", "", "N/A", "#N/A", "NaN", "?", "NULL", "[Not Available]"]
)
def test_a_missing_label_is_no_class(tmp_path, missing):
    is_kept = np.arange(ROWS) != 3
    frame(label=np.where(is_kept, LABELS, missing)).to_csv(tmp_path / "labels.csv")
    pd.DataFrame(KERNEL, IDS, IDS).to_csv(tmp_path / "kernel.csv")
    with pytest.raises(WorkbenchError, match=r"'label' is .* on line 5"):
        load_dataset(tmp_path)
    dataset = load_dataset(tmp_path, ReadOptions(skip_incomplete=True))
    assert_reads_rightly(dataset, KERNEL[is_kept][:, is_kept], LABELS[is_kept])


def test_a_class_can_be_left_out_and_numbered_ones_named(tmp_path):
    features().assign(label=NUMBERS + 1, split=["train", "test"] * 12).to_csv(tmp_path / "v.csv")
    dataset = load_dataset(tmp_path, ReadOptions(classes="cat,dog,hen", rename={"1": "void"}))
    assert_reads_rightly(dataset, VALUES[8:], LABELS[8:])
    assert [dataset.item_names[item] for item in dataset.given_split.test] == IDS[9::2]


def test_inspect_gives_each_columns_role(tmp_path, run_command):
    features().assign(label=LABELS, note="fine", donor=NUMBERS).to_csv(tmp_path / "v.csv")
    report = inspect_dataset(tmp_path, ReadOptions(columns={"donor": "group", "b": "unused"}))
    roles = ["id", "feature", "unused", *["feature"] * 3, "label", "unused", "group"]
    assert [column.role for column in report.columns] == roles
    output = run_command("inspect", tmp_path, "--columns", "donor=group,b=unused")[1]
    for line in (
        "v: 4 features",
        "feature  a, c, d, e",
        "unused  b, note",
        "8  cat\n",
        "#0f87f0  cat",
    ):
        assert line in output


@pytest.mark.parametrize(
    ("name", "items", "classes", "views"),
    [
        ("3Sources.mat", 169, 6, 3),
        ("BBCSport.mat", 544, 5, 2),
        ("MSRC-v5.mat", 210, 7, 5),
        ("Prokaryotic.mat", 551, 4, 3),
        ("ProteinFold.mat", 694, 27, 12),
        ("mfeat", 2000, 10, 6),
        ("rosmap", 351, 2, 3),
    ],
)
def test_public_tables_open_as_they_are_shipped(real_data, name, items, classes, views):
    dataset = load_dataset(real_data("tables") / name)
    assert (len(dataset), len(dataset.classes), len(dataset.views)) == (items, classes, views)
    if name == "mfeat":
        assert [view.values.shape[1] for view in dataset.views.values()] == [
            216,
            76,
            64,
            6,
            240,
            47,
        ]
    if name == "rosmap":
        assert (len(dataset.given_split.test), dataset.views["1"].columns[0][:4]) == (106, "ENSG")


def test_two_columns_together_join_and_a_name_that_is_there_twice_does_not(tmp_path):
    wells = {"plate": NUMBERS + 1, "well": [f"A{n % 8}" for n in range(ROWS)]}
    pd.DataFrame(wells | {"label": LABELS}).to_csv(tmp_path / "labels.csv", index=False)
    features().assign(**wells).iloc[SHUFFLED].to_csv(tmp_path / "v.csv", index=False)
    assert_reads_rightly(load_dataset(tmp_path))
    twice = ["s2", *IDS[1:]]
    features(twice, "line").iloc[SHUFFLED].to_csv(write_labels(tmp_path, twice, "line") / "v.csv")
    with pytest.raises(WorkbenchError, match=r"share a name \(s2\), and are ordered otherwise"):
        load_dataset(tmp_path)


def test_a_parquet_index_that_counts_up_is_kept(tmp_path):
    labels = pd.DataFrame({"label": LABELS}, pd.RangeIndex(100, 100 + ROWS, name="mrn"))
    labels.to_parquet(tmp_path / "labels.parquet")
    features(labels.index, "mrn").iloc[SHUFFLED].to_parquet(tmp_path / "v.parquet")
    assert_reads_rightly(load_dataset(tmp_path))


def test_libsvms_own_form_of_a_kernel_with_its_rows_in_any_order(tmp_path):
    rows = [
        [NUMBERS[n], f"0:{n + 1}", *(f"{k}:{v}" for k, v in enumerate(KERNEL[n], 1))]
        for n in SHUFFLED
    ]
    path = save(tmp_path / "k.txt", "\n".join(" ".join(map(str, row)) for row in rows))
    assert_reads_rightly(load_dataset(path), KERNEL[SHUFFLED][:, SHUFFLED], NUMBERS[SHUFFLED])


@pytest.mark.parametrize(("name", "cells"), [("set", ["Train", "Test"]), ("is_train", [1, 0])])
def test_a_split_column_is_known_by_its_values_and_folds_are_no_feature(tmp_path, name, cells):
    table = features().assign(label=LABELS, kfold=SHUFFLED % 3, **{name: cells * 12})
    table.to_csv(tmp_path / "v.csv")
    dataset = load_dataset(tmp_path)
    assert_reads_rightly(dataset)
    assert dataset.given_split.test.tolist() == list(range(1, ROWS, 2))


def test_a_row_of_totals_is_no_feature_of_samples_in_columns(tmp_path):
    features().assign(Total=VALUES.sum(axis=1)).T.to_csv(write_labels(tmp_path) / "v.csv")
    with pytest.raises(WorkbenchError, match="line 7 is a 'Total' row"):
        load_dataset(tmp_path)


def test_a_table_with_nothing_to_turn_is_refused(tmp_path):
    save(write_labels(tmp_path) / "v.csv", "gene\nTP53\nEGFR")
    with pytest.raises(WorkbenchError, match="no columns of numbers"):
        load_dataset(tmp_path, ReadOptions(transpose=True))


def test_a_long_number_before_small_scores_is_an_identifier_though_it_repeats(tmp_path):
    scores = abs(VALUES * 3).round()
    ids = np.r_[MRNS[:-1], MRNS[0]] + 10**6
    np.savetxt(tmp_path / "v.csv", np.c_[ids, scores, NUMBERS], "%d", ",")
    assert_reads_rightly(load_dataset(tmp_path, ReadOptions(label_column="last")), scores, NUMBERS)
