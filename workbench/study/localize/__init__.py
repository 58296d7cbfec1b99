"""From segments' label distributions to label maps and objects."""
