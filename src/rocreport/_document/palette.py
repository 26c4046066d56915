"""Each model's colour and line style, the same in every figure and in the explorer."""

INK, MUTED, FAINT = "#1c2430", "#5b6573", "#c3c9d1"

# Okabe and Ito's come first, without the yellow that fades on white. There is one for every model
# up to the limit, and no grey or black, which are the guides'. Similar ones differ in their dashes.
_COLOURS = """
    #0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #5e2b97 #8c510a #99a800 #b0003a #00494d #ff5fd2
    #1a237e #ff8a75 #2e7d1f #a07cff #6b5d00 #00c2b8 #7a004f #f0202b #66c95a #3d5afe #b8925a #c000d8
""".split()  # noqa: SIM905
_DASHES = ((), (4, 1.6), (1, 1.3), (5, 1.3, 1, 1.3), (8, 2), (3, 1.2, 1, 1.2, 1, 1.2), (6, 1, 3, 1))


def stroke(model: int) -> tuple[str, tuple[float, ...]]:
    """Its colour and its dashes."""
    return _COLOURS[model], _DASHES[model % len(_DASHES)]
