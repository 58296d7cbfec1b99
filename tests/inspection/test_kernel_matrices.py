"""The kernel matrices and their alignments, against formulas that are written out here."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from workbench import Study, WorkbenchError
from workbench.inspection.embedding import embed
from workbench.inspection.kernel_matrices import (
    AVERAGE,
    IDEAL,
    LEARNED,
    _among_rows,
    ordered_kernels,
)
from workbench.learn.columns.kernel import fit_column_kernel
from workbench.learn.columns.kinds import KINDS
from workbench.plots.kernel_matrices import alignments_figure, kernel_matrices_figure
from workbench.study.learners import LEARNERS

SMALL = {"kernels": "pixels,ink", "n_train": 8}


def centred(K):
    H = np.eye(len(K)) - 1 / len(K)
    return H @ K @ H


def alignment(K, L):
    K, L = centred(K), centred(L)
    return np.trace(K @ L) / np.sqrt(np.trace(K @ K) * np.trace(L @ L))


def gaussian(result, name, items):
    vectors = result.samples.vectors_of(items, name, result.settings)
    kernel = result.kernels[name]
    return np.exp(-kernel.basis.kernel.sigma * cdist(vectors, vectors, "sqeuclidean"))


@pytest.mark.parametrize("split", ["test", "train"])
def test_an_svms_matrices_and_alignments_are_the_textbooks(split):
    result = Study("digits").run(kernels="pixels,fourier", n_train=8)
    found = ordered_kernels(result, split, label="8", most=50)
    assert np.bincount(found.labels).tolist() == [5] * 10
    assert (np.diff(found.labels) >= 0).all()
    assert ((found.items >= result.samples.items.n_train) == (split == "test")).all()
    raw = {name: gaussian(result, name, found.items) for name in result.kernels}
    expected = {name: K / result.kernels[name].variance for name, K in raw.items()}
    expected[AVERAGE] = sum(expected.values()) / 2
    expected[LEARNED] = np.tensordot(result.model.mixing[8], list(raw.values()), 1)
    expected[IDEAL] = np.eye(10)[found.labels] @ np.eye(10)[found.labels].T
    assert list(found.matrices) == list(expected)
    for name, K in expected.items():
        np.testing.assert_allclose(found.matrices[name], centred(K), atol=1e-4)
        assert found.alignments[name].tolist() == pytest.approx(
            [alignment(K, L) for L in expected.values()], abs=1e-4
        )


@pytest.mark.parametrize("model", list(LEARNERS))
def test_every_learner_has_a_learned_kernel_and_a_metrics_gives_its_distances(model):
    result = Study("digits").run(**SMALL, model=model)
    found = ordered_kernels(result, most=30)
    assert found.base == ["pixels", "ink"]
    assert 0.2 < found.alignments.loc[LEARNED, IDEAL] < 1
    K = found.matrices[LEARNED]
    if model in ("average", "svm"):
        assert found.learned == "the average, unchanged"
        assert found.alignments.loc[LEARNED, AVERAGE] == pytest.approx(1)
    elif hasattr(result.model, "voters"):
        places = result.outputs(found.items)
        distances = cdist(places, places, "sqeuclidean")
        implied = K.diagonal() + K.diagonal()[:, None] - 2 * K
        np.testing.assert_allclose(implied, distances, atol=1e-4 * distances.max())


def test_a_group_is_the_sum_of_its_compressed_kernels():
    result = Study("scenes").run()
    single, groups = (ordered_kernels(result, level=each) for each in ("kernels", "groups"))
    points = result.kernels["boundary"].coordinates[groups.items]
    expected = centred(points @ points.T) / result.kernels["boundary"].variance
    np.testing.assert_allclose(groups.matrices["pi"], expected, atol=1e-4)
    parts = sum(single.matrices[name] for name in ("surround", "gist", "position"))
    np.testing.assert_allclose(groups.matrices["ri"], parts, atol=1e-4)


@pytest.mark.parametrize("kind", ["linear", "gaussian", "polynomial"])
def test_rows_that_lack_a_view_are_compared_as_the_learner_compares_them(kind):
    values = np.random.default_rng(0).normal(size=(20, 4))
    values[[2, 5]], values[7, 1] = np.nan, np.nan
    kernel, gram = fit_column_kernel(KINDS[kind], values)
    np.testing.assert_allclose(_among_rows(kernel, values[:9]), gram[:9, :9], atol=1e-4)


def test_one_wild_row_takes_over_neither_the_alignments_nor_the_embedding(tmp_path):
    rng, labels = np.random.default_rng(0), np.arange(400) % 2
    values = rng.normal(size=(400, 40)) + 0.5 * labels[:, None]

    def run(name):
        np.savez(tmp_path / name, y=labels, view=values)
        return Study(tmp_path / name).run(view_kernels="polynomial")

    row = run("clean.npz").samples.split.test[0]
    values[row] = 40 * rng.normal(size=40)
    result = run("wild.npz")
    found = ordered_kernels(result)
    assert result.samples.items.origins[found.outliers].tolist() == [row]
    assert found.caption.endswith("without 1 far outlier")
    assert found.alignments.loc[AVERAGE, IDEAL] > 0.3
    squares = embed(result, learned=False).points ** 2
    assert (squares.max(axis=0) < 0.25 * squares.sum(axis=0)).all()


def test_the_figures_show_the_numbers_and_name_each_class_beside_its_block():
    result = Study("digits").run(**SMALL)
    found = ordered_kernels(result, most=50)
    drawn = kernel_matrices_figure(result, found)
    for trace, note, (name, K) in zip(
        drawn.data, drawn.layout.annotations, found.matrices.items(), strict=False
    ):
        np.testing.assert_array_equal(trace.z, K)
        assert name == IDEAL or note.text.endswith(f"{found.alignments.loc[name, IDEAL]:.2f}")
    ticks = drawn.layout.yaxis
    assert [result.classes[found.labels[round(y)]] for y in ticks.tickvals] == list(ticks.ticktext)
    assert set(drawn.data[-1].x) == {None, *np.arange(0, 51, 5) - 0.5}
    trace = alignments_figure(result, found).data[0]
    cell = trace.z[trace.meta["rows"].index("ink"), trace.meta["columns"].index("Ideal")]
    assert cell == pytest.approx(found.alignments.loc["ink", IDEAL])


@pytest.mark.parametrize("asked", [{"split": "all"}, {"most": 1}, {"most": 10**5}, {"label": "x"}])
def test_a_wrong_argument_is_refused(asked):
    with pytest.raises(WorkbenchError):
        ordered_kernels(Study("digits").run(**SMALL), **asked)
