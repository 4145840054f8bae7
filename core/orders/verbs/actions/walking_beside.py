"""Keeping beside someone who walks, by offset pursuit (Reynolds 1999)."""

from functools import partial

import numpy as np

from ....acting.action import Action
from ....navigation.aims import Aim, Course
from ....world.arrays import Ints, cross, direction_of, dot, flat_distance, left_of, length, shifted
from ....world.interactions import Act
from ...interactions.acts import lacks_a_partner, note
from ...verb import Ends, Verb
from ...view import View

BESIDE = 1.25  # times the two radii
CATCHES_UP_IN, LOOKS_AHEAD = 0.5, 0.6  # seconds
IN_PLACE = 0.12  # metres


def _run(action: Action, view: View, rows: Ints) -> Aim:
    """On whichever side it is."""
    bodies = view.bodies
    is_paired = np.array([not lacks_a_partner(view, row, action) for row in rows.tolist()])
    leaders = np.where(is_paired, view.orders.about[rows], rows)
    here, there = bodies.position[rows], bodies.position[leaders]
    ahead = direction_of(bodies.heading[leaders])
    side = np.where(cross(ahead, here - there) > 0, 1, -1)
    gap = BESIDE * (bodies.radius[rows] + bodies.radius[leaders]) * side
    place = shifted(there, left_of(ahead) * gap[:, None])

    pace, way = length(bodies.velocity[leaders]), (place - here)[:, :2]
    behind, amiss = dot(way, ahead) + np.abs(cross(ahead, way)) / 2, flat_distance(place, here)
    to_go = np.where(pace > 0, behind, amiss * (amiss > IN_PLACE))
    speed = np.clip(pace + to_go / CATCHES_UP_IN, 0, bodies.top_speed[rows])
    for row, leader in zip(rows[is_paired].tolist(), leaders[is_paired].tolist(), strict=True):
        _go_on_holding(action, view, row, leader)
    point = shifted(place, bodies.velocity[leaders] * LOOKS_AHEAD)
    return Aim(
        Course.TO_POINT, point, 0 * gap, 0 * point, speed, False, bodies.heading[leaders], leaders
    )


def _go_on_holding(action: Action, view: View, row: int, leader: int) -> None:
    """The two acts are kept just ahead of the present, so that they end when the order does."""
    end = view.step + action.keys.exit_steps
    going_on = {
        place: act
        for place, act in enumerate(view.log.acts)
        if act.action == action.name
        and {act.character, act.partner} == {row, leader}
        and act.end >= view.step
    }
    for place, act in going_on.items():
        view.log.amend(place, act._replace(end=end))
    if not going_on:
        note(view, Act(row, action.name, view.step, end, leader), view.name(leader))
        note(view, Act(leader, action.name, view.step, end, row, is_reaction=True))


def verb_for(action: Action) -> Verb:
    return Verb(action.number, action.name, partial(_run, action), Ends.NEVER, is_acted=True)
