"""Closing on a target that moves, by pursuit with a lead (Reynolds 1999)."""

import numpy as np

from ..motion.bodies import NOBODY
from ..motion.flight.fliers import forward_of
from ..navigation.aims import Aim, Course
from ..navigation.pacing import stopping_speed
from ..vocabulary.things import NOTHING
from ..world.arrays import Floats, Ints, Mask, dot, length, unit_and_length
from .view import View

NEAREST = 1.1  # times the two sizes
LONGEST_LEAD = 1.5  # seconds
CLOSING_SECONDS = 0.7
SLOWEST_CLOSING = (1 / 3, 1 / 5)  # of its speed: on foot, and aloft
CREEP = (0.12, 0.05)  # of its speed, on foot and aloft; any slower, and it keeps still
PURSUER_PATIENCE = 1.0  # seconds of being stalled, with a target that stands still
CIRCLING = 2.0  # seconds of moving about, and getting no nearer to it
HELD_UP = 0.4  # the headway under which it settles for the back of a gathering
GATHERING = 2.5  # times its reach for each root of their number: how far back that is
SETTLE_WITHIN = 10.0  # times its reach


def pursue(
    view: View, rows: Ints, gap: Floats, speed: Floats, cuts_off: bool = False, eases: bool = False
) -> tuple[Aim, Mask]:
    """The aim that leaves a gap between two bodies, and who has got as near as it can.

    One who `cuts_off` runs right in, one who `eases` slows up early, and any other keeps going.
    """
    nav, bodies, paths, orders = view.navigation, view.bodies, view.paths, view.orders
    point, velocity, size = nav.whereabouts(rows)
    aloft, reach, usual = bodies.aloft[rows], nav.girth(rows) + nav.spine(rows), bodies.speed[rows]
    offset = point - nav.centre(rows)
    offset[:, 2] *= aloft
    toward, distance = unit_and_length(offset)
    size = size + _tail(view, rows, toward)
    asked = orders.column("distance", rows)
    wanted = np.maximum(np.where(asked > 0, asked, size + reach + gap), NEAREST * (size + reach))
    direct, left = paths.direct[rows], paths.remaining[rows]
    excess = np.where(direct, distance - wanted, np.maximum(left, distance))

    needed = stopping_speed(bodies, rows, excess + reach * cuts_off)
    receding = dot(velocity, toward)
    if eases:
        needed = np.minimum(needed, excess / CLOSING_SECONDS) + np.maximum(receding, 0)
    else:
        needed = np.maximum(
            needed + np.maximum(receding, 0), usual * np.take(SLOWEST_CLOSING, aloft)
        )
    # Of several round one target, not all can have the front row.
    creep = usual * np.take(CREEP, aloft)
    at_rest = length(velocity) < creep
    crowded = (bodies.stalled[rows] > PURSUER_PATIENCE) | (
        view.now - paths.nearer_at[rows] > CIRCLING
    )
    crowded &= excess < SETTLE_WITHIN * reach
    if (is_held_up := at_rest & (bodies.headway[rows] < HELD_UP)).any():
        crowded |= is_held_up & (excess < GATHERING * reach * np.sqrt(_gathered(view, rows)))
    orders.is_settled[rows] = settled = at_rest & (crowded | orders.is_settled[rows])
    shut_out = ~paths.reaches[rows] & (left < reach)
    needed[settled | shut_out | (needed < creep)] = 0

    seconds = distance / (bodies.top_speed[rows] + np.maximum(-receding, 0))
    lead = velocity * (np.minimum(seconds, LONGEST_LEAD) * cuts_off)[:, None]
    quarry = np.where(orders.about[rows] < len(bodies), orders.about[rows], NOBODY)
    aim = Aim(Course.TO_POINT, point, size, lead, np.minimum(speed, needed), False, quarry=quarry)
    return aim, settled | (shut_out & at_rest & ~paths.held_up[rows]) | (direct & (excess <= 0))


def _tail(view: View, rows: Ints, toward: Floats) -> Floats:
    """How much further than its radius a long body reaches towards each pursuer."""
    bodies, about = view.bodies, view.orders.about[rows]
    other = np.clip(about, 0, len(bodies) - 1)
    spine = view.navigation.spine(other) * (about == other)
    if not spine.any():
        return spine
    return spine * np.abs(dot(forward_of(bodies.heading[other], bodies.pitch[other]), toward))


def _gathered(view: View, rows: Ints) -> Ints:
    """How many have come to rest at each one's target."""
    targets = view.navigation.aims.target - NOTHING
    there = view.bodies.present & (view.paths.is_still | view.orders.is_settled)
    return np.bincount(targets[there], minlength=targets.max() + 1)[targets[rows]]
