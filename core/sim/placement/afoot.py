"""Puts characters on the ground before the first step, clear of the set and of each other."""

import numpy as np

from ...motion.bodies import Bodies
from ...nav.profile import Profile
from ...nav.sight import in_sight_of_one
from ...nav.surface import Surface
from ...world.arrays import FLAT, Floats, Ints, direction_of, flat_distance, length, shifted
from ...world.messages import Level, Message, OffbookError
from ...world.pairs import pairs_between
from ...world.stage import Stage

LONGEST_DROP = 6.0  # heights
SEARCH_RADII = (8, 30)
NOTICEABLE = 0.5  # radii
OTHER_LEVEL_WEIGHT = 6.0
WIDEST_HOLLOW = 2.2  # metres; anything wider is a room
HOLLOW_RAYS = 24
TOO_CLOSE = 0.97  # of the two radii


Box = tuple[Floats, Floats]


def fit_profiles(stage: Stage, bodies: Bodies, surface: Surface) -> list[Message]:
    """Drop everyone onto the floor, or give them one, and note which surface each walks on."""
    messages, floor = [], np.full(len(bodies.position), np.nan)
    walkers = bodies.walking | (stage.starts_offstage & ~bodies.kinematic & ~bodies.aloft)
    height = bodies.height[walkers]
    floor[walkers] = surface.floor_near(bodies.position[walkers], LONGEST_DROP * height, height)
    for row in np.flatnonzero(walkers).tolist():
        character, plane = stage.character_at(row), None
        if np.isnan(floor[row]):
            floor[row] = plane = round(float(bodies.position[row, 2]), 3)
            text = (
                f"There is no floor under {character.name}, so it walks on the plane it stands on."
            )
            messages.append(Message(Level.INFO, text, character.name))
        profile = Profile.of(
            character.radius, character.height, character.step_height, character.max_slope, plane
        )
        bodies.position[row, 2] = floor[row]
        bodies.profile[row] = surface.number_of(profile)
        bodies.route_radius[row] = profile.route_radius(character.radius)
    # With no floor for anybody, it is a blocking in an empty scene and no slip.
    return messages if len(messages) < walkers.sum() else []


def make_room(stage: Stage, bodies: Bodies, surface: Surface) -> list[Message]:
    """Move anyone who starts in the set, or in somebody else, to the nearest free spot."""
    free = np.flatnonzero(bodies.walking)
    asked = bodies.position.copy()
    profile, radius = bodies.profile[free], bodies.radius[free]
    nudged = surface.keep_clear(profile, asked[free], radius)
    nudged, clearance = surface.settle(profile, nudged)
    fits = clearance >= radius - 1e-3
    hollows = {
        row: box for row in free.tolist() if (box := _hollow_round(stage, bodies, surface, row))
    }
    fits &= ~np.isin(free, list(hollows))
    bodies.position[free[fits]] = nudged[fits]

    messages = []
    in_scenery = free[~fits | (flat_distance(nudged, asked[free]) > NOTICEABLE * radius)]
    for row in np.union1d(free[~fits], _in_others(bodies)).tolist():
        bodies.position[row] = _free_spot(stage, bodies, surface, row, hollows.get(row))
    for row in free[flat_distance(bodies.position, asked)[free] > NOTICEABLE * radius].tolist():
        name, moved = stage.character_at(row).name, flat_distance(bodies.position[row], asked[row])
        what = (
            _name_of_obstacle(stage, bodies, surface, row, asked[row])
            if row in in_scenery
            else "another character"
        )
        text = (
            f"{name} starts inside {what} and was moved {moved:.2f} m. "
            "Move it clear to choose the spot yourself."
        )
        messages.append(Message(Level.WARNING, text, name, stage.clock.first_frame))
    return messages


def _in_others(bodies: Bodies) -> Ints:
    here = np.flatnonzero(bodies.present & ~bodies.aloft)
    feet = bodies.position[here]
    me, other = (here[side] for side in pairs_between(feet, feet, 2 * bodies.radius.max(initial=0)))
    touch = TOO_CLOSE * (bodies.radius[me] + bodies.radius[other])
    inside = flat_distance(bodies.position[me], bodies.position[other]) < touch
    rise = bodies.position[other, 2] - bodies.position[me, 2]
    inside &= (rise < bodies.height[me]) & (-rise < bodies.height[other])
    return me[inside & bodies.walking[me] & (bodies.kinematic[other] | (other < me))]


def _hollow_round(stage: Stage, bodies: Bodies, surface: Surface, row: int) -> Box | None:
    """The bounds of a pillar or cupboard that a character is shut in, with its goal outside."""
    goals = stage.character_at(row).goals
    targets = [stage.targets[index].position for goal in goals for index in goal.targets]
    here = bodies.position[row]
    if not targets:
        return None
    chest = np.tile(here + np.array([0, 0, bodies.height[row] / 2]), (HOLLOW_RAYS, 1))
    rays = direction_of(np.arange(HOLLOW_RAYS) * 2 * np.pi / HOLLOW_RAYS)
    for tried in (slice(2), slice(None)):  # most are in the open, which two rays show
        hit, _ = surface.solids.tree.first_hits(
            chest[tried], shifted(chest, rays * 2 * WIDEST_HOLLOW)[tried]
        )
        if hit.min() < 0 or np.ptp(surface.solids.part_of[hit]):
            return None
    triangles = stage.scenery.triangles[stage.scenery.part_of == surface.solids.part_of[hit[0]]]
    low, high = triangles.min(axis=(0, 1))[:2], triangles.max(axis=(0, 1))[:2]
    wants_out = any((target[:2] < low).any() or (target[:2] > high).any() for target in targets)
    return (low, high) if wants_out and (high - low).min() <= WIDEST_HOLLOW else None


def _free_spot(
    stage: Stage, bodies: Bodies, surface: Surface, row: int, hollow: Box | None
) -> Floats:
    here, radius, profile = bodies.position[row], bodies.radius[row], int(bodies.profile[row])
    had_room = surface.settle(np.array([profile]), here[None])[1][0] >= radius - 1e-3
    for radii in SEARCH_RADII:
        span = np.array([radii * radius, radii * radius, bodies.height[row]])
        nodes, spots = surface.nodes_within(profile, here - span, here + span)
        spots = spots[surface.nodes["clearance"][nodes] >= 1.1 * radius]
        near = (np.abs(bodies.position - here) < span + 2 * bodies.radius.max()).all(axis=1)
        near &= bodies.present
        near[row] = False
        gaps = flat_distance(spots[:, None], bodies.position[near]) - bodies.radius[near]
        spots = spots[gaps.min(axis=1, initial=np.inf) >= 1.1 * radius]
        if hollow:
            spots = spots[((spots[:, :2] < hollow[0]) | (spots[:, :2] > hollow[1])).any(axis=1)]
        elif had_room:  # then it is only parting from someone, and must stay in the same room
            starts = np.tile(here, (len(spots), 1))
            spots = spots[in_sight_of_one(surface, profile, radius, starts, spots)]
        if len(spots):
            return spots[length((spots - here) * [1, 1, OTHER_LEVEL_WEIGHT]).argmin()]
    name = stage.character_at(row).name
    raise OffbookError(
        f"{name} has no room to stand anywhere near where it starts. It needs {2 * radius:.2f} m "
        f"across and {bodies.height[row]:.2f} m of headroom. "
        "Move it, or lower its Radius or Height.",
        name,
    )


def _name_of_obstacle(
    stage: Stage, bodies: Bodies, surface: Surface, row: int, asked: Floats
) -> str:
    knees = surface.step[bodies.profile[row]]
    low = np.minimum(asked, bodies.position[row]) + np.array([0, 0, knees])
    high = np.maximum(asked, bodies.position[row]) + np.array([0, 0, bodies.height[row]])
    margin = FLAT * bodies.radius[row]
    for grow in (0, 1):
        parts = surface.solids.part_of[
            surface.solids.tree.within(low - grow * margin, high + grow * margin)
        ]
        if len(parts):
            return f'"{stage.scenery.parts[np.bincount(parts).argmax()].name}"'
    return "the scenery"
