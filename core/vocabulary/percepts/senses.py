"""Offbook's own percepts."""

import math

import numpy as np

from ...world.arrays import Floats, Ints, Mask, length
from ...world.spelling import plain
from ...world.stage import Shape
from ..things import NOTHING
from . import nearby
from .conditions import Scope
from .moment import Moment
from .registry import About, Noticed, built_in

SIGHT = Scope(15.0, math.radians(240), hidden=True)
EARSHOT = Scope(15.0, hidden=False)
NEARNESS = Scope(1.5, hidden=False)
REACH, TOUCH = 1.5, 0.25  # of the observer's radius
LATELY = 1.0  # seconds for which something that happened is still news
MOVING = 0.1  # metres a second
HEARD_MOVING = 2.0
UNDER_PLACE = 0.5  # metres that a place may float above the ground
OVER_PLACE = 2.0  # how high a flat place reaches


def _notice(moment: Moment, rows: Ints, wanted: Mask, scope: Scope) -> Noticed:
    entity, _ = nearby.nearest(moment, rows, wanted, scope)
    return Noticed(entity != NOTHING, entity)


def _within_radii(moment: Moment, rows: Ints, word: str, scope: Scope, radii: float) -> Noticed:
    """With no range given, each observer's own size sets it."""
    wanted = moment.called(word) & moment.present
    if scope.range is not None:
        return _notice(moment, rows, wanted, scope)
    limit = radii * moment.rounding[rows]
    widest = Scope(float(limit.max(initial=0))).over(scope)
    entity, gap = nearby.nearest(moment, rows, wanted, widest)
    return Noticed(gap <= limit, np.where(gap <= limit, entity, NOTHING))


@built_in("see", About.THING, SIGHT)
def see(moment: Moment, rows: Ints, word: str, scope: Scope) -> Noticed:
    """It is in view, and no scenery is in the way"""
    return _notice(moment, rows, moment.called(word) & moment.present, scope)


@built_in("hear", About.THING, EARSHOT)
def hear(moment: Moment, rows: Ints, word: str, scope: Scope) -> Noticed:
    """It is speaking, making an action's sound, or moving faster than 2 m/s"""
    loud = moment.noisy | (length(moment.velocity) > HEARD_MOVING)
    return _notice(moment, rows, moment.called(word) & moment.present & loud, scope)


@built_in("near", About.THING, NEARNESS)
def near(moment: Moment, rows: Ints, word: str, scope: Scope) -> Noticed:
    """It is close by, on any side"""
    return _notice(moment, rows, moment.called(word) & moment.present, scope)


@built_in("reach", About.THING)
def reach(moment: Moment, rows: Ints, word: str, scope: Scope) -> Noticed:
    """It is close enough to eat or to take"""
    return _within_radii(moment, rows, word, scope, REACH)


@built_in("touch", About.THING)
def touch(moment: Moment, rows: Ints, word: str, scope: Scope) -> Noticed:
    """The two bodies meet"""
    return _within_radii(moment, rows, word, scope, TOUCH)


@built_in("destroyed", About.THING, NEARNESS)
def destroyed(moment: Moment, rows: Ints, word: str, scope: Scope) -> Noticed:
    """One close by was consumed within the last second"""
    ago = moment.now - moment.things.destroyed_at
    return _notice(moment, rows, moment.called(word) & (ago >= 0) & (ago < LATELY), scope)


@built_in("exists", About.THING)
def exists(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """There is one anywhere in the scene"""
    return np.full(len(rows), (moment.called(word) & moment.present).any())


@built_in("in", About.PLACE)
def inside(moment: Moment, rows: Ints, word: str, scope: Scope) -> Noticed:
    """It is inside a place"""
    entity = np.full(len(rows), NOTHING)
    for place in np.flatnonzero(moment.called(word) & moment.present).tolist():
        target = moment.stage.targets[place - moment.bodies] if place >= moment.bodies else None
        if target is None or target.shape not in (Shape.PLACE, Shape.SOLID):
            continue
        offset, half = moment.position[rows] - moment.middle[place], moment.half[place]
        top = max(half[2], OVER_PLACE - half[2])
        level = (offset[:, 2] >= -half[2] - UNDER_PLACE) & (offset[:, 2] <= top)
        maybe = np.flatnonzero(level & (np.abs(offset[:, :2]) <= half[:2]).all(axis=1))
        moved = moment.position[place] - target.position
        entity[maybe[target.footprint.covers(moment.position[rows[maybe]] - moved)]] = place
    return Noticed(entity != NOTHING, entity)


@built_in("doing", About.WORD)
def doing(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """Its table's current action, or the clip that it was told to play, has this name"""
    named = np.zeros(len(rows), dtype=bool)
    actions, clips = (
        (moment.drives.actions, moment.drives.action),
        (moment.purposes, moment.row_clip),
    )
    for names, numbers in (actions, clips):
        matches = np.array([*(plain(name) == plain(word) for name in names), False])
        named |= moment.of_bodies(matches[numbers])[rows]
    return named


@built_in("event", About.WORD)
def event(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """A marker or an event of this name, or its own "arrived", came within the last second"""
    return moment.since(word)[rows] < LATELY


@built_in("after", About.WORD)
def after(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """A marker or an event of this name has come, however long ago"""
    return np.isfinite(moment.since(word)[rows])


@built_in("moving")
def moving(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """It is going somewhere"""
    return length(moment.velocity[rows]) > MOVING


@built_in("aloft")
def aloft(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """It is flying or swimming"""
    return moment.of_bodies(moment.row_aloft)[rows]


@built_in("speaking")
def speaking(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """It is speaking, or making an action's sound"""
    return moment.noisy[rows]


@built_in("always")
def always(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """Holds at all times"""
    return np.ones(len(rows), dtype=bool)


@built_in("drive", About.WORD, measures=True)
def drive(moment: Moment, rows: Ints, word: str, scope: Scope) -> Floats:
    """The level of a drive, from 0 to 1"""
    levels = moment.drives.levels.get(plain(word))
    return np.zeros(len(rows)) if levels is None else moment.of_bodies(levels)[rows]


@built_in("distance", About.THING, measures=True)
def distance(moment: Moment, rows: Ints, word: str, scope: Scope) -> Noticed:
    """Metres to the nearest one"""
    entity, gap = nearby.nearest(moment, rows, moment.called(word) & moment.present, scope)
    return Noticed(gap, entity)


@built_in("count", About.THING, NEARNESS, measures=True)
def count(moment: Moment, rows: Ints, word: str, scope: Scope) -> Floats:
    """How many are close by"""
    return nearby.count(moment, rows, moment.called(word) & moment.present, scope).astype(float)


@built_in("speed", measures=True)
def speed(moment: Moment, rows: Ints, word: str, scope: Scope) -> Floats:
    """Its speed, in metres a second"""
    return length(moment.velocity[rows])


@built_in("time", measures=True)
def time(moment: Moment, rows: Ints, word: str, scope: Scope) -> Floats:
    """Seconds since the simulation began"""
    return np.full(len(rows), moment.now)


@built_in("frame", measures=True)
def frame(moment: Moment, rows: Ints, word: str, scope: Scope) -> Floats:
    """The timeline's frame"""
    return np.full(len(rows), moment.stage.clock.frame(moment.now))
