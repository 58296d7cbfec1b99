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
TINY = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "patch_size": 8}


@pytest.fixture(scope="module")
def transformers():
    if network.unavailable():
        missing("the deep extra")
    import transformers

    return transformers


def cosines(a, b):
    return np.vecdot(a, b) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)


def saved(module, folder):
    module.save_pretrained(folder)
    statistics = '{"image_mean": [0.5, 0.5, 0.5], "image_std": [0.5, 0.5, 0.5]}'
    (folder / "preprocessor_config.json").write_text(statistics)
    return str(folder)


def plain_tokens(module, pixels, **options):
    import torch

    batch = torch.tensor(pixels.transpose(2, 0, 1)[None], dtype=torch.float32)
    with torch.no_grad():
        return module.eval()(batch, **options).last_hidden_state[0].numpy()


def test_tokens_match_a_plain_single_precision_pass(transformers):
    image = data.chelsea()[60:172, 120:288]
    pixels = (image / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    expected = plain_tokens(transformers.AutoModel.from_pretrained(MODEL), pixels)
    summary, patches = image_tokens(image, MODEL, 168)
    assert patches.shape == (8, 12, 384)
    assert summary.dtype == patches.dtype == np.float32
    assert cosines(summary, expected[0]) > 0.995
    assert cosines(patches.reshape(96, -1), expected[1:]).mean() > 0.995


@pytest.mark.parametrize(
    ("family", "extra", "options", "first_patch"),
    [
        ("Dinov2WithRegisters", {"num_register_tokens": 4}, {}, 5),
        ("ViT", {"intermediate_size": 16}, {"interpolate_pos_encoding": True}, 1),
    ],
)
def test_other_families_load_from_a_folder(
    transformers, tmp_path, family, extra, options, first_patch
):
    transformers.set_seed(0)
    config = getattr(transformers, f"{family}Config")(**TINY, **extra)
    module = transformers.AutoModel.from_config(config)
    image = np.random.default_rng(0).integers(256, size=(16, 24, 3), dtype=np.uint8)
    expected = plain_tokens(module, image / 127.5 - 1, **options)
    summary, patches = image_tokens(image, saved(module, tmp_path), 24)
    assert cosines(summary, expected[0]) > 0.99
    assert cosines(patches, expected[first_patch:].reshape(2, 3, 16)).min() > 0.99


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


def test_a_convolutional_network_is_refused(transformers, tmp_path):
    config = transformers.ConvNextConfig(num_stages=1, hidden_sizes=[4], depths=[1])
    folder = saved(transformers.AutoModel.from_config(config), tmp_path)
    with pytest.raises(WorkbenchError, match="not a vision transformer"):
        image_tokens(data.chelsea(), folder, 56)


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
