"""What outlives a process: saved runs, output folders and labelling projects."""
