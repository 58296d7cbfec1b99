"""Writing into users' folders without costing them a file. See docs/outputs.md."""
