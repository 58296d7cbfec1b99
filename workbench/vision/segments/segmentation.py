"""Several partitions of one image, and the distinct segments that they contain."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array
from workbench.vision.colour import to_lab
from workbench.vision.segments.graph import SuperpixelGraph, build_graph
from workbench.vision.segments.merging import merged_partitions
from workbench.vision.segments.ncuts import rotating_cuts, stable_cuts
from workbench.vision.segments.superpixels import superpixels

SEGMENTERS: dict[str, tuple[Callable[[SuperpixelGraph], list[Array]], ...]] = {
    "varied": (rotating_cuts, merged_partitions),
    "ncuts": (rotating_cuts,),
    "stable": (stable_cuts,),
}

_SUPERPIXELS = 400
_PIXELS_A_SUPERPIXEL = 90  # small pictures get fewer


@dataclass(frozen=True)
class Segmentation:
    superpixels: Array
    """(height, width) labels from 0."""
    partitions: Array
    """(n_partitions, n_superpixels): the segment that holds each superpixel, numbered from 0.
    A segment found by several partitions has one number."""
    edges: Array
    """(n_edges, 2) superpixels that touch."""
    bonds: Array
    """How strongly each edge suggests one label on both sides: long, faint borders do most."""

    @property
    def members(self) -> Array:
        """(n_segments, n_superpixels) boolean."""
        n_superpixels = self.partitions.shape[1]
        members = np.zeros((int(self.partitions.max()) + 1, n_superpixels), bool)
        members[self.partitions, np.arange(n_superpixels)] = True
        return members

    @property
    def partition_sizes(self) -> Array:
        """For each segment, the number of segments in the first partition that found it."""
        sizes = np.zeros(int(self.partitions.max()) + 1, np.int32)
        for partition in self.partitions[::-1]:
            sizes[partition] = len(np.unique(partition))
        return sizes


def segment(image: Array, segmenter: str = "varied") -> Segmentation:
    """Partition an RGB image at working size in several ways."""
    lab = to_lab(image)
    count = np.clip(lab[..., 0].size // _PIXELS_A_SUPERPIXEL, 16, _SUPERPIXELS)
    labels = superpixels(lab, int(count))
    graph = build_graph(lab, labels)
    partitions = [partition for cut in SEGMENTERS[segmenter] for partition in cut(graph)]
    return Segmentation(labels.astype(np.int16), _numbered(partitions), graph.edges, _bonds(graph))


def _numbered(partitions: list[Array]) -> Array:
    numbers: dict[bytes, int] = {}
    numbered = np.empty((len(partitions), len(partitions[0])), np.int16)
    for row, partition in zip(numbered, partitions, strict=True):
        for part in np.unique(partition):
            inside = partition == part
            row[inside] = numbers.setdefault(inside.tobytes(), len(numbers))
    return numbered


def _bonds(graph: SuperpixelGraph) -> Array:
    if not len(graph.edges):
        return np.zeros(0, np.float32)
    first, second = graph.edges.T
    steps = np.linalg.norm(graph.mean_colours[first] - graph.mean_colours[second], axis=1)
    likeness = np.exp(-steps / max(steps.mean(), 1e-3))
    return (likeness * graph.lengths / graph.lengths.mean()).astype(np.float32)
