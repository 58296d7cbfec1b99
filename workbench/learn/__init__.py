"""Kernels, learners and the CRF. Nothing here sees an image."""
