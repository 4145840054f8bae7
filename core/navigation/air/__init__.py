"""Carries out orders in the air and the water."""

from .launching import choose_ways, move_fliers, take_off
from .navigator import direct_fliers
from .state import Air

__all__ = [
    "Air",
    "choose_ways",
    "direct_fliers",
    "move_fliers",
    "take_off",
]
