"""Files and frames in, validated datasets out."""
