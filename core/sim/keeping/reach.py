"""Whom a change reaches, besides those who are told something new."""

import numpy as np

from ...motion.bodies import STILL_SPEED
from ...orders.traits import where
from ...orders.view import View
from ...world.arrays import Floats, Ints, Mask, flat_distance, length, shifted
from ...world.clock import STEPS_PER_SECOND
from ...world.groups import NO_TARGET
from ...world.interactions import GRIPPING, Manner
from ...world.journal import Column, Entry
from .playheads import SAME_SPOT, Playheads
from .record import Record

AHEAD = np.arange(0, 2 * STEPS_PER_SECOND, 3)  # steps over which a meeting is seen coming
TOO_NEAR = 0.85  # of the two radii
AT_A_DOOR = 2.0  # metres
HELD_UP = 1.0  # seconds
IN_THE_WAY = 1.5  # times the two radii
INTERACTS = where(lambda verb: verb.interaction is not None)


def displaced(view: View, record: Record, entities: Ints, then: Ints | int) -> Mask:
    """Whether some bodies are elsewhere than the record has them at some steps."""
    bodies, then = view.bodies, np.minimum(then, record.last)
    gaps = length(bodies.position[entities] - record.take.position[then, entities])
    is_there = record.was_present[then, entities]
    return ((gaps > SAME_SPOT) & is_there) | (bodies.present[entities] != is_there)


def minding_the_moved(view: View, record: Record, heads: Playheads) -> Ints:
    """Those whose orders are about someone who is not as it was."""
    orders = view.orders
    minds = heads.follows & orders.is_running & (orders.about >= 0)
    rows = np.flatnonzero(minds & (orders.about < len(minds)))
    rows = rows[~heads.is_in_step(rows, orders.about[rows])]
    if not len(rows):
        return rows
    others = orders.about[rows]
    is_moved = displaced(view, record, others, heads.then(view, rows)) | ~record.known[others]
    return rows[is_moved | (INTERACTS[orders.verb[rows]] & ~view.bodies.tracked[others])]


def partners_out_of_step(view: View, record: Record, heads: Playheads) -> Ints:
    """Those whom someone now comes up to at another time, and those to whom nobody now comes."""
    orders, (comers, hosts, first, last) = view.orders, record.meetings.T
    then = heads.then(view, hosts)
    let_down = hosts[(first <= then) & (then <= last) & ~heads.is_in_step(comers, hosts)]
    comes = orders.is_running & INTERACTS[orders.verb] & ~heads.follows & ~view.bodies.tracked
    called = orders.about[comes & (orders.about >= 0) & (orders.about < len(comes))]
    return np.concatenate([let_down, called])


def spared(view: View, record: Record, heads: Playheads) -> Ints:
    """Those who were eaten at this step, by someone who now does otherwise."""
    entries = record.entries_at(min(view.step, record.last))
    meals = entries[entries[:, Column.KIND] == Entry.ATE]
    meals = meals[(meals[:, Column.ABOUT] >= 0) & (meals[:, Column.ABOUT] < len(heads.follows))]
    return meals[~heads.is_in_step(meals[:, Column.ROW], meals[:, Column.ABOUT]), Column.ABOUT]


def led_astray(view: View, record: Record) -> Ints:
    """The members of groups that follow, seek or shun a character who is not as it was."""
    stage, rows = view.stage, [np.zeros(0, dtype=int)]
    for group in (group for crowd in stage.crowds for group in crowd.plan.groups):
        targets = [k for k in (group.leader, group.attraction, group.repulsion) if k != NO_TARGET]
        entities = view.things.of_targets(np.array(targets, dtype=int))
        if displaced(view, record, entities[entities < len(view.bodies)], view.step).any():
            rows.append(stage.group_rows(group.name))
    return np.concatenate(rows)


def at_changed_doors(view: View, record: Record, heads: Playheads) -> Ints:
    """Those who are coming to a door that is shut where it was open, or the other way about."""
    bodies, found = view.bodies, [np.zeros(0, dtype=int)]
    going = heads.follows & bodies.present & (length(bodies.velocity) > STILL_SPEED)
    for index, door in view.interactions.doors.items():
        near = flat_distance(bodies.position, shifted(door.hinge, door.leaf / 2)) < AT_A_DOOR
        if not (door.is_a_way and len(rows := np.flatnonzero(going & near))):
            continue
        swings = [u for u in record.take.uses if u.manner == Manner.SWING and u.prop == index]
        # A door's angle changes as a hand reaches for it.
        begun = np.searchsorted([u.start - GRIPPING for u in swings], heads.then(view, rows))
        was_open = np.array([False, *(use.amount != 0 for use in swings)])[begun]
        found.append(rows[was_open != (door.angle != 0)])
    return np.concatenate(found)


def on_a_collision_course(view: View, record: Record, heads: Playheads, solid: Mask) -> Ints:
    """Those who follow the record late or early, and so would walk into someone."""
    bodies = view.bodies
    late = np.flatnonzero(heads.follows & (heads.lag != 0) & ~bodies.is_held)
    others = np.flatnonzero(solid & bodies.present)
    if not (len(late) and len(others)):
        return late[:0]

    def places(rows: Ints) -> Floats:
        steps = np.minimum(heads.then(view, rows) + AHEAD[:, None], record.last)
        ahead = record.take.position[steps, rows]
        return np.where(heads.follows[rows, None], ahead, bodies.position[rows])

    own = places(late)
    gaps = length(own[:, :, None] - places(others)[:, None]).min(axis=0)
    hits = gaps < TOO_NEAR * (bodies.radius[late, None] + bodies.radius[others])
    hits &= ~heads.is_in_step(late[:, None], others)
    return late[hits.any(axis=1) & (length(own[-1] - own[0]) > SAME_SPOT)]


def in_the_way(view: View, heads: Playheads) -> Ints:
    """Those who stand where someone who is simulated cannot get by."""
    bodies = view.bodies
    stuck = np.flatnonzero(bodies.walking & (bodies.stalled > HELD_UP))
    still = np.flatnonzero(heads.follows & bodies.present & (length(bodies.velocity) < STILL_SPEED))
    gaps = length(bodies.position[still, None] - bodies.position[stuck])
    touch = bodies.radius[still, None] + bodies.radius[stuck]
    return still[(gaps < IN_THE_WAY * touch).any(axis=1)]
