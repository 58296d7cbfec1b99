"""Samples whose vectors are made from photographs by descriptors."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.base.threads import blocks
from workbench.cache import MEMORY, cache_key, stored
from workbench.data import Dataset, check_dataset
from workbench.learn.similarity import Vectors
from workbench.study.catalog import Catalog
from workbench.study.samples.sample_set import SampleSet
from workbench.study.samples.vector_cache import (
    Describer,
    Subject,
    describe_missing,
    descriptor_identity,
    read_vectors,
)
from workbench.study.settings import Settings
from workbench.vision.descriptor import Descriptor, FeatureOptions, ImageReader, nothing_to_fit


class DescribedSamples(SampleSet):
    """What whole images and segments share: descriptors are fitted, and then shown each photograph.

    Attributes
    ----------
    batch_size : int
        How many photographs' vectors `vectors` gives at a time.
    """

    batch_size: ClassVar[int]

    def photos(self) -> Array:
        """List the photographs that have items.

        Returns
        -------
        ndarray of shape (n_photos,)
            Their sorted indices in the data set.
        """
        return np.unique(self.items.origins)

    def subject(self, photo: int) -> Any:
        """Give what a descriptor must be shown to describe a photograph's items.

        Parameters
        ----------
        photo : int
            The photograph's index in the data set.

        Returns
        -------
        ndarray of shape (height, width, 3) or Regions
            The RGB image or, for segments, the working image with one region for each item.
        """
        raise NotImplementedError

    def subject_key(self, photo: int) -> str:
        """Identify what a photograph's cached vectors were made from.

        Parameters
        ----------
        photo : int
            The photograph's index in the data set.

        Returns
        -------
        str
            A hash in which no name, no class and no other photograph plays a part.
        """
        return self._subjects[photo].key

    def vocabulary_photos(self, seed: int) -> Array:
        """Choose the training photographs that vocabularies may be learned from.

        Parameters
        ----------
        seed : int
            Decides the choice, where there is one.

        Returns
        -------
        ndarray of shape (n_chosen,)
            Their indices in the data set.
        """
        return self.split.train

    def vocabulary_reader(self, photo: int) -> ImageReader:
        """Give a photograph as a descriptor's `fit` takes it.

        Parameters
        ----------
        photo : int
            The photograph's index in the data set.

        Returns
        -------
        callable
            Takes no arguments, and returns the RGB image at the size at which it is described.
        """
        return self.dataset.photos[photo].read

    def items_of(self, photos: Array) -> Array:
        """Find the items of some photographs.

        Parameters
        ----------
        photos : ndarray of shape (n_photos,)
            Indices in the data set.

        Returns
        -------
        ndarray of shape (n_found,)
            Indices into `items`, photograph by photograph.
        """
        by_origin, origins = self._by_origin
        first, last = (np.searchsorted(origins, photos, side) for side in ("left", "right"))
        return np.concatenate([by_origin[a:b] for a, b in zip(first, last, strict=True)])

    def describers(
        self, kernels: Sequence[str], settings: Settings, progress: Progress = silent
    ) -> dict[str, Describer]:
        """Fit the descriptors behind some kernels, or find them in the cache.

        Parameters
        ----------
        kernels : sequence of str
            The kernels' names.
        settings : Settings
            Gives the seed, the kind of descriptors and the network.
        progress : callable, optional
            Is told the stage and the fraction done.

        Returns
        -------
        dict of str to Describer
            Each fitted descriptor, under its kernels' `vectors_key`. Called with a `subject`, it
            gives each of its kernels' vectors.

        Raises
        ------
        WorkbenchError
            If a descriptor can't run here, or a photograph can't be read.
        """
        descriptor_of, options = Catalog(self.dataset).descriptor_of, feature_options(settings)

        def fit(descriptor: Descriptor[Any]) -> Arrays:
            readers = [self.vocabulary_reader(photo) for photo in self._vocabulary(options.seed)[0]]
            return descriptor.fit(readers, options, progress)

        found = {}
        for descriptor in dict.fromkeys(descriptor_of[kernel] for kernel in kernels):
            if reason := descriptor.unavailable():
                raise WorkbenchError(reason)
            key, fitted = self._vocabulary_key(descriptor, options), {}
            if descriptor.fit is not nothing_to_fit:
                load = partial(stored, key, partial(fit, descriptor))
                with naming_every_bad_file(self.dataset, progress):
                    fitted = MEMORY.get(key, load, progress)
            found[key] = Describer(descriptor, fitted, options)
        return found

    @cached_property
    def content_key(self) -> str:
        """A hash of the pixels and regions that the items are cut from, whatever their labels."""
        return cache_key("content", [subject.key for subject in self._subjects.values()])

    def vectors_key(self, kernel: str, settings: Settings) -> str:
        # The descriptor, and the pixels that it is fitted on.
        descriptor = Catalog(self.dataset).descriptor_of[kernel]
        return self._vocabulary_key(descriptor, feature_options(settings))

    def describe(self, kernels: Sequence[str], settings: Settings, progress: Progress) -> None:
        # Each photograph is read once for all the descriptors.
        describers = list(self.describers(kernels, settings, progress).values())
        subjects = list(self._subjects.values())
        with naming_every_bad_file(self.dataset, progress):
            describe_missing(describers, subjects, progress, "Describing images")

    def vectors(self, kernel: str, settings: Settings) -> Iterator[tuple[Array, Vectors]]:
        # For `batch_size` photographs at a time.
        return self._vectors(self.photos(), kernel, settings)

    def _vectors_including(
        self, chosen: Array, kernel: str, settings: Settings
    ) -> Iterator[tuple[Array, Vectors]]:
        photos = np.unique(self.items.origins[chosen]) if len(chosen) else self.photos()[:1]
        return self._vectors(photos, kernel, settings)

    def _vectors(
        self, photos: Array, kernel: str, settings: Settings
    ) -> Iterator[tuple[Array, Vectors]]:
        (describer,) = self.describers([kernel], settings).values()
        for block in blocks(len(photos), self.batch_size):
            subjects = [self._subjects[photo] for photo in photos[block].tolist()]
            yield self.items_of(photos[block]), read_vectors(describer, subjects, kernel)

    def _cached_subject(self, photo: int) -> Subject:
        """What a photograph's entry describes, which may be more than this run's items."""
        raise NotImplementedError

    @cached_property
    def _subjects(self) -> dict[int, Subject]:
        return {photo: self._cached_subject(photo) for photo in self.photos().tolist()}

    @cached_property
    def _by_origin(self) -> tuple[Array, Array]:
        order = np.argsort(self.items.origins, kind="stable")
        return order, self.items.origins[order]

    def _vocabulary_size(self) -> object:
        """What decides the size at which `vocabulary_reader` gives a photograph."""
        return None

    def _vocabulary(self, seed: int) -> tuple[list[int], str]:
        """The photographs that descriptors are fitted on, and a hash of their pixels."""

        def choose() -> tuple[list[int], str]:
            photos = self.vocabulary_photos(seed).tolist()
            pixels = [self.dataset.photos[photo].pixel_fingerprint for photo in photos]
            return photos, cache_key("pixels", pixels, self._vocabulary_size())

        return MEMORY.get((self.key, "vocabulary", seed), choose)

    def _vocabulary_key(self, descriptor: Descriptor[Any], options: FeatureOptions) -> str:
        pixels = None if descriptor.fit is nothing_to_fit else self._vocabulary(options.seed)[1]
        identity = descriptor_identity(descriptor, options)
        return cache_key("vocabulary", self.dataset.task, identity, pixels)


def feature_options(settings: Settings) -> FeatureOptions:
    """The part of the settings that descriptors may read."""
    return FeatureOptions(settings.descriptors == "paper", settings.seed, settings.deep_model)


@contextmanager
def naming_every_bad_file(dataset: Dataset, progress: Progress) -> Iterator[None]:
    """At the first file that can't be read, report all such files at once."""
    try:
        yield
    except WorkbenchError:
        check_dataset(dataset, progress)
        raise
