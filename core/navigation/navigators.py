"""Hands each body to its navigator, and makes preferred velocities of what they say."""

import numpy as np

from ..motion.bodies import NOBODY, Preferred
from ..motion.crowd import LOOK_EVERY
from ..motion.walkers import Walkers
from ..nav.ground import Ground
from ..nav.solids import RestingMover
from ..vocabulary.things import NOTHING
from ..world.arrays import Ints, Mask
from ..world.clock import STEP
from ..world.work import Work
from .aims import Course, Guidance
from .air.navigator import AirNavigator
from .fields.navigator import FieldNavigator
from .pacing import pace
from .paths import Mode
from .right_of_way import RightOfWay
from .routes.navigator import RouteNavigator
from .state import Navigation

BARRED_PATIENCE = 1.5  # seconds at the edge of ground that will never open


class Navigators:
    def __init__(self, nav: Navigation) -> None:
        count = len(nav.bodies)
        self._routes, self._fields = RouteNavigator(count), FieldNavigator(count)
        self._air = nav.air and AirNavigator(nav.air, count)
        self.right_of_way = RightOfWay()
        self._barred_for = np.zeros(count)
        self._hopeless: set[int] = set()
        """Targets that someone has given up on."""

    def guide(self, nav: Navigation, walkers: Walkers) -> Work[tuple[Preferred, Mask]]:
        """How each would like to move, and who is at the end of its way."""
        bodies, aims = nav.bodies, nav.aims
        guidance, preferred = Guidance(len(bodies)), Preferred.none(len(bodies))
        self._sense_ground(nav)
        if self._air:
            self._air.take_off(nav)
        singles, members = walkers.divide(bodies, aims.is_exact)
        guided = singles | (members & (nav.step % LOOK_EVERY == 0))
        if singles.any():
            yield from self._routes.guide(nav, singles, walkers.neighbour_list, guidance)
        if (members := members & guided).any():
            yield from self._fields.guide(nav, members, walkers.is_blocked, guidance)
        if self._air and (fliers := self._air.flying(nav) & ~aims.are(Course.FREE)).any():
            yield from self._air.guide(nav, fliers, guidance, preferred)
            guided |= fliers
        if guided.any():
            pace(nav, guided, guidance, preferred)
        self._keep_to_styles(nav, preferred)
        for rows, heading in nav.pauses:
            preferred.velocity[rows], preferred.remaining[rows] = 0, 0
            preferred.heading[rows] = heading
        if self._air:
            self._air.glide_down(nav, preferred)
        if ground := nav.wayfinders.ground:
            self._give_up_at_forbidden_ground(nav, ground, walkers, guidance)
        nav.pass_the_step()
        bound = aims.are(Course.TO_TARGET) | aims.are(Course.ALONG_CURVE)
        return preferred, guidance.arrived & bound & ~nav.paths.held_up

    def touch_down(self, nav: Navigation, preferred: Preferred) -> Ints:
        """Call once the bodies have moved. Returns those who have landed on their perches."""
        return self._air.touch_down(nav, preferred) if self._air else np.zeros(0, dtype=int)

    def _sense_ground(self, nav: Navigation) -> None:
        """When a light changes, so may the best way for everyone who is going somewhere."""
        if nav.wayfinders.ground and nav.wayfinders.ground.set_step(nav.step):
            nav.wayfinders.forget(set_has_changed=False)
            nav.paths.stale |= nav.aims.are(Course.TO_TARGET) & ~nav.paths.claimed

    def _keep_to_styles(self, nav: Navigation, preferred: Preferred) -> None:
        """A style has its way, unless that needs a detour, or it has stepped aside for someone."""
        aims, paths = nav.aims, nav.paths
        styled = aims.is_styled & (paths.yields_to == NOBODY)
        styled &= aims.are(Course.FREE) | paths.direct
        if styled.any():
            preferred.take_from(
                aims.preferred, slice(None) if styled.all() else np.flatnonzero(styled)
            )

    def _give_up_at_forbidden_ground(
        self, nav: Navigation, ground: Ground, walkers: Walkers, guidance: Guidance
    ) -> None:
        """For those at the edge of ground that will never open, and those held up behind them."""
        aims, zones = nav.aims, walkers.barred_by
        barred = (zones > 0) & ~ground.opens[zones]
        self._barred_for = np.maximum(self._barred_for + np.where(barred, STEP, -STEP / 2), 0)
        going = aims.are(Course.TO_TARGET)
        ended = (
            barred & (self._barred_for > BARRED_PATIENCE) & (going | aims.are(Course.ALONG_CURVE))
        )
        for row in np.flatnonzero(ended).tolist():
            reason = (
                f'"{ground.name(zones[row])}" is forbidden ground, and there is no way round. '
                "Lay a Place across it with its Ground set to Avoided."
            )
            nav.obstruct(row, reason)
        self._hopeless.update(set(aims.target[ended].tolist()) - {NOTHING})
        if self._hopeless:
            behind = going & walkers.is_blocked & (nav.bodies.stalled > 0)
            ended |= behind & np.isin(aims.target, list(self._hopeless))
        guidance.arrived |= ended
        nav.paths.reaches[ended] = nav.paths.held_up[ended] = False


def sense_movers(nav: Navigation, newly_resting: list[RestingMover]) -> None:
    """When a mover stops or sets off, the ground changes, and so may the ways over it."""
    paths, bodies = nav.paths, nav.bodies
    nav.forget_targets()
    nav.wayfinders.forget(set_has_changed=True)
    paths.stale |= ~paths.reaches | (paths.mode == Mode.FIELD)
    width, height = 2 * bodies.radius.max(), bodies.height.max()
    for mover in newly_resting:
        passing = paths.routes.will_pass(mover.low - (width, width, height), mover.high + width)
        paths.stale |= passing & (paths.mode == Mode.ROUTE)
