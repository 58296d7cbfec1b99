"""Descriptors of whole images, for the classify task. A new family is a file and an entry here."""

from workbench.base.arrays import Array
from workbench.vision.descriptor import Descriptor
from workbench.vision.whole import deep, fisher, phog, pmk, spk, spk_rgb, ssim

DESCRIPTORS: tuple[Descriptor[Array], ...] = (
    pmk.PMK,
    spk.SPK,
    spk_rgb.SPK_RGB,
    spk.SPK_CHI2,
    phog.PHOG,
    ssim.SSIM,
    fisher.FISHER_SIFT,
    fisher.FISHER_SSIM,
    deep.DEEP,
)
