"""One step of the simulation."""

from contextlib import nullcontext

import numpy as np

from ..motion.bodies import NOBODY, Preferred
from ..navigation.keep_out import round_long_bodies
from ..navigation.navigators import sense_movers
from ..navigation.rest import all_stand_still
from ..orders.manners import mind_manners
from ..orders.pipeline import carry_out, conclude, settle
from ..orders.reins import take_the_reins
from ..orders.riding import seat_riders
from ..world.work import Work
from .hand_offs import HandOffs
from .populating import replay_locked
from .state import State, movers_at_rest


def step(state: State) -> Work[None]:
    """Advance by one fixed step. It gives way while it searches for routes."""
    view, keeper = state.view, state.keeper
    _sense(state)
    _decide(state)
    take_the_reins(view)
    if state.transit:
        yield from state.transit.guide(view, state.aboard)
    yield from carry_out(view)
    if keeper:
        yield from keeper.act(view)
    yield from state.following.act(view)
    extras_aside = keeper.extras_aside(view) if keeper else nullcontext()
    aside = view.riders.rows
    if traffic := state.traffic:
        afoot, aside = view.riders.mount == NOBODY, np.append(aside, traffic.rows)
        conclude(view, (yield from traffic.drive(view.navigation, afoot, state.obstacles)))
    with extras_aside, view.bodies.set_aside(aside):
        if not traffic and all_stand_still(view.navigation):
            view.navigation.pass_the_step()
            conclude(view, np.zeros(0, dtype=int))
            _count_the_step(state)
        else:
            yield from _travel(state)
    if state.transit:
        state.transit.move(view)
    if state.carrying:
        state.carrying.follow(view)
    seat_riders(view, state.aboard)


def _sense(state: State) -> None:
    view = state.view
    view.log.journal.turn_to(view.step)
    state.sense_decks()
    resting = movers_at_rest(view.stage, view.step, state.resting, view)
    if state.traffic:
        resting |= state.traffic.parking.resting
    # The router outlasts a State, so it may have served another since the last step.
    if list(view.surface.resting) != list(resting.values()):
        view.router.set_resting(list(resting.values()))
    if resting.keys() != state.resting.keys():
        sense_movers(
            view.navigation, [resting[key] for key in resting.keys() - state.resting.keys()]
        )
        state.resting = resting
    state.following.sense(view)
    if state.carrying:
        state.carrying.steady(view)
    if state.keeper:
        state.keeper.sense(view)
    view.things.sense(view.bodies, view.step)


def _decide(state: State) -> None:
    view, keeper = state.view, state.keeper
    view.arbiter.report()
    for mind in state.minds:
        mind.decide(view)
    if keeper:
        keeper.come_and_go(view)
    told = state.journal_writer.note(view, settle(view))
    if keeper:
        keeper.compare(view, told)


def _travel(state: State) -> Work[None]:
    view, navigation, bodies = state.view, state.view.navigation, state.view.bodies
    preferred, arrived = yield from state.navigators.guide(navigation, state.walkers)
    conclude(view, np.flatnonzero(arrived))
    around = view.surface, view.wayfinders.ground
    state.walkers.form_lanes(bodies, preferred, navigation.aims.target, *around, view.step)
    state.navigators.right_of_way.steer(navigation, preferred)
    mind_manners(view, preferred)
    round_long_bodies(navigation, preferred)
    state.following.steer(view, preferred)

    _move(state, preferred)
    conclude(view, state.navigators.touch_down(navigation, preferred))


def _move(state: State, preferred: Preferred) -> None:
    view, bodies = state.view, state.view.bodies
    obstacles = state.traffic.obstacles if state.traffic else state.obstacles
    around = view.surface, view.wayfinders.ground, obstacles
    state.walkers.steer(bodies, preferred, view.navigation.aims.target, *around, view.step)
    _count_the_step(state)
    state.walkers.move(bodies, preferred, *around, view.step)
    if state.air:
        state.air.advance(bodies, preferred, view.step)


def _count_the_step(state: State) -> None:
    """And put those whose motion is given where they then are."""
    view = state.view
    state.environment.step += 1
    replay_locked(view.stage, view.bodies, view.step)
    state.mind(HandOffs).follow(view)
    state.following.move(view)
    if state.keeper:
        state.keeper.move(view)
