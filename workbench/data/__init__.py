"""Readers, generated sets and splits."""

from workbench.data.checks import Report, inspect_dataset
from workbench.data.dataset import Dataset, ImageSet, SceneSet, View, ViewSet
from workbench.data.decoding import check_dataset
from workbench.data.description import description_text
from workbench.data.fetch import fetch_dataset
from workbench.data.images import read_image
from workbench.data.loading import AvailableDataset, available_datasets, load_dataset
from workbench.data.manifest import ManifestEntry, data_folder, manifest_entry
from workbench.data.options import ReadOptions
from workbench.data.splits import Split, split_dataset
from workbench.data.views import dataset_from_arrays

__all__ = [
    "AvailableDataset",
    "Dataset",
    "ImageSet",
    "ManifestEntry",
    "ReadOptions",
    "Report",
    "SceneSet",
    "Split",
    "View",
    "ViewSet",
    "available_datasets",
    "check_dataset",
    "data_folder",
    "dataset_from_arrays",
    "description_text",
    "fetch_dataset",
    "inspect_dataset",
    "load_dataset",
    "manifest_entry",
    "read_image",
    "split_dataset",
]
