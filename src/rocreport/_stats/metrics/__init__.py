"""A model's scores on one slice of the data, and every metric that can be asked of them."""
