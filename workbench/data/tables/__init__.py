"""From files of features to views of the same items.

`files` reads each table as a `Sheet`, `arranging` turns and stacks the sheets, `roles` says what
each column is, and `joining` puts the rows in one order. `arrays` does the same for the named
arrays of NumPy's and MATLAB's files.
"""
