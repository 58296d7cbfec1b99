"""The release number, which saved runs record."""

__version__ = "0.1.0"
