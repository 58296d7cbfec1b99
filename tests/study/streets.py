"""Small drawn scenes with what large segments miss: thin poles, and people side by side."""

import json

import cv2
import numpy as np
from PIL import Image
from pycocotools import mask as coco

SHAPE = 96, 128
TRAIN, TEST = range(12), range(12, 18)


def street(number):
    """A photograph, its classes (background, pole, person), and a number for each object."""
    rng = np.random.default_rng(number)
    ground = cv2.resize(rng.integers(60, 170, (9, 12, 3)).astype(np.uint8), SHAPE[::-1])
    image, classes, objects = ground.copy(), np.zeros(SHAPE, np.uint8), np.zeros(SHAPE, np.uint8)
    left, top = rng.integers(8, 60), rng.integers(34, 44)
    for person, x in enumerate((left, left + 24), 1):  # dressed alike, and shoulder to shoulder
        place = np.s_[top : top + 48, x : x + 24]
        image[place], classes[place], objects[place] = (220, 40, 40), 2, person
        image[top : top + 48, x + 9 : x + 15] = 250, 200, 200
    for pole, x in enumerate(range(rng.integers(4, 12), 124, 20), 3):
        place = np.s_[4:28, x : x + 4]
        image[place], classes[place], objects[place] = (20, 20, 30), 1, pole
    return (image + rng.normal(0, 3, image.shape)).clip(0, 255).astype(np.uint8), classes, objects


def write_masks(folder, instances=True):
    for number in (*TRAIN, *TEST):
        parts = zip(("images", "masks", "instances")[: 2 + instances], street(number), strict=False)
        for name, pixels in parts:
            (folder / name).mkdir(exist_ok=True, parents=True)
            Image.fromarray(pixels).save(folder / name / f"s{number}.png")
    (folder / "classes.txt").write_text("background\npole\nperson\n")
    for name, numbers in (("train", TRAIN), ("test", TEST)):
        (folder / f"{name}.txt").write_text("\n".join(f"s{number}" for number in numbers))
    return folder


def dabs(number, radius=3):
    """The classes of `street`, but void (3) except for three discs of each."""
    _, classes, _ = street(number)
    rng, (rows, columns) = np.random.default_rng(number), np.indices(SHAPE)
    kept = np.full(SHAPE, 3, np.uint8)
    for label in range(3):
        for y, x in rng.choice(np.argwhere(classes == label), 3):
            kept[(classes == label) & (np.hypot(rows - y, columns - x) <= radius)] = label
    return kept


def write_dabs(folder):
    """Dabs to train on, and whole masks to test on."""
    write_masks(folder, instances=False)
    for number in TRAIN:
        Image.fromarray(dabs(number)).save(folder / "masks" / f"s{number}.png")
    (folder / "classes.txt").write_text("background\npole\nperson\nvoid\n")
    return folder


def write_coco(folder, masks_in_training=True):
    """With ids that are neither positions nor in their order."""
    (folder / "images").mkdir(parents=True)
    for side, numbers in (("train", TRAIN), ("test", TEST)):
        images, annotations = [], []
        for number in numbers:
            image, classes, objects = street(number)
            Image.fromarray(image).save(folder / "images" / f"s{number}.png")
            size = {"height": SHAPE[0], "width": SHAPE[1]}
            images.append({"id": 900 - number, "file_name": f"s{number}.png", **size})
            for each in np.unique(objects)[1:]:
                runs = coco.encode(np.asfortranarray(objects == each, np.uint8))
                record = {"id": len(annotations) + 1, "image_id": 900 - number, "iscrowd": 0}
                record |= {"category_id": {1: 44, 2: 7}[classes[objects == each][0]]}
                record |= {"bbox": coco.toBbox(runs).tolist(), "area": int(coco.area(runs))}
                if masks_in_training or side == "test":
                    record["segmentation"] = runs | {"counts": runs["counts"].decode()}
                annotations.append(record)
        categories = [{"id": 44, "name": "pole"}, {"id": 7, "name": "person"}]
        content = {
            "info": {},
            "images": images,
            "annotations": annotations,
            "categories": categories,
        }
        (folder / f"{side}.json").write_text(json.dumps(content))
    return folder
