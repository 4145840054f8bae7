"""Members sit down in their own seats and get up from them, any number at once."""

import numpy as np

from ...motion.bodies import Control
from ...world.arrays import UP, Floats, Ints, groups_of, smoothstep
from ...world.clips import NO_CLIP
from ...world.clock import STEP
from ...world.interactions import SIT, SIT_DOWN, STAND_UP, steps_to
from ...world.take import Event, Happened
from ..seat_rows import SEAT_LEVEL
from ..seat_state import Phase
from ..view import View

CUSHION = 0.04  # metres by which hips may sink in, before the feet leave the floor


def be_seated(view: View, rows: Ints, since: int) -> None:
    """Before the first step."""
    seats = view.interactions.own_seats
    feet, heading = seats.places.feet[seats.seat[rows]], seats.places.heading[seats.seat[rows]]
    view.bodies.take_control(rows, Control.INTERACTION)
    view.bodies.impose(rows, position=feet + _onto_the_seat(view, rows), heading=heading)
    view.navigation.stand(rows)
    _note_seated(view, rows, since)
    _settle(view, rows)


def sit_down(view: View, rows: Ints) -> None:
    """For those who stand before their seats."""
    _begin(view, rows, Phase.SITTING_DOWN, SIT_DOWN)
    _note_seated(view, rows, view.step)


def rise(view: View, rows: Ints) -> None:
    _begin(view, rows, Phase.RISING, STAND_UP)
    view.interactions.seated[rows] = False
    for row in rows.tolist():
        view.log.add(Event(view.now, row, Happened.STOOD_UP, ""))


def carry_on(view: View) -> None:
    """Move on by a step those who are rising or sitting down."""
    interactions, seats = view.interactions, view.interactions.own_seats
    if not len(rows := np.flatnonzero(seats.is_in_between)):
        return
    since, until, rises = seats.since[rows], seats.until[rows], seats.are(Phase.RISING)[rows]
    before, after = (smoothstep((view.step + k - since) / (until - since)) for k in (0, 1))
    share = np.where(rises, before - after, after - before)
    moved = view.bodies.position[rows] + _onto_the_seat(view, rows) * share[:, None]
    view.bodies.impose(rows, position=moved)
    is_over = view.step + 1 >= until
    _settle(view, rows[is_over & ~rises])
    risen = rows[is_over & rises]
    seats.phase[risen], interactions.posture[risen] = Phase.STANDING, NO_CLIP


def _begin(view: View, rows: Ints, phase: Phase, purpose: str) -> None:
    seats = view.interactions.own_seats
    seats.phase[rows], seats.since[rows] = phase, view.step
    for alike in groups_of(rows, view.bodies.crowd[:, None]):
        steps = steps_to(view.stage.character_at(alike[0]).clip_set, purpose)
        seats.until[alike] = view.step + steps
        view.interactions.posture[alike] = view.log.purpose(purpose)


def _settle(view: View, rows: Ints) -> None:
    if len(rows):
        view.interactions.own_seats.phase[rows] = Phase.SEATED
        view.interactions.posture[rows] = view.log.purpose(SIT)


def _note_seated(view: View, rows: Ints, step: int) -> None:
    interactions, places = view.interactions, view.interactions.own_seats.places
    own = interactions.own_seats.seat[rows]
    interactions.seated[rows], interactions.hips[rows] = True, places.hips[own]
    interactions.is_begun |= bool(len(rows))
    for row, name in zip(rows.tolist(), places.name[own], strict=True):
        view.log.add(Event(step * STEP, row, Happened.SAT_DOWN, name))


def _onto_the_seat(view: View, rows: Ints) -> Floats:
    """From where each stands to where it is while it sits. One with no Sit clip is perched."""
    bodies, seats = view.bodies, view.interactions.own_seats
    way = (seats.places.hips[seats.seat[rows]]) - seats.places.feet[seats.seat[rows]]
    lift = np.maximum(way[:, 2] - SEAT_LEVEL * bodies.height[rows] - CUSHION, 0)
    has_a_clip = np.zeros(len(rows), dtype=bool)
    for number, crowd in enumerate(view.stage.crowds):
        able = np.array([bool(each.clip_set and each.clip_set.clip(SIT)) for each in crowd.models])
        own = bodies.crowd[rows] == number
        has_a_clip[own] = able[bodies.model[rows[own]]]
    return np.where(has_a_clip[:, None], UP * lift[:, None], way)
