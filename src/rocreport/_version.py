VERSION = "1.1.0.dev3"
