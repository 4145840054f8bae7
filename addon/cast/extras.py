"""The light people that crowds are made of, who have no fingers or face shapes."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

import numpy as np

from ...core.world.arrays import Ints
from .bodies import person
from .bodies.appearance import FIRST_EXTRA, adult
from .shapes import Shape, both_sides, model
from .skin import Look, fill_mesh

__all__ = ["FIRST_EXTRA", "Rail", "light_look"]


def light_look(variant: int) -> Look:
    return person.look(variant, light=True)


class Rail:
    """All that some extras wear, on one body, so that posing that poses every one of them.

    They are numbered from the first extra.
    """

    def __init__(self, extras: Iterable[int]) -> None:
        shapes = list(dict.fromkeys(shape for extra in extras for shape in _shapes(extra)))
        self.whole = Look(model(shapes), defaultdict(lambda: "Chalk"))
        sizes = [len(both_sides(shape).points) for shape in shapes]
        ends = zip(shapes, sizes, accumulate(sizes), strict=True)
        self._vertices = {shape: np.arange(end - size, end) for shape, size, end in ends}

    def dress(self, mesh: Any, extra: int) -> Ints:
        """Fill an empty mesh with an extra, and say which of the whole's vertices it has."""
        fill_mesh(mesh, light_look(FIRST_EXTRA + extra))
        return np.concatenate([self._vertices[shape] for shape in _shapes(extra)])


def _shapes(extra: int) -> list[Shape]:
    return person.shapes(adult(FIRST_EXTRA + extra), light=True)
