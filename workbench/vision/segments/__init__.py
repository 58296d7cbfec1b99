"""Candidate segments of a photograph, each a union of superpixels."""

from workbench.vision.segments.segmentation import FINE, SEGMENTERS, Segmentation, segment

__all__ = ["FINE", "SEGMENTERS", "Segmentation", "segment"]
