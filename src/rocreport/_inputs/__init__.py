"""Read files and frames into validated datasets."""
