"""The crowd solver. Members look round a few times a second, and walk on in between.

Each sidesteps those whom it is about to meet, slows as measured crowds do with the density ahead,
and keeps a time gap to the one in front. Walls and other bodies are hard limits.
"""

import numpy as np

from ...nav.ground import Ground
from ...nav.surface import Surface
from ...world.arrays import Floats, Ints, Mask, cross, left_of, unit, unit_and_length
from ...world.clock import STEP
from ...world.pairs import in_bounds
from ..bodies import NOBODY, Bodies, Preferred
from ..dynamic_obstacles import DynamicObstacles
from ..hazards import mind_ground, mind_obstacles
from ..lanes import straying
from ..limits import SLOWEST, Stalling, along_walls, note_progress
from .agent_arrays import AgentArrays
from .anticipation import View, look
from .deadlock import Yielding
from .headway import headway, in_line, may_touch, skirting
from .integrator import Integrator, Intent, room_at

LOOK_EVERY = 4  # steps: six times a second, about as often as people react
LOOK_SECONDS = LOOK_EVERY * STEP
NOTICING = 0.6  # the share of a change of density that one look takes in
DODGE_KEPT = 0.45  # the share of its last dodge that it keeps
LEAST_FORWARD = 0.15  # of its pace, so that no dodge turns it back
WIDEST_DODGE = (1.0, 0.25)  # times its pace, plus metres a second
STEPPING_ASIDE = (0.12, 1.0)  # of its speed: the least that is worth it, and the most
LEAST_WALK = 0.04  # metres a second, for an adult; any slower, and it stands
FACING_WAY = 0.25  # metres a second of its preferred way that count towards where it faces
PLAY = 0.6  # radians by which someone standing in a queue may face off its way
SHUFFLE = 0.6  # metres a second, from which there is none
MEMBERS_STALLING = Stalling(memory=0.6, below=0.12, recovery=2)  # a crowd creeps and is not stuck
KERB_HEADWAY = 0.3  # what it is taken to make at a kerb: a delay to others, but no jam
STAIRS = 1.3  # how much longer a metre takes for each metre that it rises or falls
OUT_OF_SIGHT = 30.0  # radii
WALL_SPACE = 1.2  # radii that it would like to leave to a wall
SLEEVE = 0.12  # radii from a wall, nearer than which only a shove takes it
WALL_SHYNESS = 0.4  # the tangent of the angle by which it bears away from one that it touches


class CrowdSolver:
    def __init__(self, count: int) -> None:
        self.density = np.zeros((2, count), dtype=np.float32)
        self.is_blocked = np.zeros(count, dtype=bool)
        """Someone is standing right in its way."""
        self.barred_by = np.zeros(count, dtype=int)
        """The zone of forbidden ground that has stopped it, or zero."""
        self._dodge = np.zeros((2, count), dtype=np.float32)
        self._level = np.full(count, np.nan, dtype=np.float32)
        self._yielding = Yielding(count)
        self.integrator: Integrator | None = None

    def steer(
        self,
        bodies: Bodies,
        preferred: Preferred,
        members: Mask,
        party: Ints,
        surface: Surface,
        ground: Ground | None,
        obstacles: DynamicObstacles | None,
        step: int,
    ) -> None:
        """Have the members look round, and choose how to walk until they next do.

        `party` is the same for those who are bound for one place.
        """
        self.integrator = None
        if not members.any():
            return
        others = _others(bodies, members)
        agents = AgentArrays.of(bodies, preferred, np.flatnonzero(members), others, self.density)
        view, rows = look(agents), agents.rows[: agents.members]
        for known, seen in zip(self.density, view.density, strict=True):
            known[rows] += NOTICING * (seen - known.take(rows))
        chosen = self._choose(bodies, agents, view)
        if bodies.in_lane.any():
            inward = preferred.lane_inward.take(rows, axis=0)
            chosen += inward * straying(inward, preferred.lane_leeway.take(rows), chosen)[:, None]
        profile, radius = bodies.profile.take(rows), agents.radius[: len(rows)]
        nodes = surface.nodes_under(profile, bodies.position.take(rows, axis=0))
        room = room_at(surface, profile, nodes)
        walled = np.flatnonzero(room < (1 + WALL_SPACE) * radius)
        self._yielding.take_turns(agents, view, party, walled, step)
        backing, pressing = self._yielding.overrule(agents, chosen)
        chosen[walled] = _beside_walls(bodies, surface, rows[walled], nodes[walled], chosen[walled])
        waiting = np.zeros(len(rows), dtype=bool)
        if obstacles:
            waiting |= mind_obstacles(bodies, preferred, obstacles, step, rows, chosen)
        if ground:
            self.barred_by[rows] = mind_ground(bodies, ground, rows, chosen)
            waiting |= ground.opens[self.barred_by[rows]]

        x, y = self._keep_back(agents, view, chosen, backing, pressing)
        heading = _headings(bodies, preferred, agents, x, y)
        heading[backing] = bodies.heading[rows[backing]]
        intent = Intent(agents, x, y, heading, backing, *may_touch(agents, view, LOOK_SECONDS))
        self.integrator = Integrator(
            bodies, intent, (room - radius) * surface.nodes["is_even"].take(nodes)
        )
        _note_headway(bodies, agents, waiting)

    def _keep_back(
        self, agents: AgentArrays, view: View, chosen: Floats, backing: Ints, pressing: Ints
    ) -> tuple[Floats, Floats]:
        """The chosen velocities, as far as those right in front allow."""
        x, y = chosen.T.astype(np.float32, order="C")
        wanted = np.sqrt(x * x + y * y)
        x, y = x / np.maximum(wanted, SLOWEST), y / np.maximum(wanted, SLOWEST)
        line = in_line(agents, view, x, y)
        most, self.is_blocked[agents.rows[: agents.members]] = headway(agents, line, pressing)
        self._yielding.press(agents, line)
        most[backing] = np.maximum(most[backing], wanted[backing] / 2)
        speed = np.minimum(wanted, most)
        speed *= speed > LEAST_WALK * np.minimum(agents.size[: agents.members], 1)
        round_x, round_y = skirting(agents, line, wanted - speed)
        return x * speed + round_x, y * speed + round_y

    def _choose(self, bodies: Bodies, agents: AgentArrays, view: View) -> Floats:
        """Each one's velocity, were nobody right in front of it."""
        own = slice(agents.members)
        rows, way_x, way_y = agents.rows[own], agents.way_x[own], agents.way_y[own]
        pace = agents.pace[own] / (1 + STAIRS * self._slope(agents))
        dodge_x, dodge_y = (
            DODGE_KEPT * old.take(rows) + (1 - DODGE_KEPT) * new
            for old, new in zip(self._dodge, (view.dodge_x, view.dodge_y), strict=True)
        )
        self._dodge[0][rows], self._dodge[1][rows] = dodge_x, dodge_y
        ahead = np.maximum(pace + dodge_x * way_x + dodge_y * way_y, LEAST_FORWARD * pace)
        widest = WIDEST_DODGE[0] * pace + WIDEST_DODGE[1] * agents.size[own]
        aside = np.minimum(np.maximum(dodge_y * way_x - dodge_x * way_y, -widest), widest)
        share = np.minimum(pace / (np.sqrt(ahead * ahead + aside * aside) + SLOWEST), 1)
        ahead, aside = ahead * share, aside * share
        chosen = np.column_stack([ahead * way_x - aside * way_y, ahead * way_y + aside * way_x])

        idle = np.flatnonzero(agents.preferred_speed[own] == 0)
        urge = np.hypot(dodge_x[idle], dodge_y[idle]) / bodies.speed[rows[idle]] + SLOWEST
        share = np.minimum(STEPPING_ASIDE[1] / urge, 1) * (urge > STEPPING_ASIDE[0])
        chosen[idle] = np.column_stack([dodge_x[idle] * share, dodge_y[idle] * share])
        return chosen

    def _slope(self, agents: AgentArrays) -> Floats:
        """Of the ground that each has covered since it last looked."""
        own = slice(agents.members)
        rows, level = agents.rows[own], agents.z[own]
        rise = np.fmax(np.abs(level - self._level.take(rows)), 0)
        self._level[rows] = level
        run = LOOK_SECONDS * np.sqrt(agents.velocity_x[own] ** 2 + agents.velocity_y[own] ** 2)
        return np.minimum(rise / (run + SLOWEST), 1)


def _others(bodies: Bodies, members: Mask) -> Ints:
    """Whom the members must mind. That leaves out a stand full of sitters, if it is far off."""
    others = bodies.present & ~bodies.aloft & ~members
    held = others & (bodies.crowd != NOBODY) & ~bodies.tracked & bodies.kinematic
    if np.count_nonzero(held) > np.count_nonzero(members):
        margin = OUT_OF_SIGHT * float(bodies.radius.max())
        others &= ~held | in_bounds(bodies.position[members], bodies.position, margin)
    return np.flatnonzero(others)


def _beside_walls(
    bodies: Bodies, surface: Surface, rows: Ints, nodes: Ints, chosen: Floats
) -> Floats:
    """Velocities that leave a wall some room, and do not walk into it."""
    outward, distance = unit_and_length(surface.away_from_walls(nodes, bodies.position[rows]))
    gap = distance / bodies.radius[rows, None] - 1
    pushes = outward * np.maximum(1 - gap / WALL_SPACE, 0)[..., None]
    # The strongest push each way, so that a wall in many pieces counts once.
    push = pushes.max(axis=1, initial=0) + pushes.min(axis=1, initial=0)
    way, speed = unit_and_length(chosen)
    way = unit(way + left_of(way) * (WALL_SHYNESS * cross(way, push))[:, None])
    return along_walls(way * speed[:, None], outward, (gap - SLEEVE) * bodies.radius[rows, None])


def _headings(
    bodies: Bodies, preferred: Preferred, agents: AgentArrays, x: Floats, y: Floats
) -> Floats:
    """The way that it goes, or while it shuffles in a queue, the way that it wants to."""
    own = slice(agents.members)
    rows, lean = agents.rows[own], FACING_WAY * agents.size[own]
    heading = np.arctan2(y + lean * agents.way_y[own], x + lean * agents.way_x[own])
    idle = np.flatnonzero((agents.preferred_speed[own] == 0) & (x * x + y * y < lean * lean))
    at_rest = preferred.heading[rows[idle]]
    now = bodies.heading.take(rows)
    turn = (heading - now).astype(np.float32)
    turn -= 2 * np.pi * np.rint(turn / (2 * np.pi))
    # At a shuffle it can step any way, and need not turn for every gap that opens.
    play = PLAY * np.maximum(1 - np.sqrt(x * x + y * y) / (SHUFFLE * agents.size[own]), 0)
    aim = now + np.copysign(np.maximum(np.abs(turn) - play, 0), turn)
    aim[idle] = np.where(np.isnan(at_rest), now[idle], at_rest)
    return aim


def _note_headway(bodies: Bodies, agents: AgentArrays, waiting: Mask) -> None:
    """To wait for a car or a light is not to be stalled."""
    c, own = agents, slice(agents.members)
    rows, preferred_speed = c.rows[own], c.preferred_speed[own]
    made_good = c.velocity_x[own] * c.way_x[own] + c.velocity_y[own] * c.way_y[own]
    share = np.clip(made_good / np.maximum(preferred_speed, SLOWEST), 0, 1)
    share[waiting] = KERB_HEADWAY
    note_progress(bodies, rows, share, preferred_speed > 0, LOOK_SECONDS, MEMBERS_STALLING)
