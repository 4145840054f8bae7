"""One step of the simulation."""

import numpy as np

from ..motion.bodies import Preferred
from ..navigation.navigators import sense_movers
from ..orders.manners import mind_manners
from ..orders.pipeline import carry_out, conclude, settle
from ..world.work import Work
from .hand_offs import HandOffs
from .populating import replay_locked
from .state import State, movers_at_rest


def step(state: State) -> Work[None]:
    """Advance by one fixed step. It gives way while it searches for routes."""
    view, navigation = state.view, state.view.navigation
    _sense(state)

    view.arbiter.report()
    for mind in state.minds:
        mind.decide(view)
    settle(view)

    yield from carry_out(view)
    yield from state.following.act(view)
    preferred, arrived = yield from state.navigators.guide(navigation, state.walkers)
    conclude(view, np.flatnonzero(arrived))
    around = view.surface, view.wayfinders.ground
    state.walkers.form_lanes(view.bodies, preferred, navigation.aims.target, *around, view.step)
    state.navigators.right_of_way.steer(navigation, preferred)
    mind_manners(view, preferred)
    state.following.steer(view, preferred)

    _move(state, preferred)
    conclude(view, state.navigators.touch_down(navigation, preferred))


def _sense(state: State) -> None:
    view = state.view
    resting = movers_at_rest(view.stage, view.step, state.resting, view)
    # The router outlasts a State, so it may have served another since the last step.
    if list(view.surface.resting) != list(resting.values()):
        view.router.set_resting(list(resting.values()))
    if resting.keys() != state.resting.keys():
        sense_movers(
            view.navigation, [resting[key] for key in resting.keys() - state.resting.keys()]
        )
        state.resting = resting
    state.following.sense(view)
    view.things.sense(view.bodies, view.step)


def _move(state: State, preferred: Preferred) -> None:
    view, bodies = state.view, state.view.bodies
    around = view.surface, view.wayfinders.ground, state.obstacles
    state.walkers.steer(bodies, preferred, view.navigation.aims.target, *around, view.step)

    state.environment.step += 1
    replay_locked(view.stage, bodies, view.step)
    state.mind(HandOffs).follow(view)
    state.following.move(view)
    state.walkers.move(bodies, preferred, *around, view.step)
    if state.air:
        state.air.advance(bodies, preferred, view.step)
