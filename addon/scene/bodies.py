"""A character's size, speed and facing: what its settings say, or else what can be measured."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.world.arrays import Floats, flat_distance, transform
from ...core.world.messages import OffbookError
from ...core.world.stage import Character
from ..rigs import Choice, Figure, RigCache, find_clips, measure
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
    speed: float = 0.0
    top_speed: float = 0.0


def figure_of(
    root: Any, settings: Any, parts: list[Any], scale: float, cache: RigCache
) -> Figure | None:
    """The measures and clips of a rigged character. A plain object has none."""
    has_armature = any(part.type == "ARMATURE" for part in parts)
    if not has_armature and not any(part.animation_data for part in parts[1:]):
        return None
    listed = [Choice(purpose_of(clip), clip.action, clip.speed) for clip in settings.clips]
    choices = listed or find_clips(root, cache)
    return measure(root, choices, scale, cache) if choices or has_armature else None


def purpose_of(clip: Any) -> str:
    """Of a row in the panel's list, however it was typed."""
    return " ".join(clip.purpose.lower().split())


def body_of(
    root: Any,
    settings: Any,
    matrix: Any,
    figure: Figure | None,
    triangles: Floats,
    scale: float,
    pace: float,
) -> Body:
    """For a character whose triangles are given as they are now, and which starts at a matrix."""
    if figure:
        body = Body(figure.ground, figure.facing, figure.radius, figure.height)
    else:
        body = _fit_to_shape(root, matrix, triangles, scale)
    radius, height = settings.radius * scale or body.radius, settings.height * scale or body.height
    if min(radius, height) < SMALLEST:
        raise OffbookError(
            f"{root.name} is only {2000 * radius:.0f} mm across and {1000 * height:.0f} mm tall, "
            "too small to find a way for. Scale it up, or check the scene's Unit Scale.",
            root.name,
        )
    if settings.forward != "AUTO":
        body = replace(body, heading=turn_of(matrix) + FACING[settings.forward])
    # Legs swing like pendulums, so a natural speed goes with the root of the size.
    walk = (figure and figure.repertoire.walk_speed) or ADULT.speed * math.sqrt(
        height / ADULT.height
    )
    run = (figure and figure.repertoire.run_speed) or HURRY * walk
    if figure:
        walk, run = pace * walk, pace * run
    asked = settings.speed * scale
    return replace(body, radius=radius, height=height, speed=asked or walk, top_speed=asked or run)


def _fit_to_shape(root: Any, matrix: Any, triangles: Floats, scale: float) -> Body:
    heading = turn_of(matrix) + FACING["NEGATIVE_Y"]
    if not len(triangles):
        return Body(np.array(matrix.translation) * scale, heading, ADULT.radius, ADULT.height)
    to_start = in_metres(matrix @ world_matrix(root).inverted_safe(), scale)
    points = transform(to_start, triangles.reshape(-1, 3) / scale)
    low, high = points.min(axis=0), points.max(axis=0)
    feet = np.append((low + high)[:2] / 2, low[2])
    radius = float(flat_distance(points, feet).max())
    return Body(feet, heading, radius, max(float(high[2] - low[2]), min(radius, ADULT.radius)))
