"""A character's size, speed and facing: what its settings say, or else what can be measured."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.perform.strokes import natural_speed
from ...core.world.arrays import Floats, flat_distance, length, transform, turned, underside
from ...core.world.clips import FLY, SWIM
from ...core.world.messages import OffbookError
from ...core.world.riding import Seat
from ...core.world.stage import Character
from ...core.world.tracks import Locomotion
from ...core.world.vehicles import Chassis
from ..rigs import PURPOSES, Choice, Figure, RigCache, find_clips, measure
from ..rigs.parts import plays_shape_keys
from ..spatial.geometry import in_metres, world_matrix
from ..spatial.stance import turn_of
from .seats import read_seats
from .vehicles import chassis_of, drivers_seat, drives, facing_of, hubs_of

ADULT = Character(0, "", np.zeros(3))
DECIMALS = 4
SMALLEST = 0.02  # metres
HURRY = 2.0  # times an automatic speed, for a body with no run to say otherwise
TOWN_SPEED = 9.0  # metres a second
FLYING_HURRY, SWIMMING_HURRY = 1.5, 2.5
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
    length: float = 0.0
    locomotion: Locomotion = Locomotion.WALK
    air_speed: float = 0.0
    air_top_speed: float = 0.0
    seats: tuple[Seat, ...] = ()
    chassis: Chassis | None = None


def figure_of(
    root: Any, settings: Any, parts: list[Any], scale: float, cache: RigCache
) -> Figure | None:
    """The measures and clips of a rigged character. A plain object or a vehicle has none."""
    if drives(settings):
        return None
    has_armature = any(part.type == "ARMATURE" for part in parts)
    has_parts = has_armature or any(part.animation_data for part in parts[1:])
    if not (has_parts or any(map(plays_shape_keys, parts))):
        return None
    listed = [Choice(purpose_of(clip), clip.action, clip.speed) for clip in settings.clips]
    choices = listed or find_clips(root, cache)
    # Shape keys that only pull a face do not make a character of a plain object.
    if not (has_parts or listed or any(each.purpose in PURPOSES for each in choices)):
        return None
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
    if drives(settings):
        return _vehicle(root, settings, matrix, triangles, scale)
    ways = Locomotion(sum(Locomotion[way] for way in settings.locomotion))
    ways = ways or (figure.study.locomotion if figure else Locomotion.WALK)
    if figure:
        body = Body(
            figure.ground, figure.facing, figure.radius, figure.height, length=figure.length
        )
    else:
        front = FACING.get(settings.forward, FACING["NEGATIVE_Y"])
        body = _fit_to_shape(root, matrix, triangles, scale, front, Locomotion.WALK in ways)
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
    walk = (figure and figure.clip_set.walk_speed) or ADULT.speed * math.sqrt(height / ADULT.height)
    run = (figure and figure.clip_set.run_speed) or HURRY * walk
    if figure:
        walk, run = pace * walk, pace * run
    asked = settings.speed * scale
    seats = read_seats(root, matrix, body.feet, body.heading, scale)
    seats = seats or (figure.seats if figure else (Seat((0, 0, body.height)),))
    body = replace(body, radius=radius, height=height, locomotion=ways, seats=seats)
    if ways == Locomotion.WALK:
        return replace(body, speed=asked or walk, top_speed=asked or run)
    cruise, top = (asked, asked) if asked else _speeds_aloft(body, figure, pace)
    if not ways & Locomotion.WALK:
        return replace(body, speed=cruise, top_speed=top)
    # Its Speed is how fast it flies, and it walks no faster than that.
    walk, run = min(walk, cruise), min(run, top)
    return replace(body, speed=walk, top_speed=run, air_speed=cruise, air_top_speed=top)


def _speeds_aloft(body: Body, figure: Figure | None, pace: float) -> tuple[float, float]:
    winged = bool(body.locomotion & Locomotion.FLY)
    clip = figure.clip_set.clip(FLY if winged else SWIM) if figure else None
    size = max(body.length, body.height, 2 * body.radius)
    cruise = ((clip and clip.speed) or natural_speed(size, winged)) * (pace if figure else 1)
    return cruise, cruise * (FLYING_HURRY if winged else SWIMMING_HURRY)


def _fit_to_shape(
    root: Any, matrix: Any, triangles: Floats, scale: float, front: float, walks: bool
) -> Body:
    heading = turn_of(matrix) + front
    if not len(triangles):
        return Body(np.array(matrix.translation) * scale, heading, ADULT.radius, ADULT.height)
    points = _at_the_start(root, matrix, triangles, scale)
    low, high = points.min(axis=0), points.max(axis=0)
    feet = underside(low, high)
    if not walks:
        return _fit_lying(points, heading)
    radius = round(float(flat_distance(points, feet).max()), DECIMALS - 1)
    return Body(feet, heading, radius, max(float(high[2] - low[2]), min(radius, ADULT.radius)))


def _at_the_start(root: Any, matrix: Any, triangles: Floats, scale: float) -> Floats:
    to_start = in_metres(matrix @ world_matrix(root).inverted_safe(), scale)
    # Rounded, since the pose that a bake has left it in alters the last digits.
    return transform(to_start, triangles.reshape(-1, 3) / scale).round(DECIMALS)


def _vehicle(root: Any, settings: Any, matrix: Any, triangles: Floats, scale: float) -> Body:
    """Its Radius is half its width."""
    if not len(triangles):
        raise OffbookError(
            f"{root.name} has no mesh that renders. Parent the vehicle's body to it.",
            root.name,
        )
    points = _at_the_start(root, matrix, triangles, scale)
    heading = facing_of(root, matrix, points)
    if settings.forward != "AUTO":
        heading = turn_of(matrix) + FACING[settings.forward]
    own = turned(points, -heading)
    feet = turned(underside(own.min(axis=0), own.max(axis=0)), heading)
    long, wide, tall = np.maximum(np.ptp(own, axis=0).round(DECIMALS - 1), 2 * SMALLEST).tolist()
    wide, tall = 2 * settings.radius * scale or wide, settings.height * scale or tall
    hubs = hubs_of(root, matrix, feet, heading, scale)
    chassis = chassis_of(long, wide, hubs, settings.turning_circle * scale)
    seats = read_seats(root, matrix, feet, heading, scale) or (drivers_seat(chassis, tall),)
    speeds = settings.speed * scale or TOWN_SPEED, settings.speed * scale or HURRY * TOWN_SPEED
    return Body(feet, heading, wide / 2, tall, *speeds, long, seats=seats, chassis=chassis)


def _fit_lying(points: Floats, heading: float) -> Body:
    """A capsule that lies along the way that a flier or a swimmer faces."""
    cos, sin = math.cos(heading), math.sin(heading)
    axes = np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])
    own = points @ axes.T
    middle, size = (own.min(axis=0) + own.max(axis=0)) / 2, np.ptp(own, axis=0)
    radius, height = float(length((own - middle)[:, 1:]).max()), max(float(size[2]), SMALLEST)
    feet = middle @ axes - np.array([0, 0, height / 2])
    return Body(feet, heading, radius, height, length=float(size[0]))
