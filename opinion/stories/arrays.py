"""Small NumPy steps that the comparison of texts and the search index share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def run_starts(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Where each run of equal values begins. After a sort, this is several times quicker than `np.unique`."""
    starts = np.ones(len(values), np.bool_)
    starts[1:] = values[1:] != values[:-1]
    return starts
