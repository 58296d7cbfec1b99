"""Readers, generated sets and splits."""
