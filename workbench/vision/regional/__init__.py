"""The descriptors of the localize task, which give a vector for each region of a photograph.

A new one is a file in this folder and a line here.
"""

from workbench.base.declarations import declared
from workbench.vision.descriptor import Descriptor
from workbench.vision.regions import Regions

DESCRIPTORS: tuple[Descriptor[Regions], ...] = declared(
    __name__,
    "sift:SIFT",
    "ssim:SSIM",
    "color:COLOR",
    "phog:PHOG",
    "boundary:BOUNDARY",
    "gist:GIST",
    "position:POSITION",
    "deep:DEEP",
    "fine.filters:FILTERS",
    "fine.codes:CODES",
    "fine.deep:DEEP",
)
