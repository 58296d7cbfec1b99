"""Pairing photographs with their masks, wherever they lie.

`sorting` tells the two apart by their pixels, `matching` pairs them by their names, and `choosing`
settles which of a photograph's several masks is meant. `search` sorts and matches the files
of a folder, and `folders` chooses among what it found.
"""
