"""Labelling projects: strokes and new labels, kept in a folder beside data that never changes."""

from workbench.persistence.projects.opening import default_folder, open_project
from workbench.persistence.projects.project import Project

__all__ = ["Project", "default_folder", "open_project"]
