"""One step of the simulation."""

import numpy as np

from ..navigation.air import choose_ways, direct_fliers, move_fliers, take_off
from ..navigation.pacing import take_up_fresh_orders
from ..navigation.paths import Mode
from ..orders.interactions import do_business, pause_for_gifts
from ..world.stage import Stage
from ..world.work import Work
from .hand_offs import HandOffs
from .modules import Modules
from .populating import replay_locked
from .state import State, movers_at_rest


def step(stage: Stage, state: State) -> Work[None]:
    """Advance by one fixed step. It gives way while it searches for routes."""
    situation = state.situation
    bodies = situation.bodies
    _sense_movers(stage, state)
    state.following.sense(situation)
    situation.things.sense(bodies, situation.step, situation.displaced)

    _decide(state)
    if state.air:
        choose_ways(situation, state.air)
    yield from do_business(situation, state.interactions)
    yield from state.following.act(situation)
    take_up_fresh_orders(situation)

    preferred = yield from state.walkers.wish(situation)
    pause_for_gifts(situation, state.interactions, preferred)
    state.following.steer(situation, preferred)
    yield from state.styling.steer(situation, preferred)
    state.mind(Modules).steer(situation, preferred)
    if state.air:
        take_off(situation, state.air, preferred)
        yield from direct_fliers(situation, state.air, preferred)

    state.walkers.steer(situation, preferred)

    situation.step += 1
    _follow_tracks(stage, state)
    state.walkers.move(situation, preferred)
    if state.air:
        move_fliers(situation, state.air, preferred)


def _decide(state: State) -> None:
    situation = state.situation
    slates, orders = situation.slates, situation.orders
    slates.report(orders)
    for mind in state.minds:
        mind.decide(situation)
    state.following.drop_orders(situation)
    busy = np.isfinite(state.interactions.busy_until)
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
    paths, bodies = situation.paths, situation.bodies
    paths.stale |= ~situation.errands.reaches | (paths.mode == Mode.FIELD)
    for key in resting.keys() - state.resting.keys():
        width, height = 2 * bodies.radius.max(), bodies.height.max()
        low = resting[key].low - np.array([width, width, height])
        paths.stale[paths.passing(low, resting[key].high + width)] = True
    state.resting = resting


def _follow_tracks(stage: Stage, state: State) -> None:
    situation = state.situation
    replay_locked(stage, situation.bodies, situation.step)
    state.mind(HandOffs).follow(situation)
    state.following.move(situation)
