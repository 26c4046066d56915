"""The page and the tidy tables of an overview."""
