"""The descriptors of the localize task: one vector for each region of a photograph."""

from workbench.vision.regional.boundary import BOUNDARY
from workbench.vision.regional.color import COLOR
from workbench.vision.regional.deep import DEEP
from workbench.vision.regional.gist import GIST
from workbench.vision.regional.phog import PHOG
from workbench.vision.regional.position import POSITION
from workbench.vision.regional.sift import SIFT
from workbench.vision.regional.ssim import SSIM

DESCRIPTORS = (SIFT, SSIM, COLOR, PHOG, BOUNDARY, GIST, POSITION, DEEP)
