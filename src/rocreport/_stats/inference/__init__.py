"""The formulas of intervals, tests and resampling, for any design to use."""
