"""Carries out single characters' travel orders for one step: how each would like to move."""

import numpy as np

from ...motion import styles
from ...motion.bodies import NOBODY, Preferred
from ...motion.neighbours import Acquaintances
from ...orders.order import Verb
from ...orders.view import Situation
from ...world.arrays import Floats, Ints, Mask, dot
from ...world.work import Work
from .. import roaming
from ..pacing import (
    LATE,
    end_errands,
    has_restless_target,
    headings_at_rest,
    keep_time,
    ordered_speed,
)
from ..paths import Mode
from . import deadlock as courtesy
from .curves import on_changed_curves, plan_path
from .planning import plan_to_targets
from .slots import claim_spots

THERE = 0.15  # radii from the spot
OVERSHOT = 0.6  # radii from the spot, at which it is not worth turning back
SETTLE_WITHIN = 3.0  # radii; from further off it tries for longer
SETTLE_AFTER = 1.5  # seconds of getting no nearer to a spot in a group


def carry_out(
    situation: Situation, walkers: Mask, neighbours: Acquaintances, preferred: Preferred
) -> Work[None]:
    bodies, orders, paths = situation.bodies, situation.orders, situation.paths
    attentive = walkers & (situation.errands.yields_to == NOBODY)
    restless = has_restless_target(situation)
    going = attentive & orders.running(Verb.GO_TO) & ~restless
    tracing = attentive & orders.running(Verb.FOLLOW_PATH)
    pursuing = attentive & (
        orders.running(Verb.FOLLOW, Verb.CHASE) | (orders.running(Verb.GO_TO) & restless)
    )
    fleeing, wandering = (
        attentive & orders.running(Verb.FLEE),
        attentive & orders.running(Verb.WANDER),
    )
    styled = orders.running(Verb.STYLE)
    idle = attentive & ~(going | tracing | pursuing | fleeing | wandering | styled)

    speed = ordered_speed(situation)
    yield from _renew_ways(situation, going, tracing)
    yield from claim_spots(situation, going)
    roaming.flee(situation, np.flatnonzero(fleeing))
    yield from roaming.wander(situation, np.flatnonzero(wandering))
    if pursuing.any():
        yield from _pursue(situation, np.flatnonzero(pursuing), speed, preferred)
    if situation.thinks:
        yield from courtesy.return_to_marks(situation, idle)

    directions = paths.advance(bodies, situation.surface, walkers)
    situation.errands.path_left[tracing] = paths.remaining[tracing]
    keep_time(situation, np.flatnonzero((going | tracing) & ~np.isnan(orders["arrive"])), speed)
    _arrive(situation, going | tracing, ~pursuing & walkers, directions)
    if situation.thinks:
        paths.check_sight(bodies, situation.surface)
        yield from courtesy.give_way(situation, neighbours, directions)

    everyone = np.arange(len(bodies))
    speed = np.minimum(speed, styles.stopping_speed(bodies, everyone, paths.remaining))
    preferred.velocity = directions * speed[:, None]
    preferred.remaining = np.where(speed > 0, paths.remaining, 0)
    preferred.heading = headings_at_rest(situation, idle, directions * (speed > 0)[:, None])


def _renew_ways(situation: Situation, going: Mask, tracing: Mask) -> Work[None]:
    stale = situation.paths.stale
    stale |= on_changed_curves(situation, tracing)
    rows, on_paths = np.flatnonzero(going & stale), np.flatnonzero(tracing & stale)
    stale[going | tracing] = False
    if len(rows):
        yield from plan_to_targets(situation, rows)
    for row in on_paths.tolist():
        yield from plan_path(situation, row)


def _pursue(situation: Situation, rows: Ints, speed: Floats, preferred: Preferred) -> Work[None]:
    needed, close = yield from roaming.pursue(situation, rows)
    speed[rows] = np.minimum(speed[rows], needed)
    preferred.quarry[rows] = situation.quarry_of(rows)
    ended = rows[close & (situation.orders.verb[rows] != Verb.FOLLOW)]
    end_errands(situation, ended, LATE)


def _arrive(situation: Situation, on_errand: Mask, may_stop: Mask, directions: Floats) -> None:
    bodies, paths, errands = situation.bodies, situation.paths, situation.errands
    radii_left = paths.remaining / bodies.radius
    there = (radii_left < THERE) | (
        (radii_left < OVERSHOT) & ((dot(bodies.velocity, directions) < 0) | (bodies.stalled > 0))
    )
    patience = SETTLE_AFTER * np.maximum(radii_left / SETTLE_WITHIN, 1)
    there |= errands.claimed & errands.among_others & (bodies.stalled > patience)
    there &= may_stop & (paths.mode != Mode.STILL) & (paths.mode != Mode.FIELD)
    end_errands(situation, np.flatnonzero(there & on_errand & ~errands.held_up), LATE)
    paths.stop(np.flatnonzero(there), bodies.position)
