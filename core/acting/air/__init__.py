"""Carries out orders in the air and the water."""

from .directing import direct_fliers
from .launching import choose_ways, move_fliers, take_off
from .placement import begin_flight, start_aloft
from .state import Air

__all__ = [
    "Air",
    "begin_flight",
    "choose_ways",
    "direct_fliers",
    "move_fliers",
    "start_aloft",
    "take_off",
]
