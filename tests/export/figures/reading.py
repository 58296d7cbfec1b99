"""An SVG file as a reader sees it. The text is measured by Pillow, not by what wrote it."""

import re
from base64 import b64decode
from dataclasses import dataclass
from io import BytesIO
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
from PIL import Image, ImageFont

FONTS = {
    is_bold: ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), 200)
    for is_bold, name in ((False, "DejaVuSans.ttf"), (True, "DejaVuSans-Bold.ttf"))
}
BOX = "x", "y", "width", "height"
MILLIMETRE = 72 / 25.4


def numbers(text):
    return np.array(re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", text), float)


def link_of(element):
    return next(value for key, value in element.items() if key.endswith("href"))


@dataclass
class Text:
    words: str
    size: float
    style: str
    box: np.ndarray
    """Of its ink: left, top, right and bottom."""

    @classmethod
    def of(cls, element):
        style, words = element.get("style"), element.text
        size, font = float(re.search(r"([\d.]+)px", style)[1]), FONTS["700" in style]
        anchor = {"start": "ls", "middle": "ms", "end": "rs"}[re.search(r"anchor: (\w+)", style)[1]]
        ink = np.reshape(font.getbbox(words, anchor=anchor), (2, 2)) * size / 200
        if "rotate(-90" in element.get("transform"):
            ink = np.sort(ink[:, ::-1] * [1, -1], axis=0)
        place = [float(element.get(letter)) for letter in "xy"]
        return cls(words, size, style, (ink + place).ravel())

    @property
    def centre(self):
        return (self.box[:2] + self.box[2:]) / 2


class Drawing:
    def __init__(self, content):
        self.root = ElementTree.fromstring(content)
        self.size = np.array([float(self.root.get(side)[:-2]) for side in ("width", "height")])
        self.texts = [Text.of(each) for each in self.root.iterfind(".//{*}text")]
        self.words = [text.words for text in self.texts]

    def text(self, words):
        return self.texts[self.words.index(words)]

    def faults(self):
        """Texts that are too small or large, leave the page, or run into each other.

        Also the clipping boxes that are inside out or off the page, which hide all that they hold.
        """
        found = [
            text.words
            for text in self.texts
            if not 6 <= text.size <= 8 or text.box.min() < 0 or (text.box[2:] > self.size).any()
        ]
        for clip in self.root.iterfind(".//{*}clipPath/{*}rect"):
            corner, size = np.reshape([float(clip.get(key)) for key in BOX], (2, 2))
            if (np.minimum(corner + size, self.size) <= np.maximum(corner, 0)).any():
                found.append(clip.attrib)
        for a, b in combinations(self.texts, 2):
            if (np.minimum(a.box[2:], b.box[2:]) - np.maximum(a.box[:2], b.box[:2])).min() > 0.3:
                found.append((a.words, b.words))
        return found

    def paths(self, style):
        """The corners (n, 2) of each path whose style has these words."""
        found = []
        for each in self.root.iterfind(".//{*}g/*[@style]"):
            if style in each.get("style") and each.tag.endswith(("path", "use")):
                path = self.root.find(f".//*[@id='{link_of(each)[1:]}']") if each.get("x") else each
                shift = [float(each.get(letter, 0)) for letter in "xy"]
                found.append(numbers(path.get("d")).reshape(-1, 2) + shift)
        return found

    def pictures(self):
        """Each as its pixels from the top left, and its box."""
        for image in self.root.iterfind(".//{*}image"):
            pixels = np.array(Image.open(BytesIO(b64decode(link_of(image).partition(",")[2]))))
            across, _, _, down, left, top = numbers(image.get("transform"))
            far = np.array([left + across * pixels.shape[1], top + down * len(pixels)])
            upright = pixels[:: int(np.sign(down)), :: int(np.sign(across)), :3]
            yield upright, np.sort([[left, top], far], axis=0).ravel()
