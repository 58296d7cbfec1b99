"""Reading a labelling project: its header and log, replayed on the data that it names."""
