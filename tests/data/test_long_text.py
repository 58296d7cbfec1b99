"""A long table is read by Arrow, to the same result and the same messages as a short one."""

import numpy as np
import pandas as pd
import pytest

from tests.data.files import save
from workbench import ReadOptions, WorkbenchError, load_dataset
from workbench.data.reading import Reading
from workbench.data.tables import long_text

COUNT = 400
RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "a": RANDOM.normal(size=COUNT),
        "sample_id": [f"{n:04}" for n in range(COUNT)],
        "b": np.where(
            RANDOM.random(COUNT) < 0.1, np.nan, RANDOM.integers(1000, 9999, COUNT) / 1000
        ),
        "n": RANDOM.poisson(3, COUNT),
        "site": RANDOM.choice(["Orléans", "Le Mans"], COUNT),
        "label": RANDOM.choice(["1.0", "2.0"], COUNT),
        "z": RANDOM.random(COUNT),
    }
)
PLAIN = TABLE.to_csv(index=False)


def with_line(line):
    lines = PLAIN.splitlines()
    return "\n".join([*lines[:350], line, *lines[350:]])


REGULAR = {
    "plain": PLAIN,
    "a spreadsheet's": "\ufeffResults\r\n\r\n"
    + TABLE.to_csv(sep=";", decimal=",", lineterminator="\r\n"),
    "R's": TABLE.to_csv(sep="\t", na_rep="NA", quoting=2),
    "no header": TABLE.drop(columns="label")
    .assign(label=TABLE.label)
    .to_csv(index=False, header=False),
    "empty rows": with_line(",,,,,,\n"),
    "a late slip": with_line("1,x,2,3o,Le Mans,1.0,4"),
    "a late thousand": with_line('1,x,"2,000.5",3,Le Mans,1.0,4'),
    "infinity": with_line("1,x,inf,3,Le Mans,1.0,4"),
    "no label": with_line("1,x,2,3,Le Mans,NA,4"),
    "a late point": TABLE.to_csv(index=False, sep=";", decimal=",") + "1;x;2.5;3;Le Mans;1.0;4",
}
IRREGULAR = {
    "cut short": PLAIN[:-30],
    "a cell more": with_line("1,x,2,3,Le Mans,1.0,4,5"),
    "an open quote": with_line('1,x,2,3,Le Mans,1.0,"4'),
    "two lines": with_line('1,x,2,3,"Le\nMans",1.0,4'),
    "a spaced quote": with_line('1,x,2,3, "Le Mans",1.0,4'),
    "the header again": with_line(PLAIN.splitlines()[0]),
}


def outcome(path, options):
    try:
        dataset = load_dataset(path, options)
    except WorkbenchError as error:
        return str(error)
    return dataset.fingerprint, dataset.warnings


@pytest.mark.parametrize("case", REGULAR | IRREGULAR)
def test_both_readers_agree(tmp_path, monkeypatch, case):
    path = save(tmp_path / "v.csv", (REGULAR | IRREGULAR)[case].encode())
    options = ReadOptions(label_column="last" if case == "no header" else None)
    expected = outcome(path, options)
    monkeypatch.setattr(long_text, "FEWEST_BYTES", 0)
    monkeypatch.setattr(long_text, "_PIECE_BYTES", 9_000)
    assert outcome(path, options) == expected
    sheet = long_text.read_long_sheet(Reading("", options), path, ["label"])
    assert (sheet is not None) == (case in REGULAR)
    assert sheet is None or any(isinstance(cells, np.ndarray) for cells in sheet.columns)


def test_a_long_side_and_a_short_one_share_their_decimal_comma(tmp_path, monkeypatch):
    for side, rows in (("train", slice(390)), ("test", slice(390, None))):
        TABLE[rows].to_csv(tmp_path / f"v_{side}.csv", index=False, sep=";", decimal=",")
    monkeypatch.setattr(long_text, "FEWEST_BYTES", 5_000)
    np.testing.assert_array_equal(load_dataset(tmp_path).views["v"].values[:, 1], TABLE.b)
