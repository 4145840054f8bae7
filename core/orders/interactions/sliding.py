"""Slides a chair or a crate over the floor. Whoever has hold of it walks with it."""

from typing import NamedTuple

import numpy as np

from ...nav.sight import walk_straight
from ...vocabulary.things import NOTHING
from ...world.arrays import (
    Floats,
    angle_of,
    direction_of,
    flat_distance,
    left_of,
    length,
    shifted,
    turned,
)
from ...world.clock import STEPS_PER_SECOND
from ...world.interactions import GRIPPING, Manner, Use, as_point
from ...world.stage import CHEST_LEVEL
from ...world.work import Work
from ..finishing import fail
from ..interaction_state import Glide
from ..view import View
from .approach import STANDING_CLEARANCE, Spots, crowding, go_or_fail
from .ballistics import OVERHANG, collider_for, probes_of
from .furniture import LEG_ROOM, room_before, seats_on, squared_sides
from .hands import move_prop
from .interaction import occupy, target_of

SHORT_WAY, FURTHEST, NOT_WORTH_IT = 0.6, 1.1, 0.05  # metres
PACE = 0.5  # metres a second
STANDS_OFF = np.array(
    [0.26, 0.3, 0.2]
)  # of the height, from the side that it holds: the best first
PROBES_ACROSS = 40
WIDEST_HANDS = 0.2  # metres to either side
RIM = 0.02  # metres in from an edge, where a hand lies
FIRMLY = 0.04  # metres of height over which a side is taken to be one surface


class Hold(NamedTuple):
    point: Floats
    """Between the hands."""
    inwards: Floats
    """Flat: from the side that is held to the far one."""
    half_width: float


def holds_on(view: View, row: int) -> list[Hold]:
    """The back of a chair, or each side of anything else."""
    index, things = target_of(view, row), view.things
    target, turn = view.stage.targets[index], things.turned.get(index, 0.0)
    seats = seats_on(target)
    has_a_back = seats is not None and len(np.unique(seats.fronts, axis=0)) == 1
    sides = seats.fronts[:1] if seats and has_a_back else squared_sides(target.triangles[..., :2])
    points = probes_of(target, 0.0, PROBES_ACROSS)
    level = min(target.height, CHEST_LEVEL * view.bodies.height[row])
    rim = points[points[:, 2] > min(level, points[:, 2].max()) - FIRMLY]
    holds = []
    for inwards in sides:
        aside, edge = rim[:, :2] @ left_of(inwards), (rim[:, :2] @ inwards).min()
        flat = inwards * (edge + RIM * (level == target.height))
        flat += left_of(inwards) * (aside.min() + aside.max()) / 2
        point = things.base_of(index) + turned(np.append(flat, level), turn)
        half_width = float(np.clip(np.ptp(aside) / 2 - 2 * RIM, RIM, WIDEST_HANDS))
        holds.append(Hold(point, direction_of(angle_of(inwards) + turn), half_width))
    return holds


def go_to_slide(view: View, row: int, deed: str) -> Work[tuple[Floats, Floats] | None]:
    """Set off for a side of the order's target. Returns the spot, and the way from that to it."""
    index, cannot = target_of(view, row), f"cannot {deed} {view.target_name(row)}"
    if why := _why_stuck(view, row, index):
        fail(view, row, f"{cannot}: {why}")
        return None
    holds, (profile, radius) = holds_on(view, row), view.walker(row)
    ways = np.repeat([hold.inwards for hold in holds], len(STANDS_OFF), axis=0)
    back = np.tile(STANDS_OFF, len(holds))[:, None] * view.bodies.height[row]
    feet = shifted(np.repeat([hold.point for hold in holds], len(STANDS_OFF), axis=0), -ways * back)
    feet[:, 2] = view.things.base_of(index)[2]
    feet, clearance = view.surface.settle(np.full(len(feet), profile), feet)
    roomy = np.flatnonzero(clearance >= STANDING_CLEARANCE * radius)
    roomy = roomy[np.unique(roomy // len(STANDS_OFF), return_index=True)[1]]
    spots = Spots(feet[roomy], crowding(view, row, feet[roomy]))
    complaint = f"{cannot}: there is no room to stand behind it. Clear the floor there."
    spot = yield from go_or_fail(view, row, spots, complaint)
    return None if spot is None else (spot, (ways * back)[flat_distance(feet, spot).argmin()])


def _why_stuck(view: View, row: int, index: int) -> str:
    interactions = view.interactions
    if index < 0 or not view.stage.targets[index].is_prop or index in interactions.doors:
        return "it is not free to move. Remove its keys and constraints, or name something else."
    users = np.flatnonzero(interactions.seated & (interactions.seat == index)).tolist()
    users += [other for other, glide in interactions.glides.items() if glide.prop == index]
    if users := [k for k in (*users, interactions.holder_of(index)) if k not in (NOTHING, row)]:
        return f"{view.name(users[0])} is using it. Move it sooner, or later."
    if interactions.holder_of(index) == row:
        return "it is being carried. Put it down first."
    return ""


def slide(view: View, row: int, away: bool, deed: str) -> bool:
    """As far as is wanted and there is room for. With no room, the order fails."""
    bodies, index, now = view.bodies, target_of(view, row), view.step
    if why := _why_stuck(view, row, index):
        fail(view, row, f"cannot {deed} {view.target_name(row)}: {why}")
        return False
    here, base = bodies.position[row].copy(), view.things.base_of(index)
    hold = min(holds_on(view, row), key=lambda each: flat_distance(each.point, here))
    wanted = np.append(hold.inwards, 0) * (1 if away else -1) * _distance(view, index, away)
    offset = _room_for(view, row, index, wanted, away)
    if length(offset) < NOT_WORTH_IT:
        fail(view, row, f"cannot {deed} {view.target_name(row)}: something is in the way. Move it.")
        return False
    start = now + GRIPPING
    end = start + max(round(float(length(offset)) / PACE * STEPS_PER_SECOND), GRIPPING)
    occupy(view, row, end + GRIPPING - now)
    point, half_width = as_point(hold.point), hold.half_width
    view.log.add(Use(row, Manner.GRIP, now, end + GRIPPING, index, point, half_width))
    view.log.add(Use(row, Manner.SLIDE, start, end, index, as_point(base + offset)))
    if not bodies.tracked[row]:
        view.interactions.glides[row] = Glide(
            start, end, here, offset, bodies.heading[row], 0, index
        )
    move_prop(view, index, base + offset, end + GRIPPING)
    return True


def _distance(view: View, index: int, away: bool) -> float:
    """A chair goes right under its table, and comes out far enough to be sat on."""
    seats = seats_on(view.stage.targets[index])
    if seats is None or len(seats.hips) > 1:
        return SHORT_WAY
    edge, turn = view.things.placed(index, seats.edges[0]), view.things.turned.get(index, 0.0)
    front = direction_of(angle_of(seats.fronts[0]) + turn)
    room = room_before(edge, front, view.sight.still)
    if np.isinf(room):
        return SHORT_WAY
    return FURTHEST if away else max(LEG_ROOM - room, SHORT_WAY / 2)


def _room_for(view: View, row: int, index: int, offset: Floats, away: bool) -> Floats:
    """As much of an offset as the thing and whoever moves it can go."""
    target, base = view.stage.targets[index], view.things.base_of(index)
    probes = probes_of(target, view.things.turned.get(index, 0.0), PROBES_ACROSS)
    # Its feet ride over a rug.
    probes[:, 2] = np.maximum(probes[:, 2], OVERHANG)
    collider = collider_for(view, index, probes, base[None], [row])
    offset = collider.furthest(base, base + offset) - base
    if away:
        floor = view.surface.floor_near((base + offset)[None], OVERHANG, OVERHANG)
        has_a_floor = not np.isnan(view.surface.floor_near(base[None], OVERHANG, OVERHANG)[0])
        return offset * (not has_a_floor or not np.isnan(floor[0]))
    here, (profile, radius) = view.bodies.position[[row]], view.walker(row)
    [reached], _ = walk_straight(
        view.surface, np.array([profile]), np.array([radius]), here, here + offset
    )
    return np.append((reached - here[0])[:2], 0)
