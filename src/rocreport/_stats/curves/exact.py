"""Array types, and sums of products."""

from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Scores: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]


def dot(a: NDArray[Any], b: NDArray[Any]) -> float:
    """The sum of the elementwise product, in floating point.

    `a @ b` would hand long arrays to the BLAS library. Its threads make the last digits depend on
    the number of cores, and keep those cores busy for a while afterwards.
    """
    return float(np.einsum("i,i->", a, b, dtype=np.float64))


def product_sum(*factors: Integers) -> int:
    """The exact sum of the elementwise product of arrays that hold no negative number.

    Wrapping int64 arithmetic gives the low 64 bits and floating point gives the rest, as long as
    its rounding error stays under 2^62. Past that, Python's integers do the work.
    """
    subscripts = ",".join("i" * len(factors)) + "->"
    rough = float(np.einsum(subscripts, *factors, dtype=np.float64))
    if rough * (len(factors[0]) + 4) >= 2.0**114:
        return int(reduce(np.multiply, (factor.astype(object) for factor in factors)).sum())
    wrapped = int(np.einsum(subscripts, *factors))
    return wrapped + round((rough - wrapped) / 2**64) * 2**64
