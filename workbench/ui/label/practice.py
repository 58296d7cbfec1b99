"""Photographs to try the page on, for a visitor who has brought none."""

from pathlib import Path

from PIL import Image

from workbench.cache import cache_folder
from workbench.data import SceneSet, load_dataset
from workbench.ui.access import Access

_COUNT = 20


def practice_folder(access: Access) -> Path:
    """Write some of the built-in scenes without their labels, unless they are there already."""
    place = access.writable[0] if access.confined else cache_folder()
    folder = access.place_for(place / "practice")
    scenes = load_dataset("scenes")
    assert isinstance(scenes, SceneSet)
    folder.mkdir(parents=True, exist_ok=True)
    for photo in scenes.photos[:_COUNT]:
        if not (file := folder / f"{photo.name}.png").exists():
            unfinished = file.with_suffix(".unfinished")
            Image.fromarray(photo.read()).save(unfinished, "png")
            unfinished.replace(file)
    return folder
