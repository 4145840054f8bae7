"""The model's arrays, as tools/parser_weights.py wrote them."""

from functools import cache
from typing import Any

import numpy as np

from ..world.presets import FOLDER


@cache
def weights(name: str) -> Any:
    """Numbers are in double precision, so that a close call goes the same way on any machine."""
    with np.load(FOLDER / "english" / "parser.npz") as file:
        array = file[name]
    if array.dtype.kind == "S":
        return array.astype(str)
    return array.astype(float) if array.dtype.kind == "f" else array
