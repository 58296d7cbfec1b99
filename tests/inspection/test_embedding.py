import numpy as np

from workbench import Study, dataset_from_arrays
from workbench.inspection.embedding import embed


def test_one_wild_row_leaves_the_classes_apart():
    labels = np.arange(120) % 2
    view = np.random.default_rng(0).normal(size=(120, 4)) + 4 * labels[:, None]
    view[7, 0] = 1e4
    split = np.where(np.arange(120) < 30, "test", "train")
    study = Study(dataset_from_arrays({"view": view}, labels, split=split))
    result = study.run(kernels="view:linear", C=1, p=1)
    points, items = embed(result).points, result.samples.items
    first, second = (np.median(points[items.labels == label], axis=0) for label in (0, 1))
    assert np.linalg.norm(first - second) > 1.5
