"""Statistics on tallies: NumPy and exact arithmetic, with no I/O and no prose."""
