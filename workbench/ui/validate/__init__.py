"""The Validate page."""

from workbench.ui.validate.page import ValidatePage

__all__ = ["ValidatePage"]
