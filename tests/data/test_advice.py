"""Each flag that a refusal offers leads to a data set, and a YAML file keeps the result."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat
from scipy.ndimage import gaussian_filter

from tests.data.exports import (
    COLOURS,
    IDS,
    KERNEL,
    LABELS,
    ROWS,
    VALUES,
    advised,
    assert_reads_rightly,
    features,
    frame,
    mask,
    names_of,
    options_of,
    write_pairs,
)
from tests.data.files import picture, save
from workbench import ReadOptions, Study, WorkbenchError, load_dataset, load_run, save_run
from workbench.data import check_dataset, description_text, inspect_dataset
from workbench.data.names import one_line
from workbench.data.typed_options import flags, given_read_options, typed_read_options

USUAL = "images/{n}.png", "masks/{n}.png"


def scenes(files, photos=USUAL[0], masks=USUAL[1], paint=mask):
    def write(folder):
        write_pairs(folder, photos, masks, paint)
        for name, content in files.items():
            save(folder / name, content)

    return write


def white(n):
    return (mask(n) > 0) * np.uint8(255)


def tables(**frames):
    return lambda folder: [each.to_csv(folder / f"{name}.csv") for name, each in frames.items()]


LABELLED = frame(label=LABELS)
TWICE = [name for name in IDS[:12] for _ in "ab"]
REFUSED = {
    "JPEG masks": scenes({}, masks="masks/{n}.jpg", paint=white),
    "soft edges": scenes({}, paint=lambda n: gaussian_filter(white(n), 0.7)),
    "drawn on white": scenes({"classes.txt": "background\ncrack"}, paint=lambda n: 255 - white(n)),
    "black and white": scenes({"classes.txt": "crack\nbackground"}, paint=white),
    "names from 1": scenes({"classes.txt": "cat\ndog\nhen"}),
    "a colour unlisted": scenes(
        {"labelmap.txt": "cat:250,50,83::"}, paint=lambda n: COLOURS[mask(n)]
    ),
    "lists that disagree": scenes(
        {"train/_classes.csv": "0,no\n1,a\n2,b\n3,c", "test/_classes.csv": "0,no\n1,b\n2,a\n3,c"},
        "{side}/{n}.jpg",
        "{side}/{n}_mask.png",
    ),
    "a mask missing": scenes({"images/more.png": picture()}),
    "few masks": scenes(
        {f"a/{'m' * (n + 1)}.png": picture(n) for n in range(40)}
        | {f"b/{'x' * (n + 1)}.png": mask(n % 9) for n in range(60)},
        "a/{n}.png",
        "b/{n}.png",
    ),
    "two kinds of mask": scenes(
        {f"tumour/{n}.png": mask(n) for n in range(6)}, "scans/{n}.png", "liver/{n}.png"
    ),
    "two kinds of photograph": scenes(
        {f"{n}_nir.png": picture(n) for n in range(6)}, "{n}_red.png", "{n}_mask.png"
    ),
    "dark pictures": scenes({}, "day/{word}.png", "night/{n}.png"),
    "a stranger in a list": scenes({"train.txt": "0\n1\n2\nghost", "test.txt": "3\n4\n5"}),
    "only background": scenes({}, paint=lambda n: mask(n) * 0),
    "YOLO's names too few": scenes(
        {"data.yaml": "names: [cat]"},
        masks="labels/{n}.txt",
        paint=lambda n: f"{n % 3} .5 .5 .2 .2",
    ),
    "two flags": scenes(
        {}, "{n}.png", "{n}.json", lambda n: {"shapes": [], "flags": {"a": n < 4, "b": n > 2}}
    ),
    "no label column": tables(v=features().assign(kind=LABELS, site=[1, 2] * 12)),
    "no label column in either": tables(v=features(), clinic=frame(kind=LABELS)),
    "two label columns": tables(v=features().assign(label=LABELS, target=LABELS[::-1])),
    "NA": tables(v=features().assign(label=["NA", *LABELS[1:]])),
    "few rows shared": tables(v=features(IDS[:5] + [f"t{n}" for n in range(19)]), labels=LABELLED),
    "a kernel's row missing": tables(
        k=pd.DataFrame(KERNEL, IDS, IDS).iloc[1:, 1:], v=features(), labels=LABELLED
    ),
    "a group missing": tables(v=features().assign(label=LABELS), g=frame(group=TWICE)[1:]),
    "other identifiers": tables(v=features([f"t{n}" for n in range(ROWS)]), labels=LABELLED),
    "names twice": tables(v=features(TWICE, "id").assign(label=LABELS)),
    "a slip": tables(v=features().assign(label=LABELS, stage=["3a", *[3] * 23])),
    "1.250": lambda folder: save(folder / "v.csv", "mass;label\n1.250;a\n900;b"),
    "no label array": lambda folder: savemat(
        folder / "v.mat", {"X": VALUES, "c": np.arange(ROWS) % 3}
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_every_way_out_of_a_refusal_opens(tmp_path, case):
    REFUSED[case](tmp_path)
    with pytest.raises(WorkbenchError) as refusal:
        load_dataset(tmp_path)
    ways, remedies = advised(str(refusal.value)), inspect_dataset(tmp_path).remedies
    assert ways, refusal.value
    assert ways == list(map(flags, remedies.values()))
    for typed, options in zip(ways, remedies.values(), strict=True):
        dataset = load_dataset(tmp_path, options_of(typed))
        check_dataset(dataset)
        assert dataset.fingerprint == load_dataset(tmp_path, ReadOptions(**options)).fingerprint


@pytest.mark.parametrize(
    ("masks", "paint"),
    [
        ("SegmentationClass/{n}.png", mask),
        ("labels/{n}.txt", lambda n: f"{n % 3} .5 .5 .2 .2"),
        (
            "Annotations/{n}.xml",
            lambda n: (
                "<annotation><object><name>a</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>5</xmax><ymax>5</ymax></bndbox></object></annotation>"
            ),
        ),
    ],
)
def test_an_export_without_photographs_opens_with_the_flag_that_it_names(tmp_path, masks, paint):
    write_pairs(tmp_path, "photos/{n}.jpg", f"export/{masks}", paint)
    with pytest.raises(WorkbenchError, match="their folder with --images"):
        load_dataset(tmp_path / "export")
    assert len(load_dataset(tmp_path / "export", ReadOptions(images=tmp_path / "photos"))) == 6


def test_a_table_among_photographs_opens_with_the_flag_that_is_named(tmp_path):
    features().assign(label=LABELS).to_csv(save(tmp_path / "plot.png", picture()).parent / "v.csv")
    with pytest.raises(WorkbenchError, match=r"Found 1 .*--layout tables"):
        load_dataset(tmp_path)
    assert_reads_rightly(load_dataset(tmp_path, options_of("--layout tables")))


def test_a_first_row_that_is_misread_is_settled_by_the_flag_that_is_named(tmp_path):
    np.savetxt(tmp_path / "v.csv", np.r_[[[0.3, 0.1, 0.9, 0.2, 0.4]], VALUES], delimiter=",")
    save(tmp_path / "labels.csv", LABELLED.to_csv(index=False))
    with pytest.raises(WorkbenchError, match="--header"):
        load_dataset(tmp_path)
    assert_reads_rightly(load_dataset(tmp_path, options_of("--header")))


NAME = st.text(min_size=1, max_size=6).map(one_line).filter(bool)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.dictionaries(NAME, NAME, min_size=1, max_size=3))
def test_any_name_survives_an_address_a_shell_and_a_yaml_file(tmp_path_factory, names):
    from workbench.data.loading import located

    options, folder = ReadOptions(rename=names), tmp_path_factory.getbasetemp()
    assert given_read_options(typed_read_options(options)) == options
    assert options_of(flags({"rename": names})) == options
    assert (
        located(save(folder / "a.yaml", description_text(".", options)), ReadOptions())[1]
        == options
    )


def test_a_yaml_file_opens_from_the_command_line_and_python_and_moves_with_its_data(
    tmp_path, monkeypatch, run_command
):
    monkeypatch.chdir(write_pairs(tmp_path / "work", "set/a/{n}.png", "set/b/{n}.png"))
    words = "inspect", "set", "--rename", "0=background,1=cat,2=no,3==1+1", "--save", "set.yaml"
    assert run_command(*words)[0] == 2  # a name with = is written as JSON
    words = (*words[:3], '{"0": "background", "1": "cat", "2": "no", "3": "=1+1"}', *words[4:])
    status, first, _ = run_command(*words)
    assert (status, run_command("inspect", "set.yaml")[1] + "Written to set.yaml\n") == (0, first)
    before = (tmp_path / "work" / "set.yaml").read_text()
    assert "is there already" in run_command("inspect", "set", "--save", "set.yaml")[2]
    moved = shutil.copytree(tmp_path / "work", tmp_path / "moved") / "set.yaml"
    assert moved.read_text() == before
    dataset = load_dataset(moved, ReadOptions(rename={"1": "lynx"}))
    assert (names_of(dataset)[:3], dataset.path) == (["lynx", "no", "=1+1"], moved.with_suffix(""))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("path: .\nlabel_colum: a", "Did you mean label_column"),
        ("format: 2\npath: .", "Update the workbench"),
        ("path: .\nconfine_to: []", "has no 'confine_to'"),
        ("path: .\nrename: [a, b]", "pairs of names"),
        ("path: [a", "line 1"),
        ("path: ..", "leads outside"),
    ],
)
def test_a_faulty_yaml_file(tmp_path, text, cause):
    with pytest.raises(WorkbenchError, match=cause):
        load_dataset(save(tmp_path / "a.yaml", text), ReadOptions(confine_to=[tmp_path]))


def test_a_run_reopens_with_its_corrections_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "set" / "v.csv", features().assign(kind=np.arange(ROWS) % 2).to_csv())
    save(tmp_path / "names.txt", "even\nodd")
    options = ReadOptions(label_column="last", classes="names.txt", columns={"a": "unused"})
    result = Study("set", options).run()
    save_run(result, tmp_path / "run")
    monkeypatch.chdir(tmp_path / "run")
    reopened = load_run(tmp_path / "run").reopen()
    assert (reopened.classes, reopened.metrics) == (("even", "odd"), result.metrics)


def test_a_run_of_the_first_release_finds_its_data_as_it_was_read_then(tmp_path):
    table = features().assign(serial=range(ROWS), label=["NA", "NA", *LABELS[2:]])
    save(tmp_path / "set" / "v.csv", table.to_csv())
    result = Study(tmp_path / "set", ReadOptions(as_first_release=True)).run()
    assert ("NA" in result.classes, result.dataset.views["v"].columns[-1]) == (True, "serial")
    run = load_run(save_run(result, tmp_path / "run"))
    first_options = dict(list(run.data.read_options.items())[:10])
    old = replace(run, data=replace(run.data, read_options=first_options))
    assert old.reopen().metrics == result.metrics


def test_a_threshold_gives_a_jpeg_mask_its_true_shape_and_flags_add_up(tmp_path):
    write_pairs(tmp_path, "images/{n}.jpg", "masks/{n}.jpg", white)
    typed = "--threshold 128 --rename 255=polyp --rename 0=wall"
    dataset = load_dataset(tmp_path, options_of(typed))
    labels = np.array(dataset.classes)[dataset.photos[3].truth().labels]
    np.testing.assert_array_equal(labels, np.where(mask(3), "polyp", "wall"))
