"""One step of the simulation."""

import numpy as np

from ..acting.air import choose_ways, direct_fliers, move_fliers, take_off
from ..acting.business import do_business, pause_for_gifts
from ..acting.journeys import Mode
from ..acting.travel import take_up_fresh_orders
from ..world.stage import STEP, Stage
from ..world.work import Work
from .hand_offs import HandOffs
from .modules import Modules
from .populating import replay_locked
from .state import State, movers_at_rest

STANDING_STILL = 0.02  # metres a second, below which a track's sway is not travel


def step(stage: Stage, state: State) -> Work[None]:
    """Advance by one fixed step. It gives way while it searches for routes."""
    situation = state.situation
    bodies = situation.bodies
    _sense_movers(stage, state)
    _sense_tracks(stage, state)
    situation.things.sense(bodies, situation.step, situation.displaced)

    _decide(state)
    if state.air:
        choose_ways(situation, state.air)
    yield from do_business(situation, state.business)
    take_up_fresh_orders(situation)

    wishes = yield from state.walkers.wish(situation)
    pause_for_gifts(situation, state.business, wishes)
    yield from state.styling.steer(situation, wishes)
    state.mind(Modules).steer(situation, wishes)
    if state.air:
        take_off(situation, state.air, wishes)
        yield from direct_fliers(situation, state.air, wishes)

    state.walkers.steer(situation, wishes)

    situation.step += 1
    _follow_tracks(stage, state)
    state.walkers.move(situation, wishes)
    if state.air:
        move_fliers(situation, state.air, wishes)


def _decide(state: State) -> None:
    situation = state.situation
    slates, orders = situation.slates, situation.orders
    slates.report(orders)
    for mind in state.minds:
        mind.decide(situation)
    busy = np.isfinite(state.business.busy_until)
    slates.settle(orders, situation.bodies.position, situation.errands.home, busy)


def _sense_movers(stage: Stage, state: State) -> None:
    """When a mover stops or sets off, the ground changes, and so may the ways over it."""
    situation = state.situation
    resting = movers_at_rest(stage, situation.step, state.resting)
    if resting.keys() == state.resting.keys():
        return
    situation.router.set_resting(list(resting.values()))
    situation.forget_destinations()
    situation.wayfinders.forget(set_has_changed=True)
    journeys, bodies = situation.journeys, situation.bodies
    journeys.stale |= ~situation.errands.reaches | (journeys.mode == Mode.FIELD)
    for key in resting.keys() - state.resting.keys():
        width, height = 2 * bodies.radius.max(), bodies.height.max()
        low = resting[key].low - np.array([width, width, height])
        journeys.stale[journeys.passing(low, resting[key].high + width)] = True
    state.resting = resting


def _sense_tracks(stage: Stage, state: State) -> None:
    bodies, now = state.situation.bodies, state.situation.step
    for row, track in stage.tracks.items():
        # Over a few steps, so that the sway of hand-keyed hips does not read as a swerve.
        soon = track.position[now : now + 6, :2]
        velocity = (soon[-1] - soon[0]) / (max(len(soon) - 1, 1) * STEP)
        bodies.velocity[row] = velocity * (np.linalg.norm(velocity) > STANDING_STILL)


def _follow_tracks(stage: Stage, state: State) -> None:
    bodies, now = state.situation.bodies, state.situation.step
    for row, track in stage.tracks.items():
        bodies.position[row], bodies.heading[row] = track.position[now], track.heading[now]
    replay_locked(stage, bodies, now)
    state.mind(HandOffs).follow(state.situation)
