"""The result of a neighbor search."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from shoal._arrays import Floats


class Pairs(NamedTuple):
    """Each pair of neighbors once, in ascending order."""

    first: NDArray[np.intp]  #: a row of the simulation's arrays
    second: NDArray[np.intp]  #: a later row
    offsets: Floats  #: from the first to the nearest periodic image of the second
    distances: Floats

    @classmethod
    def from_records(cls, words: NDArray[np.uint32]) -> Self:
        """From the engine's `Pair` structs, each as a row of five words."""
        first, second = (words[:, column].astype(np.intp) for column in (0, 1))
        offsets = np.ascontiguousarray(words[:, 2:]).view(np.float32)
        return cls(first, second, offsets, np.linalg.norm(offsets, axis=1))
