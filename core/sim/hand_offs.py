"""Passes characters from the simulation to the animator's keys, and back."""

import numpy as np

from ..motion.bodies import Control
from ..navigation.paths import DETOUR
from ..orders.arbitration import Rank
from ..orders.traits import going_to
from ..orders.view import View
from ..world.arrays import Floats, flat_distance, length, shortest_turn, smoothstep
from ..world.by_hand import HandRange
from ..world.clock import STEP
from ..world.messages import Level

SPARE = 1.0  # seconds
GLIDE = 2.0  # radii from its mark, beyond which a blend shows as a slide


class HandOffs:
    """Few characters have such ranges, so it takes them one at a time."""

    def __init__(self, view: View) -> None:
        characters = enumerate(view.stage.characters)
        self._ranges = [(row, each) for row, character in characters for each in character.by_hand]
        self._called: set[HandRange] = set()
        self._gaps: dict[HandRange, tuple[Floats, Floats, float]] = {}
        self.follow(view)

    def decide(self, view: View) -> None:
        """Send each to where its keys begin, in time to be there."""
        bodies = view.bodies
        for row, each in self._ranges:
            layer, left = view.layer(Rank.HAND_OFF), (each.first - view.step) * STEP
            if each in self._called or left < 0 or bodies.is_held[row]:
                continue
            mark = _leading_in(each, -each.blend / 2)
            if left < DETOUR * length(mark - bodies.position[row]) / bodies.speed[row] + SPARE:
                order = going_to(arrive=(each.first - each.blend / 4) * STEP)
                layer.give(np.array([row]), order, point=mark)
                self._called.add(each)

    def follow(self, view: View) -> None:
        """Put those who are in a range, or blending into one, where they belong at this step."""
        bodies, now = view.bodies, view.step
        for row, each in self._ranges:
            if now == each.last + 1:
                self._let_go(view, row)
            elif each.first - each.blend <= now <= each.last:
                position, heading = self._pose(view, row, each)
                velocity = (position - bodies.position[row])[:2] / STEP * bool(now)
                heading = bodies.heading[row] + shortest_turn(heading - bodies.heading[row])
                bodies.take_control(row, Control.HAND_RANGE)
                bodies.impose(row, position=position, heading=heading, velocity=velocity)

    def _pose(self, view: View, row: int, each: HandRange) -> tuple[Floats, float]:
        since, bodies = view.step - each.first, view.bodies
        if since >= 0:
            return each.position[since], float(each.heading[since])
        if each not in self._gaps:
            velocity = np.append(bodies.velocity[row], 0) * STEP
            here = bodies.position[row, None]
            [here] = view.berths.in_the_world(here, view.step) if view.berths else here
            at_first = here + velocity * (1 - since)
            self._gaps[each] = at_first, velocity, float(bodies.heading[row])
            _warn_of_a_glide(view, row, each)
        at_first, velocity, heading = self._gaps[each]
        own, share = at_first + velocity * since, smoothstep(np.array(1 + since / each.blend))
        turn = shortest_turn(each.heading[0] - heading)
        return own + (_leading_in(each, since) - own) * share, float(heading + turn * share)

    def _let_go(self, view: View, row: int) -> None:
        bodies, rows = view.bodies, np.array([row])
        bodies.release_control(row, Control.HAND_RANGE)
        bodies.impose(row, turning=0, choice=bodies.velocity[row])
        if not bodies.aloft[row]:
            profile, surface = bodies.profile[rows], view.surface
            clear = surface.keep_clear(profile, bodies.position[rows], bodies.radius[rows])
            bodies.impose(rows, position=surface.settle(profile, clear, bodies.height[row])[0])
        view.layer(Rank.HAND_OFF).release(rows)
        view.navigation.stand(rows)
        view.navigation.replan(rows)


def _leading_in(each: HandRange, since: float) -> Floats:
    """Where it would be before the range, if it came in at the speed that its keys begin with."""
    velocity = (each.position[min(1, len(each.position) - 1)] - each.position[0]) * (1, 1, 0)
    return each.position[0] + velocity * since


def _warn_of_a_glide(view: View, row: int, each: HandRange) -> None:
    bodies = view.bodies
    gap = float(flat_distance(bodies.position[row], _leading_in(each, -each.blend)))
    if gap > GLIDE * bodies.radius[row] + bodies.speed[row] * each.blend * STEP:
        frame = view.stage.clock.frame_by(each.first * STEP)
        text = (
            f"{view.name(row)} is still {gap:.1f} m from where its keys begin on frame "
            f"{frame}, so it slides there. Start them later or nearer, or raise its Speed."
        )
        view.say(("by hand", each.first), Level.WARNING, row, text)
