"""What a style asks for."""

from typing import NamedTuple

from ...world.arrays import Floats, Mask


class Wish(NamedTuple):
    """A velocity for each agent, with whatever more the style has to say. Rows follow `Agents`."""

    velocity: Floats
    """In three dimensions. On the ground, a flier that wishes to rise takes off."""
    facing: Floats | None = None
    """Which way the nose points: its tilt when aloft, and its heading when at rest."""
    urgency: Floats | float = 1.0
    """Multiplies the style's weight in a blend. Zero leaves the choice to the others."""
    lands: Mask | bool = False
    """Whether to touch down on reaching the ground, instead of keeping clear of it."""
    spot: Floats | None = None
    """Where it is making for. A walker that cannot see the spot is routed to it."""
    stops: Mask | bool = False
    """Whether it means to stop on the spot."""
    touches: bool = False
    """Whether it goes right up to its target, instead of steering round it."""
    done: Mask | bool = False
    """Whether it has done what it set out to, so that a goal after it may begin."""
