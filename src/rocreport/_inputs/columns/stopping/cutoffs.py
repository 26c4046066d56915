"""How much evidence a doubt needs, where several checks ask for the same."""

#: With fewer rows than this, a column's values show no pattern at all.
FEWEST_ROWS = 10
#: With fewer cases than this, even an exact pattern could be chance.
FEWEST_CASES = 20
#: A ranking is clearly better or worse than chance if it is this many standard errors from it.
CLEARLY = 3
#: Up to this many rows, it is cheap to read a further column to its end just to check it.
SHORT_TABLE = 200_000
