"""A character's size, speed and facing: what its settings say, or else what can be measured."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.world.arrays import Floats, flat_distance, transform
from ...core.world.messages import OffbookError
from ...core.world.stage import Character
from .geometry import in_metres, world_matrix
from .stance import turn_of

ADULT = Character(0, "", np.zeros(3))
SMALLEST = 0.02  # metres
HURRY = 2.0  # times an automatic speed, for a body with no run to say otherwise
FACING = {"NEGATIVE_Y": -math.pi / 2, "Y": math.pi / 2, "X": 0.0, "NEGATIVE_X": math.pi}


@dataclass(frozen=True, eq=False)
class Body:
    """In metres, as it stands before any bake."""

    feet: Floats
    heading: float
    radius: float
    height: float
    speed: float
    top_speed: float


def body_of(root: Any, settings: Any, matrix: Any, triangles: Floats, scale: float) -> Body:
    """Measure a character whose triangles are given as they are now, and which starts at a matrix."""
    to_start = in_metres(matrix, scale) @ np.linalg.pinv(in_metres(world_matrix(root), scale))
    points = transform(to_start, triangles.reshape(-1, 3))
    feet, radius, height = np.array(matrix.translation) * scale, ADULT.radius, ADULT.height
    if len(points):
        low, high = points.min(axis=0), points.max(axis=0)
        feet = np.append((low + high)[:2] / 2, low[2])
        radius = float(flat_distance(points, feet).max())
        height = max(float(high[2] - low[2]), min(radius, ADULT.radius))
    radius, height = settings.radius * scale or radius, settings.height * scale or height
    if min(radius, height) < SMALLEST:
        raise OffbookError(
            f"{root.name} is only {2000 * radius:.0f} mm across and {1000 * height:.0f} mm tall, too "
            f"small to find a way for. Scale it up, or check the scene's Unit Scale.",
            root.name,
        )
    # Legs swing like pendulums, so a natural speed goes with the root of the size.
    natural = ADULT.speed * math.sqrt(height / ADULT.height)
    speed = settings.speed * scale
    heading = turn_of(matrix) + FACING.get(settings.forward, FACING["NEGATIVE_Y"])
    return Body(feet, heading, radius, height, speed or natural, speed or HURRY * natural)
