"""Whom a change reaches, besides those who are told something new."""

import numpy as np

from ...motion.bodies import STILL_SPEED, Bodies
from ...orders.arbitration import Layer
from ...orders.traits import INTERACTS
from ...orders.view import View
from ...world.arrays import Floats, Ints, Mask, flat_distance, length, shifted
from ...world.clock import STEPS_PER_SECOND
from ...world.groups import NO_TARGET
from ...world.interactions import GRIPPING, Manner, Use
from ...world.journal import Column, Entry
from ...world.pairs import pairs_between
from .playheads import SAME_SPOT, Playheads
from .record import Record

AHEAD = np.arange(0, 2 * STEPS_PER_SECOND, 3)  # steps over which a meeting is seen coming
TOO_NEAR = 0.85  # of the two radii
COMING_TO = 2.0  # metres from a door, or from furniture
HELD_UP = 1.0  # seconds
IN_THE_WAY = 1.5  # times the two radii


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


def miscued(view: View, record: Record, heads: Playheads, story: Layer) -> Ints:
    """Single characters whom a story brings on or takes off at another step than it did."""
    rows = np.flatnonzero(heads.follows[: len(view.stage.characters)])
    is_wanted = view.bodies.present.copy()
    for leaving in story.exits:
        is_wanted[leaving] = False
    for entrance in story.entrances:
        is_wanted[entrance.rows] = True
    was_there = record.was_present[np.minimum(heads.then(view, rows) + 1, record.last), rows]
    rows = rows[was_there != is_wanted[rows]]
    return (
        np.setdiff1d(rows, [entity for entity, _ in record.take.destroyed]) if len(rows) else rows
    )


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
    for index, door in view.interactions.doors.items():
        rows = _going_by(bodies, heads, shifted(door.hinge, door.leaf / 2), COMING_TO)
        if not (door.is_a_way and len(rows)):
            continue
        swings, begun = _begun(record, Manner.SWING, index, heads.then(view, rows))
        was_open = np.array([False, *(use.amount != 0 for use in swings)])[begun]
        found.append(rows[was_open != (door.angle != 0)])
    return np.concatenate(found)


def at_moved_furniture(view: View, record: Record, heads: Playheads) -> Ints:
    """Those who are coming to something that has been slid to where it then was not."""
    bodies, found = view.bodies, [np.zeros(0, dtype=int)]
    for index in view.stage.furniture:
        target, base = view.stage.targets[index], view.things.base_of(index)
        size = flat_distance(target.triangles, target.position).max(initial=0)
        rows = _going_by(bodies, heads, base, size + COMING_TO)
        if len(rows):
            slides, begun = _begun(record, Manner.SLIDE, index, heads.then(view, rows))
            was_at = np.array([target.position, *(use.point for use in slides)])[begun]
            found.append(rows[flat_distance(was_at, base) > SAME_SPOT])
    return np.concatenate(found)


def _going_by(bodies: Bodies, heads: Playheads, point: Floats, distance: float) -> Ints:
    going = heads.follows & bodies.present & (length(bodies.velocity) > STILL_SPEED)
    return np.flatnonzero(going & (flat_distance(bodies.position, point) < distance))


def _begun(record: Record, manner: str, prop: int, steps: Ints) -> tuple[list[Use], Ints]:
    """The recorded uses of a thing, and how many had been reached for by each of some steps."""
    uses = [use for use in record.take.uses if use.manner == manner and use.prop == prop]
    return uses, np.searchsorted([use.start - GRIPPING for use in uses], steps)


def on_a_collision_course(view: View, record: Record, heads: Playheads, solid: Mask) -> Ints:
    """Those whom the record would now walk into someone.

    One who is late looks out for everybody. One on time looks out for those who cannot dodge it.
    """
    bodies, singles = view.bodies, len(view.stage.characters)
    solid = solid & bodies.present
    is_free, is_on_time = heads.follows & ~bodies.is_held, heads.follows & (heads.lag == 0)
    cannot_dodge = bodies.is_held | (length(bodies.velocity) < STILL_SPEED)
    cannot_dodge[:singles] |= bodies.tracked[:singles]
    late = _walking_into(view, record, heads, is_free & ~is_on_time, solid)
    in_the_way = solid & cannot_dodge & ~is_on_time
    on_time = _walking_into(view, record, heads, is_free & is_on_time & solid, in_the_way)
    return np.concatenate([late, on_time])


def _walking_into(view: View, record: Record, heads: Playheads, who: Mask, whom: Mask) -> Ints:
    rows, others, radius = np.flatnonzero(who), np.flatnonzero(whom), view.bodies.radius
    if not (len(rows) and len(others)):
        return rows[:0]
    own, theirs = (_ways_ahead(view, record, heads, each) for each in (rows, others))
    gaps = length(own[:, :, None] - theirs[:, None])
    hits = (gaps < TOO_NEAR * (radius[rows, None] + radius[others])).any(axis=0)
    hits &= ~heads.is_in_step(rows[:, None], others)
    hits &= (length(own[-1] - own[0]) > SAME_SPOT)[:, None]
    one, other = np.nonzero(hits)
    # Two who were as near in the record, as for a hug, are meant to be.
    steps = np.minimum(heads.then(view, rows[one]) + AHEAD[:, None], record.last)
    before = length(own[:, one] - record.take.position[steps, others[other]])
    before[~(record.was_present[steps, others[other]] & record.known[others[other]])] = np.inf
    return rows[one[gaps[:, one, other].min(axis=0) < before.min(axis=0) - SAME_SPOT]]


def _ways_ahead(view: View, record: Record, heads: Playheads, rows: Ints) -> Floats:
    """By step ahead and row. One who is simulated is taken to stay where it is."""
    steps = np.minimum(heads.then(view, rows) + AHEAD[:, None], record.last)
    recorded = record.take.position[steps, rows]
    ways = np.where(heads.follows[rows, None], recorded, view.bodies.position[rows])
    for place in np.flatnonzero(np.isin(rows, [*view.stage.tracks])).tolist():
        keyed = view.stage.tracks[rows[place]].position
        ways[:, place] = keyed[np.minimum(view.step + AHEAD, len(keyed) - 1)]
    return ways


def in_the_way(view: View, heads: Playheads) -> Ints:
    """Those who stand where someone who is simulated cannot get by."""
    bodies = view.bodies
    stuck = np.flatnonzero(bodies.walking & (bodies.stalled > HELD_UP))
    if not len(stuck):
        return stuck
    still = np.flatnonzero(heads.follows & bodies.present & (length(bodies.velocity) < STILL_SPEED))
    reach = IN_THE_WAY * 2 * bodies.radius.max()
    one, other = pairs_between(bodies.position[stuck], bodies.position[still], reach)
    stuck, still = stuck[one], still[other]
    gaps = length(bodies.position[still] - bodies.position[stuck])
    return still[gaps < IN_THE_WAY * (bodies.radius[still] + bodies.radius[stuck])]
