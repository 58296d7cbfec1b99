"""Candidate segments of a photograph, each a union of superpixels."""

from workbench.vision.segments.segmentation import SEGMENTERS, Segmentation, segment

__all__ = ["SEGMENTERS", "Segmentation", "segment"]
