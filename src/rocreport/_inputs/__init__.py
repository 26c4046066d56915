"""Files and frames in, validated datasets out. Only this package knows file formats."""
