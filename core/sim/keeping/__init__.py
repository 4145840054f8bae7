"""Baking again after an edit, with all kept that the edit does not reach.

Every mind runs as usual, but a body follows its last bake, and the journal says when it arrives
and when it begins to use something. That holds for as long as it is told what it was told then.
From the first difference it is simulated. A single character that is later told something that it
was told before, from the same spot, follows that part of the last bake again, early or late.
"""

from .basis import DIRECTION, LENGTH, WORLD, Differences, basis_of, differences
from .keeper import Keeper
from .record import Record
from .splicing import spliced

__all__ = [
    "DIRECTION",
    "LENGTH",
    "WORLD",
    "Differences",
    "Keeper",
    "Record",
    "basis_of",
    "differences",
    "spliced",
]
