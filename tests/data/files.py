"""Small data sets written to disk for the readers' tests."""

import json

import numpy as np
from PIL import Image

HEIGHT, WIDTH = 30, 40
CLASS_LIST = "0 background\n1 cat\n2 dog\n255 void"


def picture(seed=0, shape=(HEIGHT, WIDTH)):
    return np.random.default_rng(seed).integers(0, 256, (*shape, 3), np.uint8)


def save(path, content, **options):
    """Write an array or image as an image, a dict as JSON, and text as UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, np.ndarray):
        content = Image.fromarray(content)
    if isinstance(content, Image.Image):
        content.save(path, **options)
    else:
        text = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def two_blocks():
    """A mask with value 1 at (2, 3, 10, 5), 2 at (20, 10, 8, 12), and 255 on the last row."""
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    mask[3:8, 2:12], mask[10:22, 20:28], mask[-1] = 1, 2, 255
    return mask


def with_palette(mask, colours):
    image = Image.fromarray(mask)
    image.putpalette([channel for value in range(256) for channel in colours.get(value, (0, 0, 0))])
    return image


def masked_folder(folder, masks, names=None):
    for seed, (name, mask) in enumerate(zip(names or "abcdefgh", masks, strict=False)):
        save(folder / "images" / f"{name}.png", picture(seed, np.asarray(mask).shape[:2]))
        save(folder / "masks" / f"{name}.png", mask)
    return folder


def named_masks(folder, masks):
    """With a class list that leaves nothing in `two_blocks` to be assumed."""
    return save(masked_folder(folder, masks) / "classes.txt", CLASS_LIST).parent


def class_folders(folder, counts):
    for label, (name, count) in enumerate(counts.items()):
        for number in range(count):
            save(folder / name / f"{number}.png", picture([label, number], (8, 8)))
    return folder


def voc_object(name, corners, extra=""):
    tags = zip(("xmin", "ymin", "xmax", "ymax"), corners, strict=True)
    box = "".join(f"<{tag}>{value}</{tag}>" for tag, value in tags)
    return f"<object>{extra}<name>{name}</name><bndbox>{box}</bndbox></object>"


def voc_scene(folder, name, objects):
    size = f"<size><width>{WIDTH}</width><height>{HEIGHT}</height></size>"
    xml = f"<annotation><filename>stale.jpg</filename>{size}{''.join(objects)}</annotation>"
    save(folder / "Annotations" / f"{name}.xml", xml)
    save(folder / "JPEGImages" / f"{name}.jpg", picture(list(name.encode())))
    return folder


def coco_document(annotations, file_name="a.png", shape=(HEIGHT, WIDTH), names=("cat", "dog")):
    return {
        "images": [{"id": 42, "file_name": file_name, "height": shape[0], "width": shape[1]}],
        "categories": [{"id": 18, "name": names[1]}, {"id": 3, "name": names[0]}],
        "annotations": [
            {"id": number, "image_id": 42, "category_id": 3, **annotation}
            for number, annotation in enumerate(annotations)
        ],
    }


def coco_folder(folder, annotations, shape=(HEIGHT, WIDTH), **fields):
    save(folder / "images" / "a.png", picture(0, shape))
    save(folder / "annotations.json", coco_document(annotations, shape=shape, **fields))
    return folder


def boxes(dataset, item=0):
    objects = dataset.photos[item].truth().objects
    return [(dataset.classes[thing.label], thing.box) for thing in objects]


def full_mask(thing, shape=(HEIGHT, WIDTH)):
    x, y, width, height = thing.box
    mask = np.zeros(shape, bool)
    mask[y : y + height, x : x + width] = thing.mask
    return mask
