"""Descriptors for regions as small as a superpixel, of which a photograph has over a thousand.

A region of a hundred pixels fills no histogram of words, and tells little by itself. So these take
means of dense features, within the region and in the windows of `windows.py` around it.
"""
