"""Before the first step: who starts aloft, and room for them clear of the set and of each other."""

import numpy as np

from ...motion.bodies import NOBODY, Bodies
from ...motion.flight.air import Air
from ...motion.flight.fliers import forward_of, middles
from ...nav.air.airspace import NO_PART, VOLUME
from ...nav.profile import Profile
from ...nav.surface import Surface
from ...navigation.air.slots import LOW_OVER_GROUND
from ...orders.view import View
from ...world.arrays import Floats, Ints, length
from ...world.messages import Level, OffbookError
from ...world.pairs import close_pairs
from ...world.stage import Stage
from ...world.tracks import Locomotion

SEARCHES = ((0.5, 4), (2.0, 4), (8.0, 4))  # the spacing in reaches, and how many each way
NOTICEABLE = 1.2  # times its reach
SNUG = 0.98


def start_aloft(stage: Stage, bodies: Bodies, surface: Surface) -> None:
    """One that can both walk and fly starts in the air if no ground is just beneath it."""
    both = (bodies.locomotion & Locomotion.WALK.value != 0) & ~bodies.kinematic
    both &= bodies.locomotion != Locomotion.WALK.value
    rows = np.flatnonzero(both & (bodies.crowd == NOBODY))
    height = bodies.height[rows]
    floor = surface.floor_near(bodies.position[rows], LOW_OVER_GROUND * height, height)
    bodies.aloft[rows] = np.isnan(floor)
    for row in rows.tolist():
        each = stage.characters[row]
        profile = Profile.of(each.radius, each.height, each.step_height, each.max_slope)
        bodies.profile[row] = surface.number_of(profile)
        bodies.route_radius[row] = profile.route_radius(each.radius)


def make_room_aloft(view: View, air: Air) -> None:
    """Move any who start in the set, outside their volumes or in another, to the nearest room."""
    bodies, skies = view.bodies, air.skies
    rows = np.flatnonzero(air.fliers.flying(bodies))
    if not len(rows):
        return
    here, girth = middles(bodies, rows), air.fliers.girth[rows]
    half = forward_of(bodies.heading[rows], bodies.pitch[rows]) * air.fliers.spine[rows, None]
    cause = np.full(len(rows), NO_PART)
    for volume in np.unique(skies.volume_of[rows]).tolist():
        mine = np.flatnonzero(skies.volume_of[rows] == volume)
        tails, noses = (here - half)[mine], (here + half)[mine]
        cause[mine] = skies.airspace(volume).sweep(tails, noses, SNUG * girth[mine]).part
        cause[mine[~skies.contains(volume, here[mine])]] = VOLUME
    misplaced = cause != NO_PART
    one, other = close_pairs(here, 2 * girth.max())
    misplaced[
        np.maximum(one, other)[length(here[one] - here[other]) < girth[one] + girth[other]]
    ] = True
    for k in np.flatnonzero(misplaced).tolist():
        row = int(rows[k])
        move = _free_spot(view, air, row, half[k], rows[rows != row]) - here[k]
        bodies.position[row] += move
        if bodies.crowd[row] == NOBODY and length(move) > NOTICEABLE * air.fliers.reach[row]:
            text = (
                f"{view.name(row)} starts {_where(view, int(cause[k]))} and was moved "
                f"{length(move):.2f} m. Move it clear to choose the spot yourself."
            )
            view.say("misplaced", Level.WARNING, row, text)


def _where(view: View, part: int) -> str:
    if part == VOLUME:
        return "outside its volume"
    if part == NO_PART:
        return "inside another character"
    return f'inside "{view.stage.scenery.parts[part].name}"'


def _free_spot(view: View, air: Air, row: int, half: Floats, others: Ints) -> Floats:
    volume, girth, reach = int(air.skies.volume_of[row]), air.fliers.girth[row], air.fliers.reach
    airspace, here = air.skies.airspace(volume), middles(view.bodies, np.array([row]))
    if not air.skies.contains(volume, here)[0]:
        edge = air.skies.bounds_of(volume).nearest(here, np.inf)
        here = edge.point - edge.normal * reach[row]
    theirs = middles(view.bodies, others)
    for spacing, count in SEARCHES:
        cells = np.indices((2 * count + 1,) * 3).reshape(3, -1).T - count
        # Of two spots as near, the higher: one that is sunk in the floor comes up out of it.
        order = np.argsort(length(cells * 1.0) - cells[:, 2] / 100, kind="stable")
        spots = np.vstack(
            [airspace.ease(here, girth)[0], here + cells[order] * spacing * reach[row]]
        )
        near = length(theirs - here) < 2 * count * spacing * reach[row] + 2 * reach[others]
        gaps = length(spots[:, None] - theirs[near]) - reach[others[near]] - reach[row]
        spots = spots[gaps.min(axis=1, initial=np.inf) >= 0]
        for tried in (spots[:1], spots):
            fits = airspace.is_clear(tried - half, tried + half, SNUG * girth)
            fits &= air.skies.contains(volume, tried)
            if fits.any():
                seen = airspace.in_sight(tried[fits], np.tile(here, (fits.sum(), 1)))
                return tried[fits][seen.argmax()]
    name = view.name(row)
    raise OffbookError(
        f"{name} has no room anywhere near where it starts. It is {2 * girth:.2f} m across and "
        f"{2 * reach[row]:.2f} m long. Move it, scale it down or enlarge its volume.",
        name,
    )
