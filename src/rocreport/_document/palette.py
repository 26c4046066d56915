"""Each model's colour and line style, the same in every figure and in the explorer."""

INK, MUTED, FAINT = "#1c2430", "#5b6573", "#c3c9d1"

# Okabe and Ito's colours, without the yellow that fades on white. Seven colours and six dash
# patterns give every model up to the limit its own pair.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ((), (4, 1.6), (1, 1.3), (5, 1.3, 1, 1.3), (8, 2), (3, 1.2, 1, 1.2, 1, 1.2))


def stroke(model: int) -> tuple[str, tuple[float, ...]]:
    """Its colour and its dashes."""
    return _COLOURS[model % len(_COLOURS)], _DASHES[model % len(_DASHES)]
