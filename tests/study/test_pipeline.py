from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from tests.study.plain import plain_study
from workbench import SKM, Study, WorkbenchError, dataset_from_arrays, kernel_matrices
from workbench.base.progress import Cancelled
from workbench.cache import MEMORY
from workbench.data.dataset import Truth
from workbench.data.scenes import generate_scenes
from workbench.experiments.tuning import tune
from workbench.inspection import embedding, weights
from workbench.study.learners import LEARNERS
from workbench.study.settings import FOLDS

SMALL = generate_scenes(n_train=16, n_test=8)


@pytest.fixture(scope="module")
def scenes():
    return Study(SMALL)


@pytest.fixture(scope="module")
def table():
    signal, labels = make_blobs(240, 4, centers=3, cluster_std=3.5, random_state=0)
    noise = np.random.default_rng(0).normal(size=(240, 4))
    return Study(dataset_from_arrays({"signal": signal, "noise": noise}, labels))


def test_background_is_not_discounted_for_its_size(scenes):
    result = scenes.run(n_automatic=10)
    batch = result.scene(int(result.samples.split.test[0])).batch
    votes = np.tile(np.float32([0.25, 0.3, 0.45]), (batch.cover.shape[1], 1))
    postprocessor = replace(result.postprocessor, shares=np.array([0.05, 0.05, 0.9]))
    assert set(postprocessor.label(batch, votes)[0].labels) == {1}
    assert set(replace(postprocessor, background=2).label(batch, votes)[0].labels) == {2}


@pytest.mark.parametrize("model", LEARNERS)
def test_every_model_localizes(scenes, model):
    result = scenes.run(model=model, n_automatic=10)
    assert result.metrics["pixel_accuracy"] > 0.85
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1, atol=1e-4)
    assert weights.kernel_totals(result).sum() == pytest.approx(1)
    assert np.isfinite(embedding.embed(result).points).all()


@pytest.mark.parametrize(
    "changes",
    [{"model": model} for model in LEARNERS]
    + [{"model": model, "structure": "diagonal"} for model in ("mklmnn", "klmnn")]
    + [{"model": "skm", "solver": "smo"}, {"model": "skm", "p": 2}]
    + [{"model": "mklmnn", "metric_solver": "subgradient", "n_axes": 16}],
    ids=str,
)
@pytest.mark.parametrize("compress", [False, True])
def test_every_model_classifies_and_trusts_the_signal(table, changes, compress):
    result = table.run(compress=compress, **changes)
    assert result.metrics["accuracy"] > 0.6
    totals = weights.kernel_totals(result)
    if changes["model"] in ("mklmnn", "skm", "lmnn", "best-kernel") and "p" not in changes:
        assert totals.idxmax() == "signal"
    assert weights.class_weights(result).shape == (3, len(totals))


def test_the_pipeline_agrees_with_other_implementations(table):
    given, table = kernel_matrices(table.dataset), plain_study(table.dataset)
    scales = {name: 1 - K.mean() for name, K in given.train.items()}
    train, test = (sum(K[name] / scales[name] for name in K) / 2 for K in (given.train, given.test))

    vote = KNeighborsClassifier(1, metric="precomputed").fit(train.max() - train, given.y_train)
    found = table.run(model="average", n_votes=1, calibrate=False).probabilities.argmax(axis=1)
    np.testing.assert_array_equal(found, vote.predict(train.max() - test))

    result = table.run(model="svm", C=1, tol=1e-5)
    svc = SVC(kernel="precomputed", tol=1e-6).fit(train, given.y_train == 0)
    decisions = result.outputs(result.samples.items.test) + result.model.intercept
    np.testing.assert_allclose(decisions[:, 0], svc.decision_function(test), atol=0.02)

    result = table.run(model="skm", C=1, tol=1e-4)
    estimator = SKM(C=1, tol=1e-4).fit(given.train, given.y_train)
    np.testing.assert_allclose(result.model.kernel_weights, estimator.kernel_weights_, atol=0.02)


def test_nothing_is_learned_from_test_images(scenes):
    """Swap the first test image for another, and blank every test image's truth."""
    first, *others = SMALL.given_split.test
    photos = list(SMALL.photos)
    photos[first] = generate_scenes(seed=5).photos[0]
    for index in others:
        blank = Truth(np.zeros_like(photos[index].truth().labels), ())
        photos[index] = replace(photos[index], truth=lambda b=blank: b, fingerprint=f"blank{index}")
    original = scenes.run(n_automatic=10)
    altered = Study(replace(SMALL, photos=tuple(photos))).run(n_automatic=10)
    np.testing.assert_allclose(altered.model.voters, original.model.voters, atol=1e-3)
    for index in others:
        labels = [each.scene(index).labelled()[0].labels for each in (original, altered)]
        assert np.mean(labels[0] == labels[1]) > 0.99


def test_a_result_does_not_depend_on_what_ran_before(scenes):
    scenes.run(kernels="app,pi", n_automatic=10)
    after_others = scenes.run(kernels="app,ri,oi", n_automatic=10)
    MEMORY.clear()
    alone = scenes.run(kernels="app,ri,oi", n_automatic=10)
    np.testing.assert_array_equal(alone.probabilities, after_others.probabilities)


def test_a_toggle_recomputes_only_what_lies_downstream(scenes):
    result = scenes.run(n_automatic=10)
    assert scenes.run(result.settings, kernels="app,pi,ri").model is result.model
    assert scenes.run(result.settings, C=123).model is result.model
    fewer = scenes.run(result.settings, kernels="app")
    assert fewer.model is not result.model
    assert fewer.kernels["sift"] is result.kernels["sift"]


@pytest.mark.parametrize("changes", [{}, {"smoothing": True, "objects": "overlap"}], ids=str)
def test_one_scene_alone_is_labelled_as_in_the_whole_split(scenes, changes):
    result = scenes.run(n_automatic=10, **changes)
    photo = result.samples.split.test[3]
    scene = result.scene(photo)
    assert list(scene.steps) == ["vote", *["smoothing"] * bool(changes), "crf"]
    rows = result.samples.test_rows(photo)
    np.testing.assert_allclose(scene.steps["crf"], result.probabilities[rows], atol=0.02)
    in_split = result.detections.where(result.detections.images == 3)
    np.testing.assert_array_equal(scene.labelled()[1].boxes, in_split.boxes)


def test_smoothing_reads_no_context_that_is_switched_off(scenes):
    result = scenes.run(kernels="app", smoothing=True, n_automatic=10)
    assert result.merged.merger.kernels == ()
    assert scenes.run(result.settings, kernels="app,pi").merged.merger.kernels == ("boundary",)


def test_the_paper_preset_is_literal(scenes):
    result = scenes.run(preset="paper", auto_tune="none", crf_strength=0.01)
    assert result.settings.kernels == ("sift", "ssim", "color", "phog", "boundary", "gist", "oi")
    lengths = [kernel.basis.kernel.references.shape[1] for kernel in result.kernels.values()]
    assert lengths == [5000, 5000, 48, 680, 48, 1008]
    assert {kernel.basis.kernel.sigma for kernel in result.kernels.values()} == {3}
    assert (result.samples.items.segments[result.samples.items.fitted] < 0).all()
    assert (weights.point_weights(result).to_numpy() == 0).mean() > 0.5
    assert result.metrics["recall"] > 0.3


def test_cancelling_leaves_the_study_usable(table):
    def cancel(stage, fraction):
        if stage == "Learning the metric":
            raise Cancelled

    with pytest.raises(Cancelled):
        table.run(model="mklmnn", beta=0.37, progress=cancel)
    assert table.run(model="mklmnn", beta=0.37).metrics["accuracy"] > 0.6


def test_a_preview_can_label_an_image_but_has_no_scores(scenes, monkeypatch):
    monkeypatch.setattr("workbench.study.learners.metric._PREVIEW_SECONDS", 0)
    seen = []
    final = scenes.run(beta=0.91, n_automatic=10, preview=seen.append)
    (preview,) = seen
    assert (preview.provisional, preview.metrics, final.provisional) == (True, {}, False)
    photo = final.samples.split.test[0]
    labels = [each.scene(photo).labelled()[0].labels for each in (preview, final)]
    assert np.mean(labels[0] == labels[1]) > 0.8


def test_with_no_kernel_the_model_is_the_prior(table):
    with pytest.raises(WorkbenchError, match="No kernel is selected"):
        table.run(kernels="")
    assert table.run(kernels="", allow_no_kernel=True).metrics["accuracy"] == pytest.approx(1 / 3)


def test_folds_divide_the_training_items_and_keep_groups_whole():
    features, labels = make_blobs(120, 3, centers=2, random_state=0)
    groups = np.argsort(np.argsort(labels, kind="stable")) // 4
    study = Study(dataset_from_arrays({"x": features}, labels, groups=groups))
    train = study.run(model="svm").samples.split.train
    folds = [study.run(model="svm", evaluate_on=fold).samples.split for fold in FOLDS]
    assert sorted(np.concatenate([fold.test for fold in folds])) == train.tolist()
    assert not any(set(groups[fold.train]) & set(groups[fold.test]) for fold in folds)


def test_tuning_picks_the_best_mean_over_folds(table):
    tuning = tune(table, table.settings(model="average"), {"n_votes": [1, 25]})
    by_hand = {
        k: np.mean(
            [
                table.run(model="average", n_votes=k, evaluate_on=f).metrics["accuracy"]
                for f in FOLDS
            ]
        )
        for k in (1, 25)
    }
    assert tuning.table["mean"].tolist() == pytest.approx(list(by_hand.values()))
    assert (tuning.settings.n_votes, tuning.settings.evaluate_on) == (
        max(by_hand, key=by_hand.get),
        "test",
    )
    with pytest.raises(WorkbenchError, match="C has no effect on average"):
        tune(table, tuning.settings, ["C"])


def test_embeddings_are_turned_to_match_the_previous_one(table):
    result = table.run(model="mklmnn")
    first = embedding.embed(result)
    mirrored = replace(first, points=first.points[:, ::-1])
    np.testing.assert_allclose(
        embedding.embed(result, previous=mirrored).points, mirrored.points, atol=1e-4
    )


def test_duplicate_rows_and_tiny_sets_are_laid_out():
    study = Study(dataset_from_arrays({"x": np.repeat([[0.0], [1.0]], 3, axis=0)}, list("aababb")))
    for model in ("mklmnn", "skm"):
        points = embedding.embed(study.run(model=model), "umap").points
        assert points.shape == (6, 2)
        assert np.isfinite(points).all()
