"""Long bodies on foot. From above, each is all that lies within its radius of its spine."""

from ..nav.air.closest import between_segments
from ..world.arrays import Floats, Ints, direction_of
from ..world.clock import STEP
from .bodies import Bodies

EASING_APART = 0.5 * STEP  # metres in a step, for two whom a turn or their start has overlapped


def between(bodies: Bodies, one: Ints, other: Ints) -> Floats:
    """From each to another, flat, where their spines come nearest."""
    offset = bodies.position[other, :2] - bodies.position[one, :2]
    if not bodies.spine.any():
        return offset
    half = direction_of(bodies.heading) * bodies.spine[:, None]
    mine, theirs = half[one] + 0 * offset, half[other]
    near, far = between_segments(-mine, 2 * mine, offset - theirs, 2 * theirs)
    return offset + theirs * (2 * far[..., None] - 1) - mine * (2 * near[..., None] - 1)
