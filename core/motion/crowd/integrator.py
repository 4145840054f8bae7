"""The integrator: moves the members, a step at a time, as they chose when they last looked."""

from dataclasses import dataclass

import numpy as np

from ...nav.sight import HALF_DIAGONAL
from ...nav.surface import Surface
from ...world.arrays import Floats, Ints, Mask
from ...world.clock import STEP
from ..bodies import Bodies
from ..contacts import LEAST_MOVE, out_of_obstacles, slide
from ..dynamic_obstacles import DynamicObstacles
from ..limits import SIDEWAYS_SPEED, accelerated, next_turning, stride
from .agent_arrays import AgentArrays, at

CLOSEST = 0.9  # of the two radii: bodies are narrower from front to back than their circles
SIDLING = 0.79  # the same for two who meet in a crush, and turn their shoulders
EASING_APART = 0.02  # of the two radii, from one look to the next
MEMBERS_CONTACT_ROUNDS = 3  # fewer than for singles; what is left is parted in the next step
FASTEST_PARTING = 0.2  # radii in a step, unless a hero is walking in
GIVING = 6.0  # how readily someone who is giving ground is pushed
PLANTED = 0.25  # the same for someone standing or a lead, beside an extra who is walking
WHOLE_TURN = 2 * np.pi


@dataclass(frozen=True, eq=False)
class Intent:
    """By member, in the order of the agent arrays."""

    agents: AgentArrays
    velocity_x: Floats
    velocity_y: Floats
    heading: Floats
    backing: Ints
    """Those who are giving ground."""
    one: Ints
    other: Ints
    """Pairs who may touch."""


class Integrator:
    def __init__(self, bodies: Bodies, intent: Intent, leeway: Floats) -> None:
        self._leeway = leeway
        """How far each can go with no need to look at the ground."""
        self.intent, agents = intent, intent.agents
        self.rows = rows = agents.rows[: agents.members]
        self._profile, self._radius = bodies.profile.take(rows), agents.radius[: len(rows)]
        self._acceleration = bodies.acceleration.take(rows).astype(np.float32)
        self._turn_rate = bodies.turn_rate.take(rows).astype(np.float32)
        self._shuffle = SIDEWAYS_SPEED * bodies.speed.take(rows).astype(np.float32)
        one, other = intent.one, intent.other
        opposed = agents.way_x[one] * agents.way_x[other] + agents.way_y[one] * agents.way_y[other]
        held_up = np.maximum(agents.stalled[one], agents.stalled[other]) > 0
        closest = np.where((opposed < 0) & held_up & (other < len(rows)), SIDLING, CLOSEST)
        radii = agents.radius[one] + agents.radius[other]
        # Two who have squeezed together ease apart, and are not thrown apart.
        x, y = (at(axis, other) - at(axis, one) for axis in (agents.x, agents.y))
        apart = np.sqrt(x * x + y * y) / radii
        eased = np.where(other < len(rows), np.maximum(apart + EASING_APART, SIDLING), closest)
        self._touch = np.minimum(closest, eased).astype(np.float32) * radii
        gives = np.where(agents.preferred_speed > 0, np.float32(1), np.float32(PLANTED))
        gives[agents.rank > 0] *= PLANTED
        gives[intent.backing], gives[len(rows) :] = GIVING, 0
        self._share = gives[intent.one] / (gives[intent.one] + gives[intent.other])
        self._most_parting = FASTEST_PARTING * self._radius
        self._most_parting[intent.one[intent.other >= len(rows)]] = np.inf

    def move(
        self,
        bodies: Bodies,
        still_in: Mask,
        surface: Surface,
        obstacles: DynamicObstacles | None,
        step: int,
    ) -> None:
        """Advance to a step those who are still with the solver. Everyone else is there already."""
        rows, agents = self.rows, self.intent.agents
        live = still_in.take(rows)
        velocity_x, velocity_y = bodies.velocity.take(rows, axis=0).T.astype(np.float32, order="C")
        heading = bodies.heading.take(rows)
        turning = self._turn(bodies, heading, np.sqrt(velocity_x**2 + velocity_y**2))
        heading += turning * STEP
        velocity_x, velocity_y = self._stride(heading.astype(np.float32), velocity_x, velocity_y)

        before = bodies.position.take(agents.rows, axis=0)
        move_x, move_y = self._parted(before, velocity_x * STEP, velocity_y * STEP)
        if obstacles:
            push_x, push_y = out_of_obstacles(bodies, surface, obstacles, rows, step).T
            move_x, move_y = move_x + push_x, move_y + push_y
        distance = np.sqrt(move_x * move_x + move_y * move_y) * live
        self._leeway -= distance
        freely = live & (self._leeway >= 0)
        bodies.position[:, 0][rows] = before[: len(rows), 0] + move_x * freely
        bodies.position[:, 1][rows] = before[: len(rows), 1] + move_y * freely
        if len(wary := np.flatnonzero(~freely & (distance > LEAST_MOVE))):
            move_x[wary], move_y[wary] = self._walk(
                bodies, surface, wary, before.take(wary, axis=0), move_x[wary], move_y[wary]
            )
        # What stopped a body takes its speed away, but a shove gives it none.
        squared = STEP * (velocity_x**2 + velocity_y**2) + LEAST_MOVE**3
        kept = np.clip((move_x * velocity_x + move_y * velocity_y) / squared, 0, 1)
        own = slice(None) if live.all() else np.flatnonzero(live)
        rows = rows[own]
        bodies.velocity[:, 0][rows] = (velocity_x * kept)[own]
        bodies.velocity[:, 1][rows] = (velocity_y * kept)[own]
        bodies.heading[rows], bodies.turning[rows] = heading[own], turning[own]

    def _turn(self, bodies: Bodies, heading: Floats, speed: Floats) -> Floats:
        error = (self.intent.heading - heading).astype(np.float32)
        error -= WHOLE_TURN * np.rint(error / WHOLE_TURN)
        turning = bodies.turning.take(self.rows).astype(np.float32)
        return next_turning(error, turning, speed, self._acceleration, self._turn_rate)

    def _stride(self, heading: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        intent, shuffle = self.intent, self._shuffle
        wanted = stride(heading, intent.velocity_x, intent.velocity_y, shuffle, shuffle)
        return accelerated(x, y, *wanted, self._acceleration)

    def _parted(self, before: Floats, move_x: Floats, move_y: Floats) -> tuple[Floats, Floats]:
        """The moves, changed so that nobody ends up in anybody else."""
        one, other, count = self.intent.one, self.intent.other, len(before)
        apart_x, apart_y, _ = (before.take(other, axis=0) - before.take(one, axis=0)).T
        apart_x, apart_y = apart_x.astype(np.float32), apart_y.astype(np.float32)
        moves = np.zeros((2, count), dtype=np.float32)
        moves[:, : len(move_x)] = move_x, move_y
        for _ in range(MEMBERS_CONTACT_ROUNDS):
            x = apart_x + at(moves[0], other) - at(moves[0], one)
            y = apart_y + at(moves[1], other) - at(moves[1], one) + LEAST_MOVE / 10
            distance = np.sqrt(x * x + y * y)
            deep = np.flatnonzero(distance < self._touch - LEAST_MOVE)
            if not len(deep):
                break
            overlap, share = self._touch[deep] / distance[deep] - 1, self._share[deep]
            both = np.concatenate([one[deep], other[deep]])
            for move, along in zip(moves, (x[deep] * overlap, y[deep] * overlap), strict=True):
                move += np.bincount(both, np.append(-along * share, along * (1 - share)), count)
        push_x, push_y = moves[0, : len(move_x)] - move_x, moves[1, : len(move_x)] - move_y
        share = 1 / np.maximum(np.sqrt(push_x**2 + push_y**2) / self._most_parting, 1)
        return move_x + push_x * share, move_y + push_y * share

    def _walk(
        self, bodies: Bodies, surface: Surface, going: Ints, before: Floats, x: Floats, y: Floats
    ) -> tuple[Floats, Floats]:
        """Make some members' moves, and return what the walls left of them."""
        rows, profile, radius = self.rows[going], self._profile[going], self._radius[going]
        after = before.copy()
        after[:, 0] += x
        after[:, 1] += y
        node, after[:, 2] = surface.locate(profile, after)
        level = np.abs(after[:, 2] - before[:, 2]) <= surface.step.take(profile)
        clear = level & (x * x + y * y < radius * radius)
        near = np.flatnonzero(clear & (room_at(surface, profile, node) < radius))
        # Nearer than a cell's diagonal, a wall could hide the node that the body stands on.
        least = np.maximum(radius[near], 2 * HALF_DIAGONAL * surface.cell[profile[near]])
        clear[near] = surface.wall_distance(node[near], *after[near, :2].T) >= least
        walled = np.flatnonzero(~clear)
        after[walled] = before[walled]
        for axis in range(3):
            bodies.position[:, axis][rows] = after[:, axis]
        if len(walled):
            slide(bodies, surface, rows[walled], np.column_stack([x[walled], y[walled]]))
            x[walled], y[walled], _ = (bodies.position[rows[walled]] - before[walled]).T
        return x, y


def room_at(surface: Surface, profile: Ints, nodes: Ints) -> Floats:
    """At least how far from any wall it is, all over each node."""
    return surface.nodes["clearance"].take(nodes) - HALF_DIAGONAL * surface.cell.take(profile)
