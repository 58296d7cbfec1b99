"""Segments and descriptors: from pixels to vectors."""
