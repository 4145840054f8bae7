"""Throw a prop: to someone who catches it, onto or into something, at something, or away."""

from enum import Enum, auto
from functools import partial
from typing import NamedTuple

import numpy as np

from ...motion.bodies import NOBODY
from ...nav.sight import walk_straight
from ...vocabulary.things import NOTHING
from ...world.arrays import (
    FLAT,
    UP,
    Floats,
    Ints,
    Mask,
    angle_of,
    direction_of,
    flat_distance,
    length,
    shifted,
    shortest_turn,
)
from ...world.clock import STEP
from ...world.interactions import Handover, Manner, Use, as_point
from ...world.stage import CHEST_LEVEL, GRAVITY
from ...world.take import Happened
from ...world.work import Work
from ..finishing import fail
from ..interactions.approach import go_or_fail, in_view, spots_round, stay
from ..interactions.ballistics import (
    Arc,
    Collider,
    collider_for,
    fly,
    launch,
    parabola,
    probes_of,
    record_flight,
)
from ..interactions.furniture import LEVEL, floors_in, tops_for
from ..interactions.hands import (
    catch,
    change_hands,
    held_out,
    is_for_two_hands,
    lacks_prop,
    prop_to_use,
    turn_in_hand,
)
from ..interactions.interaction import (
    FACING,
    Interaction,
    is_at_rest,
    partner_of,
    target_of,
)
from ..interactions.places import WAYS_TO_TURN, is_solid
from ..order import HOME
from ..verb import Gaze, GoalItem, Needs, Verb
from ..view import View
from .give import has_full_hands
from .put_down import PUT_IN

WIND_UP = 20  # steps
# Shares of the thrower's height.
RANGE, NEAR_RANGE, TOO_NEAR, AWAY, AT_ITS_FEET = 5.0, 1.0, 0.75, 2.5, 0.7
UNDERARM, OVERARM, HELD_OUT = 0.6, 0.95, 0.27
ON_TARGET = 0.25  # metres
MIDDLE_HALF = np.array([0.25, 0.75])
BEFORE_A_SITTER = np.radians(50)
FROM_HERE, FROM_NEARER = 0, 1
"""Its attempts. After these, what was to go into a container is put there."""


class Intent(Enum):
    TO = auto()
    """Someone catches it, and on anything else it lands."""
    AT = auto()
    INTO = auto()


ELEVATIONS = {Intent.TO: (35, 50, 62, 18), Intent.AT: (12, 25, 45), Intent.INTO: (52, 62, 70)}
"""The degrees to try, above the straight line to the aim."""


class Throw(NamedTuple):
    release: Floats
    velocity: Floats
    arcs: list[Arc]
    miss: float
    """In metres. Zero will do."""


def _approach(view: View, row: int, intent: Intent) -> Work[None]:
    if lacks_prop(view, row, "throw"):
        return
    attempts, height = view.interactions.attempts[row], view.bodies.height[row]
    if attempts > FROM_NEARER:
        assert PUT_IN.interaction
        yield from PUT_IN.interaction.approach(view, row)
        return
    aim, here = _aim(view, row, intent), view.bodies.position[row]
    is_caught = _catcher(view, row, intent) != NOBODY
    is_in_range = TOO_NEAR * height * is_caught <= flat_distance(aim, here) <= RANGE * height
    sight = _in_sight_of(view, row, aim)
    if _is_aimless(view, row) or (
        attempts == FROM_HERE and is_in_range and in_view(view, row, here[None], sight[None])[0]
    ):
        stay(view, row, aim)
        return
    view.interactions.aim[row] = aim
    best = (RANGE / 2 if flat_distance(aim, here) > RANGE * height else NEAR_RANGE) * height
    spots = spots_round(view, row, sight, best, best + NEAR_RANGE * height / 2)
    if intent == Intent.INTO and not len(spots.points):
        view.interactions.attempts[row] = FROM_NEARER + 1
        yield from _approach(view, row, intent)
        return
    yield from go_or_fail(view, row, spots, _no_clear_throw(view, row))


def _no_clear_throw(view: View, row: int) -> str:
    name = view.stage.targets[prop_to_use(view, row)].name
    return (
        f'cannot throw "{name}" to {view.target_name(row)}: there is nowhere to stand with a '
        "clear throw. Clear the floor near it."
    )


def _is_aimless(view: View, row: int) -> bool:
    return bool(view.orders.about[row] == NOTHING and not view.orders[row].by_point)


def _catcher(view: View, row: int, intent: Intent) -> int:
    return partner_of(view, row) if intent == Intent.TO else NOBODY


def _in_sight_of(view: View, row: int, aim: Floats) -> Floats:
    """What must be seen to throw at a point. Of a container, that is its mouth."""
    index, prop = target_of(view, row), view.stage.targets[prop_to_use(view, row)]
    sight = aim + UP * max(prop.height / 2, LEVEL)
    if is_solid(view, index):
        top = _brim(view, index)
        sight[2] = top if top < view.bodies.position[row, 2] + view.bodies.height[row] else sight[2]
    return sight


def _aim(view: View, row: int, intent: Intent) -> Floats:
    """Where the prop's base is to go."""
    bodies, other, index = view.bodies, partner_of(view, row), target_of(view, row)
    here, height = bodies.position[row], bodies.height[row]
    if _is_aimless(view, row):
        far = AT_ITS_FEET if intent == Intent.AT else AWAY
        return _open_floor(view, row, far * height)
    if other != NOBODY:
        chest = CHEST_LEVEL * bodies.height[other]
        if view.interactions.seated[other]:
            return view.interactions.hips[other] + UP * (chest - bodies.height[other] / 2)
        return bodies.position[other] + UP * chest
    if not is_solid(view, index):
        return view.orders.point[row].copy() if index == HOME else view.things.base_of(index)
    target, prop = view.stage.targets[index], view.stage.targets[prop_to_use(view, row)]
    if intent != Intent.AT:
        tops = (floors_in if intent == Intent.INTO else tops_for)(target, prop.radius)
        tops = view.things.placed(index, tops)
        if len(tops := tops[tops[:, 2] < here[2] + height]):
            broadest = tops[np.abs(tops[:, 2] - np.sort(tops[:, 2])[len(tops) // 2]) < LEVEL]
            return np.asarray(broadest[length(broadest - broadest.mean(axis=0)).argmin()])
    return _face_of(view, index, here + UP * CHEST_LEVEL * height)


def _open_floor(view: View, row: int, distance: float) -> Floats:
    """Straight ahead, or else the nearest way round that is clear, or else the clearest."""
    (profile, radius), count = view.walker(row), len(WAYS_TO_TURN)
    starts = np.tile(view.bodies.position[row], (count, 1))
    ends = shifted(starts, direction_of(view.bodies.heading[row] + WAYS_TO_TURN) * distance)
    walkers = np.full(count, profile), np.full(count, radius)
    reached, _ = walk_straight(view.surface, *walkers, starts, ends)
    return np.asarray(reached[flat_distance(reached, starts).round(1).argmax()])


def _face_of(view: View, index: int, chest: Floats) -> Floats:
    """Where a line from a point to a solid's middle, as level as it may be, meets the solid."""
    target, things = view.stage.targets[index], view.things
    middle = things.base_of(index)
    middle[2] = np.clip(chest[2], *(middle[2] + target.height * MIDDLE_HALF))
    line = np.array([chest, middle]) - things.offset_of(index)
    [fraction] = target.footprint.first_hits(line[:1], line[1:])[1]
    return np.asarray(chest + (middle - chest) * fraction)


def _throw(view: View, row: int, intent: Intent) -> None:
    interactions, index = view.interactions, prop_to_use(view, row)
    attempts, catcher = interactions.attempts[row], _catcher(view, row, intent)
    if attempts > FROM_NEARER:
        assert PUT_IN.interaction
        PUT_IN.interaction.perform(view, row)
        return
    if catcher != NOBODY and has_full_hands(view, row, catcher, "throw"):
        return
    turn = turn_in_hand(view, row, index)
    throw = _best_throw(view, row, intent, turn)
    if throw.miss and not _is_aimless(view, row):
        if attempts == FROM_HERE or intent == Intent.INTO:
            interactions.attempts[row] += 1
            return
        if catcher != NOBODY:
            fail(view, row, _no_clear_throw(view, row))
            return
    step, is_caught = view.step + WIND_UP, catcher != NOBODY
    letting_go = Handover(index, row, None, step, WIND_UP, as_point(throw.release), turn)
    change_hands(view, letting_go, Happened.THREW)
    velocity = as_point(throw.velocity)
    view.log.add(Use(row, Manner.THROW, view.step, step, index, velocity, float(is_caught)))
    step = record_flight(view, row, index, step, throw.arcs)
    if is_caught:
        catch(view, catcher, index, step)
    elif intent != Intent.AT and is_solid(view, target_of(view, row)):
        brim = _brim(view, target_of(view, row))
        interactions.dropped_from[index] = np.append(view.things.base_of(index)[:2], brim)
    interactions.done_at[row] = interactions.busy_until[row] = max(interactions.done_at[row], step)


def _best_throw(view: View, row: int, intent: Intent, turn: float) -> Throw:
    """The first elevation that will do, or else the one that comes nearest."""
    index, aim = prop_to_use(view, row), view.interactions.aim[row]
    prop, catcher = view.stage.targets[index], _catcher(view, row, intent)
    here = view.interactions.whereabouts(view.bodies)[row]
    rows = [row] if catcher == NOBODY else [row, catcher]
    collider = collider_for(view, index, probes_of(prop, turn), np.array([here, aim]), rows)
    is_overarm = intent == Intent.AT and not is_for_two_hands(prop)
    level = OVERARM if is_overarm else CHEST_LEVEL if is_for_two_hands(prop) else UNDERARM
    heading = float(angle_of(aim - here))
    release = collider.furthest(*held_out(view, row, prop, heading, HELD_OUT, level))
    if catcher != NOBODY:
        inner, outer = held_out(view, catcher, prop, heading + np.pi, HELD_OUT, CHEST_LEVEL, 0)
        aim = collider.furthest(inner, outer)
    throws = []
    for elevation in np.radians(ELEVATIONS[intent]):
        seconds = np.sqrt(2 * flat_distance(aim, release) * np.tan(elevation) / GRAVITY)
        steps = max(round(seconds / STEP), 2)
        velocity = launch(release, aim, steps)
        if catcher == NOBODY:
            arcs = fly(collider, release, velocity)
            miss = _miss(view, row, intent, arcs)
        else:
            arcs = [Arc(aim, steps, velocity[2])]
            miss = _blocked(collider, release, velocity, steps)
        throws.append(Throw(release, velocity, arcs, miss))
        if not miss:
            break
    return min(throws, key=lambda throw: throw.miss)


def _blocked(collider: Collider, release: Floats, velocity: Floats, steps: int) -> float:
    return np.inf if collider.sweep(parabola(release, velocity, np.arange(steps + 1.0))) else 0.0


def _miss(view: View, row: int, intent: Intent, arcs: list[Arc]) -> float:
    """By how far a flight fails to hit the aim, or to end on the level that was aimed at."""
    if not arcs:
        return np.inf
    aim, index = view.interactions.aim[row], target_of(view, row)
    prop = view.stage.targets[prop_to_use(view, row)]
    if intent == Intent.AT:
        other = partner_of(view, row)
        size = prop.radius + (view.bodies.radius[other] if other != NOBODY else 0)
        return max(float(length(arcs[0].end - aim)) - size - ON_TARGET, 0)
    offset = arcs[-1].end - aim
    if intent == Intent.INTO:
        return 0.0 if is_solid(view, index) and _is_inside(view, index, arcs[-1].end) else np.inf
    is_there = abs(offset[2]) < ON_TARGET / 2 and length(offset * FLAT) < 2 * ON_TARGET
    return 0.0 if is_there else float(length(offset))


def _is_inside(view: View, container: int, point: Floats) -> bool:
    floors = view.things.placed(container, floors_in(view.stage.targets[container], 0))
    is_over = flat_distance(floors, point).min(initial=np.inf) < 2 * LEVEL
    return bool(is_over and point[2] < _brim(view, container) - 2 * LEVEL)


def _brim(view: View, index: int) -> float:
    """The level just over a target."""
    return float(view.things.base_of(index)[2] + view.stage.targets[index].height + LEVEL)


def _hail(view: View, throwers: Ints) -> Mask:
    """Stop and turn the catchers of those who stand ready, and return whose catcher is ready."""
    bodies, interactions = view.bodies, view.interactions
    is_ready = np.ones(len(throwers), dtype=bool)
    for place, row in enumerate(throwers.tolist()):
        if (other := partner_of(view, row)) == NOBODY:
            continue
        rows, there = np.array([other]), interactions.whereabouts(bodies)[other]
        heading = angle_of(bodies.position[row] - there)
        if view.paths.is_still[row]:
            view.navigation.pause(rows, float(heading))
            interactions.aim[row] = _aim(view, row, Intent.TO)
        faces = abs(shortest_turn(heading - bodies.heading[other])) < FACING
        is_set = (faces or bodies.kinematic[other]) and is_at_rest(bodies, rows)[0]
        is_ready[place] = is_set and np.isinf(interactions.busy_until[other])
    return is_ready


def _keep_aim(view: View, throwers: Ints) -> Mask:
    """One who is thrown at may be walking."""
    for row in throwers.tolist():
        if partner_of(view, row) != NOBODY:
            view.interactions.aim[row] = _aim(view, row, Intent.AT)
    return np.ones(len(throwers), dtype=bool)


def _throw_seated(view: View, row: int, intent: Intent) -> bool:
    """At what is before it and in range."""
    interactions, bodies = view.interactions, view.bodies
    if prop_to_use(view, row) == NOTHING or interactions.attempts[row] != FROM_HERE:
        return False
    interactions.aim[row] = aim = _aim(view, row, intent)
    turn = shortest_turn(angle_of(aim - interactions.hips[row]) - bodies.heading[row])
    if (
        abs(turn) > BEFORE_A_SITTER
        or flat_distance(aim, bodies.position[row]) > RANGE * bodies.height[row]
    ):
        return False
    if intent != Intent.TO or _hail(view, np.array([row]))[0]:
        _throw(view, row, intent)
    return True


def _interaction(intent: Intent) -> Interaction:
    return Interaction(
        partial(_approach, intent=intent),
        partial(_throw, intent=intent),
        partial(_throw_seated, intent=intent),
        _hail if intent == Intent.TO else _keep_aim,
    )


_GOAL = GoalItem(
    14,
    "Throw what it carries: to an agent, onto a solid, to an empty, or ahead",
    "SPHERECURVE",
    ("target", "start_frame", "speed"),
)
THROW = Verb(
    29, "throw", _interaction(Intent.TO), needs=Needs.TARGET_OR_NOT, gaze=Gaze.ALWAYS, goal=_GOAL
)
THROW_AT = Verb(
    30, "throw at", _interaction(Intent.AT), needs=Needs.TARGET_OR_NOT, gaze=Gaze.ALWAYS
)
THROW_IN = Verb(31, "throw in", _interaction(Intent.INTO), gaze=Gaze.ALWAYS)
