import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from skimage import data

from tests.conftest import missing
from workbench.base.errors import WorkbenchError
from workbench.vision import network
from workbench.vision.descriptor import FeatureOptions
from workbench.vision.network import image_tokens

MODEL = FeatureOptions().deep_model


@pytest.fixture(scope="module")
def transformers():
    if network.unavailable():
        missing("the deep extra")
    import transformers

    return transformers


def cosines(a, b):
    return np.vecdot(a, b) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)


def plain_tokens(module, pixels):
    import torch

    batch = torch.tensor(pixels.transpose(2, 0, 1)[None], dtype=torch.float32)
    with torch.no_grad():
        return module.eval()(batch).last_hidden_state[0].numpy()


def test_tokens_match_a_plain_single_precision_pass(transformers):
    image = data.chelsea()[60:172, 120:288]
    pixels = (image / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    expected = plain_tokens(transformers.AutoModel.from_pretrained(MODEL), pixels)
    summary, patches = image_tokens(image, MODEL, 168)
    assert patches.shape == (8, 12, 384)
    assert summary.dtype == patches.dtype == np.float32
    assert cosines(summary, expected[0]) > 0.995
    assert cosines(patches.reshape(96, -1), expected[1:]).mean() > 0.995


@pytest.mark.parametrize(("shape", "grid"), [((1, 1), (4, 4)), ((1, 5000), (1, 4))])
def test_odd_shapes(transformers, shape, grid):
    _, patches = image_tokens(np.zeros((*shape, 3), np.uint8), MODEL, 56)
    assert patches.shape[:2] == grid
    assert np.isfinite(patches).all()


def test_threads_agree_and_leave_torch_as_it_was(transformers):
    import torch

    before = torch.get_num_threads()
    images = [data.chelsea(), data.coffee()] * 2
    alone = [image_tokens(image, MODEL, 56)[0] for image in images]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda image: image_tokens(image, MODEL, 56)[0], images))
    np.testing.assert_array_equal(together, alone)
    assert torch.get_num_threads() == before


def test_a_folder_without_a_model_is_refused(transformers, tmp_path):
    with pytest.raises(WorkbenchError, match="Could not load the model"):
        image_tokens(data.chelsea(), str(tmp_path), 56)


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(network, "find_spec", lambda name: None)
    with pytest.raises(WorkbenchError, match="make install-deep"):
        image_tokens(data.chelsea(), "never-loaded", 56)


def test_asking_does_not_import_torch():
    script = (
        "import sys; from workbench.vision.network import unavailable; "
        "unavailable(); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
