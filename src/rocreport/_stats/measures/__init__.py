"""Numbers about a tally that need its design: calibration, stability and the like."""
