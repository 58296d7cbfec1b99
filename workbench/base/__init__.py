"""What every part may use: errors, progress, threads and safe writes."""
