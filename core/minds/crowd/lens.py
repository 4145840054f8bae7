"""What the shot's camera sees, and how members keep out of its way."""

from collections.abc import Iterator

import numpy as np

from ...motion.bodies import NOBODY, Bodies
from ...navigation.keep_out import KeepOut
from ...orders.view import View
from ...world.arrays import Floats, Mask, fraction_along, left_of, shifted, unit
from ...world.clock import STEP
from ...world.groups import Lens

SOON = 4  # steps
LEEWAY = 2.2  # radii, to take in arms and a stride
CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (0, 1)], dtype=float)
SIGHTINGS = np.array([(0, 0.5), (-1, 0.1), (1, 0.1), (-1, 1.0), (1, 1.0)])  # across, and up
HERO_MARGIN = 0.35  # metres either side of a hero
CHEST = 0.6  # of a hero's height
CUT = 15.0  # metres a second, above which a camera has not moved but been changed


def in_view(view: View, feet: Floats, radius: Floats, height: Floats) -> Mask:
    """Whether any part of each body is in the picture about now, and not behind scenery."""
    lens, seen = view.stage.lens, np.zeros(len(feet), dtype=bool)
    if lens is None or not len(feet):
        return seen
    size = np.column_stack([LEEWAY * radius, LEEWAY * radius, height])
    corners = feet[:, None] + CORNERS * size[:, None]
    sight = view.sight
    for step in {_step(lens, view.step + ahead) for ahead in (-1, 1, 2)}:
        matrix, eye = lens.projection[step], lens.position[step]
        x, y, _, w = np.moveaxis(corners @ matrix[:, :3].T + matrix[:, 3], -1, 0)
        beyond = np.array([x > w, x < -w, y > w, y < -w]).all(axis=2).any(axis=0)
        framed = np.flatnonzero(~beyond & ~seen)
        across = left_of(unit((feet[framed] - eye)[:, :2])) * size[framed, :1]
        points = shifted(feet[framed, None], across[:, None] * SIGHTINGS[:, :1])
        points[..., 2] += height[framed, None] * SIGHTINGS[:, 1]
        seen[framed] = ~sight.hides(eye, points).all(axis=1)
    return seen


def sight_line_zones(view: View) -> Iterator[KeepOut]:
    lens, bodies = view.stage.lens, view.bodies
    if lens is None:
        return
    now, soon = (lens.position[_step(lens, view.step + ahead)] for ahead in (0, SOON))
    velocity = (soon - now)[:2] / (SOON * STEP)
    velocity *= np.hypot(*velocity) < CUT
    members = np.flatnonzero(bodies.walking & (bodies.crowd != NOBODY))
    for hero, ends, reach in reversed(list(sight_lines(lens, bodies, view.step))):
        rows = members[is_level(ends, reach, bodies.position[members], bodies.height[members])]
        velocities = np.array([velocity, velocity if hero == NOBODY else bodies.velocity[hero]])
        yield KeepOut(rows, ends[:, :2], velocities, reach)


def sight_lines(lens: Lens, bodies: Bodies, step: int) -> Iterator[tuple[int, Floats, float]]:
    """The segments to keep away from, and how far: the lens itself, and then each hero's."""
    eye = lens.position[_step(lens, step)]
    if lens.room:
        yield NOBODY, np.array([eye, eye]), lens.room
    for hero in lens.heroes:
        chest = bodies.position[hero] + (0, 0, CHEST * bodies.height[hero])
        x, _, _, w = lens.projection[_step(lens, step)] @ np.append(chest, 1)
        if bodies.present[hero] and abs(x) < w + HERO_MARGIN:
            yield hero, np.array([eye, chest]), float(bodies.radius[hero]) + HERO_MARGIN


def is_level(ends: Floats, reach: float, feet: Floats, height: Floats | float) -> Mask:
    """Who is tall enough, and not too high up, to be in a segment's way."""
    span = ends[1] - ends[0]
    share = fraction_along(feet[:, :2], ends[0, :2], span[:2]) if span[:2].any() else 0.0
    above = ends[0, 2] + share * span[2] - feet[:, 2]
    return (above > -reach) & (above < height + reach)


def _step(lens: Lens, step: int) -> int:
    return min(max(step, 0), len(lens.position) - 1)
