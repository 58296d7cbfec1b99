"""What a user would write in ten lines to label pixels: a forest, and a probe on a network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from skimage.color import rgb2lab
from skimage.feature import multiscale_basic_features
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from workbench import Settings
from workbench.base.threads import parallel_map
from workbench.data import SceneSet, Split
from workbench.study.samples.segmentation import class_map, resize_labels
from workbench.vision.network import image_tokens
from workbench.vision.resize import to_working_size

SAMPLES = 60_000


@dataclass(frozen=True)
class Peer:
    features: Callable[[np.ndarray], np.ndarray]
    """From a photograph to (rows, columns, d)."""
    classifier: Callable[[], Any]


def _filter_responses(image: np.ndarray) -> np.ndarray:
    """Gaussian, gradient and Hessian responses of L*a*b*, at four scales."""
    lab = rgb2lab(to_working_size(image, 320)).astype(np.float32)
    return multiscale_basic_features(lab, sigma_min=1, sigma_max=8, channel_axis=-1)


FOREST = Peer(_filter_responses, lambda: RandomForestClassifier(40, n_jobs=-1, random_state=0))
PROBE = Peer(
    lambda image: image_tokens(image, Settings.deep_model, 448)[1],
    lambda: LogisticRegression(max_iter=200),
)


def pixel_scores(peer: Peer, dataset: SceneSet, split: Split) -> dict[str, float]:
    """Train on 60,000 of the training pixels, and score the test photographs that have masks."""
    n_classes = len(dataset.classes) + dataset.has_background

    def examples(photo: int) -> tuple[np.ndarray, np.ndarray]:
        scene = dataset.photos[photo]
        features = peer.features(scene.read())
        labels = resize_labels(class_map(scene.truth(), n_classes), features.shape[:2])
        known = np.random.default_rng(photo).permutation(np.argwhere(labels >= 0))
        rows, columns = known[: SAMPLES // len(split.train)].T
        return features[rows, columns], labels[rows, columns]

    X, y = map(np.concatenate, zip(*parallel_map(examples, split.train.tolist()), strict=True))
    classifier = peer.classifier().fit(X, y)

    def confusion(photo: int) -> np.ndarray:
        scene = dataset.photos[photo]
        if (truth := scene.truth()).boxes_only:
            return np.zeros(n_classes**2, int)
        features, true = peer.features(scene.read()), class_map(truth, n_classes)
        chances = classifier.predict_proba(features.reshape(-1, features.shape[2]))
        planes = chances.T.reshape(-1, *features.shape[:2])
        enlarged = [cv2.resize(plane, true.shape[::-1]) for plane in planes]
        pairs = true * n_classes + classifier.classes_[np.argmax(enlarged, axis=0)]
        return np.bincount(pairs[true >= 0], minlength=n_classes**2)

    counts = sum(parallel_map(confusion, split.test.tolist())).reshape(n_classes, n_classes)
    right, true, given = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    seen = true > 0
    return {
        "miou": np.mean(right[seen] / (true + given - right)[seen]),
        "pixel_accuracy": right.sum() / true.sum(),
        "class_pixel_accuracy": np.mean(right[seen] / true[seen]),
    }
