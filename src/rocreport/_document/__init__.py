"""The record in, a view for each section out. Nothing here reads data or a clock."""
