"""Readers, generated sets and splits."""

from workbench.data.dataset import Dataset, ImageSet, SceneSet, View, ViewSet
from workbench.data.images import read_image
from workbench.data.loading import AvailableDataset, available_datasets, load_dataset
from workbench.data.manifest import ManifestEntry, data_folder, manifest_entry
from workbench.data.options import ReadOptions
from workbench.data.splits import Split, split_dataset

__all__ = [
    "AvailableDataset",
    "Dataset",
    "ImageSet",
    "ManifestEntry",
    "ReadOptions",
    "SceneSet",
    "Split",
    "View",
    "ViewSet",
    "available_datasets",
    "data_folder",
    "load_dataset",
    "manifest_entry",
    "read_image",
    "split_dataset",
]
