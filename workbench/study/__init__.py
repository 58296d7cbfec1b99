"""Frozen settings in, an immutable result out."""
