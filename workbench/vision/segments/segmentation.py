"""Several partitions of one image, and the distinct segments that they contain."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.base.arrays import Array
from workbench.vision.colour import to_lab
from workbench.vision.resize import to_working_size
from workbench.vision.segments.graph import SuperpixelGraph, build_graph
from workbench.vision.segments.merging import hierarchy, merged_partitions
from workbench.vision.segments.ncuts import rotating_cuts, stable_cuts
from workbench.vision.segments.superpixels import superpixels, with_usual_contrast

SEGMENTERS: dict[str, tuple[Callable[[SuperpixelGraph], list[Array]], ...]] = {
    "varied": (rotating_cuts, merged_partitions),
    "ncuts": (rotating_cuts,),
    "stable": (stable_cuts,),
    "fine": (hierarchy,),
    "finer": (hierarchy,),
}
"""The ways to partition an image, by the names that `segment` takes."""

FINE = ("fine", "finer")
"""The segmenters whose smallest segments are the superpixels themselves."""


class _Scale(NamedTuple):
    side: int
    superpixels: int
    least_area: int  # of a superpixel on average, so that small pictures get fewer


_SCALES = dict.fromkeys(SEGMENTERS, _Scale(320, 400, 90))
_SCALES |= {"fine": _Scale(480, 1200, 40), "finer": _Scale(800, 3000, 40)}


@dataclass(frozen=True)
class Segmentation:
    """Several partitions of one image into segments, each a union of superpixels.

    `segment` makes one. No single partition gets every object right, so the segments of all of
    them are candidates, and they overlap.

    Attributes
    ----------
    superpixels : ndarray of shape (height, width)
        The superpixel that holds each pixel, numbered from 0.
    partitions : ndarray of shape (n_partitions, n_superpixels)
        The segment that holds each superpixel, numbered from 0. A segment that several partitions
        found has one number.
    edges : ndarray of shape (n_edges, 2)
        The pairs of superpixels that touch.
    bonds : ndarray of shape (n_edges,)
        How strongly each edge suggests one label on both sides. Long, faint borders do most.

    Examples
    --------
    Three superpixels in a row are partitioned in two ways, which share the first segment.

    >>> import numpy as np
    >>> from workbench.vision.segments import Segmentation
    >>> partitions, edges = np.array([[0, 1, 1], [0, 2, 3]]), np.array([[0, 1], [1, 2]])
    >>> found = Segmentation(np.array([[0, 1, 2]]), partitions, edges, np.ones(2))
    >>> found.members.astype(int).tolist()
    [[1, 0, 0], [0, 1, 1], [0, 1, 0], [0, 0, 1]]
    >>> found.partition_sizes.tolist()
    [2, 2, 3, 3]
    """

    superpixels: Array
    partitions: Array
    edges: Array
    bonds: Array

    @property
    def members(self) -> Array:
        """An array (n_segments, n_superpixels), true where a segment includes a superpixel."""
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


def working_image(image: Array, segmenter: str = "varied") -> Array:
    """The image at the size at which it is segmented and described."""
    return to_working_size(image, _SCALES[segmenter].side)


def segment(image: Array, segmenter: str = "varied") -> Segmentation:
    """Cut a photograph into superpixels, and group those into segments in several ways.

    Parameters
    ----------
    image : ndarray of shape (height, width, 3)
        RGB as uint8, at working size.
    segmenter : {"varied", "ncuts", "stable", "fine", "finer"}, default="varied"
        "ncuts" makes nine normalised cuts, into 2 to 10 segments. "stable" makes nine too, but
        for each size chooses the mix of colour and texture that best survives noise, as the
        MKLMNN paper does. "varied" adds to "ncuts" seven partitions of up to 28 segments, made by
        merging neighbours that look alike. "fine" merges in that way alone, and keeps every level
        from about 1,200 superpixels up to a dozen or two segments. "finer" starts from 3,000.

    Returns
    -------
    Segmentation
        The superpixels and the partitions.

    References
    ----------
    R. Achanta, A. Shaji, K. Smith, A. Lucchi, P. Fua and S. Süsstrunk, "SLIC superpixels compared
    to state-of-the-art superpixel methods", IEEE Transactions on Pattern Analysis and Machine
    Intelligence 34(11), 2274-2282, 2012.

    J. Shi and J. Malik, "Normalized cuts and image segmentation", IEEE Transactions on Pattern
    Analysis and Machine Intelligence, 2000.

    A. Rabinovich, T. Lange, J. Buhmann and S. Belongie, "Model order selection and cue
    combination for image segmentation", CVPR, 2006.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.vision.segments import segment
    >>> image = np.zeros((48, 64, 3), np.uint8)
    >>> image[:, 32:] = (200, 30, 30)
    >>> found = segment(image, "ncuts")
    >>> found.superpixels.shape, len(found.partitions)
    ((48, 64), 9)
    >>> halves = found.partitions[0][found.superpixels]
    >>> bool(halves[24, 5] != halves[24, 60])
    True
    """
    lab = to_lab(image)
    scale = _SCALES[segmenter]
    count = np.clip(lab[..., 0].size // scale.least_area, 16, scale.superpixels)
    labels = superpixels(with_usual_contrast(lab) if segmenter in FINE else lab, int(count))
    graph = build_graph(lab, labels)
    partitions = [partition for cut in SEGMENTERS[segmenter] for partition in cut(graph)]
    return Segmentation(labels.astype(np.int16), _numbered(partitions), graph.edges, _bonds(graph))


def _numbered(partitions: list[Array]) -> Array:
    numbers: dict[bytes, int] = {}
    numbered = np.empty((len(partitions), len(partitions[0])), np.int16)
    for row, partition in zip(numbered, partitions, strict=True):
        by_part = np.argsort(partition, kind="stable")
        for inside in np.split(by_part, np.flatnonzero(np.diff(partition[by_part])) + 1):
            row[inside] = numbers.setdefault(inside.tobytes(), len(numbers))
    return numbered


def _bonds(graph: SuperpixelGraph) -> Array:
    if not len(graph.edges):
        return np.zeros(0, np.float32)
    first, second = graph.edges.T
    steps = np.linalg.norm(graph.mean_colours[first] - graph.mean_colours[second], axis=1)
    likeness = np.exp(-steps / max(steps.mean(), 1e-3))
    return (likeness * graph.lengths / graph.lengths.mean()).astype(np.float32)
