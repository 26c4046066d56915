"""Options: each declared once, and parsed once into typed values."""
