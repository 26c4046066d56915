"""Tables with several labels, classes or tasks, as one ordinary table for each member."""
