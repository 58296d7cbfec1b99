import numpy as np
import pytest
from PIL import Image

from workbench.data.scenes import generate_scenes


@pytest.fixture
def snapshot():
    """Gives everything in a folder: each file's bytes, and None for a folder."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """`scenes/`, with its masks in `labels/`; `views.npz`; and `sweep.yaml`."""
    root, scenes = tmp_path_factory.mktemp("inputs"), generate_scenes(8, 2)
    for photo in scenes.photos:
        for kind, array in (("images", photo.read()), ("labels", photo.truth().labels)):
            (root / "scenes" / kind).mkdir(parents=True, exist_ok=True)
            small = Image.fromarray(array[::3, ::3].astype(np.uint8))
            small.save(root / "scenes" / kind / f"{photo.name}.png")
    (root / "scenes" / "classes.txt").write_text("\n".join(scenes.classes))
    labels, noise = np.arange(60) % 2, np.random.default_rng(0).normal(size=(2, 60, 2))
    np.savez(root / "views.npz", labels=labels, a=noise[0] + labels[:, None], b=noise[1])
    (root / "sweep.yaml").write_text("data: views.npz\nseeds: [0, 1]")
    return root
