"""Lane formation in counterflow, for both walking kernels.

Walkers who have a stream coming at them keep right where there are walls (`passages`), and agree
on stripes in the open (`platoons`). Either way each gets one edge, which turns its preferred
velocity and which avoidance does not cross.
"""

import numpy as np

from ...nav.ground import Ground
from ...nav.surface import Surface
from ...world.arrays import Floats, Ints, Mask, cross, dot, left_of, shifted, unit, unit_and_length
from ...world.clock import STEP
from ..bodies import NOBODY, Bodies, Preferred
from .passages import find_passages, round_queues
from .platoons import FEWEST_ONCOMING, LANE_WIDTH, Platoons

SURVEY_EVERY = 24  # steps between two searches for counterflow
EDGES_EVERY = 8  # steps; both fall on steps at which crowds' members choose
WALLS_EVERY = 12  # of those: how often one in a stripe in the open looks for walls
LANE_MEMORY = 4.0  # seconds for which a lane is kept, so that it outlasts a gap in the other stream
STRIPE_MEMORY = 2.5  # seconds, so that a stripe outlasts one doubtful survey
LEAVES_LANE = 8.0  # radii from its goal
ON_AXIS = 0.7  # cosine: a walker whose way is further off the stripes is crossing them
AXIS_DRIFT = 0.05  # how much of its way goes into its axis at a survey: ways sway, lanes must not
MERGING_SECONDS = 0.8  # in which it means to be back in its lane
STEEPEST_MERGE = 0.8  # sine, so that it still makes headway
LANE_RADIUS = 0.22  # metres: of the adult for whom this package's lengths are given


class Lanes:
    def __init__(self, count: int) -> None:
        self._until, self._striped_until = np.zeros((2, count))
        """Up to which second each is in counterflow, and in one that suits stripes."""
        self._axis, self._middle = np.zeros((2, count, 2))
        """Its stripe's direction, and a point on its centre line."""
        self._wall_lane = np.full(count, np.nan)
        """How far to its left a wall nearby would put that line."""
        self._in_the_open, self._in_narrows, self._funnelling = np.zeros((3, count), dtype=bool)
        self._rows = np.zeros(0, dtype=int)
        """Those who have an edge. The rest is by these."""
        self._inward: Floats = np.zeros((0, 2))
        self._edge: Floats = np.zeros(0)
        self._in_stripe = np.zeros(0, dtype=bool)

    def steer(
        self,
        bodies: Bodies,
        preferred: Preferred,
        party: Ints,
        surface: Surface,
        ground: Ground | None,
        step: int,
    ) -> None:
        """Keep those in counterflow to their lanes. `party` is the same for one destination."""
        going = preferred.remaining > LEAVES_LANE * bodies.radius
        if step % EDGES_EVERY == 0:
            going &= bodies.walking & (preferred.quarry == NOBODY)
            if step % SURVEY_EVERY == 0:
                self._survey(bodies, preferred, party, np.flatnonzero(going), step * STEP)
            self._rows = np.flatnonzero(going & (self._until > step * STEP))
            bodies.in_lane[:] = bodies.in_stripe[:] = False
            if len(self._rows):
                self._find_edges(bodies, preferred, surface, ground, step)
        if len(own := np.flatnonzero(going.take(self._rows))):
            self._keep_in(bodies, preferred, own)

    def _survey(
        self, bodies: Bodies, preferred: Preferred, party: Ints, rows: Ints, now: float
    ) -> None:
        if len(rows) <= FEWEST_ONCOMING or not np.ptp(party[rows]):
            return
        lapsed = self._until <= now
        self._in_the_open[lapsed] = self._in_narrows[lapsed] = False
        self._wall_lane[lapsed] = np.nan
        here, way = bodies.position.take(rows, axis=0), unit(preferred.velocity.take(rows, axis=0))
        axis, to_middle, held = self._stripes(rows, here, way, now)
        way = np.where(held[:, None], unit(axis + AXIS_DRIFT * way), way)
        scale, rank = _scale(bodies, rows), bodies.rank[rows]
        platoons = Platoons(here, way, preferred.remaining[rows], scale, party[rows], rank)
        self._until[rows[platoons.in_counterflow()]] = now + LANE_MEMORY
        self._funnelling[rows] = platoons.funnelling(self._in_narrows[rows])
        striped = (self._until[rows] > now) & platoons.orderly & ~self._funnelling[rows]
        self._striped_until[rows[striped]] = now + STRIPE_MEMORY
        if striped.any():
            axis, to_middle = platoons.stripes(to_middle * held, self._wall_lane[rows])
            self._axis[rows] = axis
            self._middle[rows] = here[:, :2] + left_of(axis) * to_middle[:, None]

    def _stripes(
        self, rows: Ints, here: Floats, way: Floats, now: float
    ) -> tuple[Floats, Floats, Mask]:
        """Each one's axis, how far to its left its stripe is, and whether it is following that."""
        axis = self._axis.take(rows, axis=0)
        to_middle = cross(axis, self._middle.take(rows, axis=0) - here[:, :2])
        return axis, to_middle, (self._striped_until[rows] > now) & (dot(way, axis) > ON_AXIS)

    def _find_edges(
        self,
        bodies: Bodies,
        preferred: Preferred,
        surface: Surface,
        ground: Ground | None,
        step: int,
    ) -> None:
        rows = self._rows
        here, way = bodies.position.take(rows, axis=0), unit(preferred.velocity.take(rows, axis=0))
        radius, profile = bodies.radius[rows], bodies.profile[rows]
        width = LANE_WIDTH * _scale(bodies, rows)
        axis, to_middle, in_stripe = self._stripes(rows, here, way, step * STEP)
        # Only its own way knows how to get round what stands in a stripe.
        ahead = shifted(here, axis * (width / 2)[:, None])
        in_stripe &= surface.nodes["clearance"].take(surface.nodes_under(profile, ahead)) > radius

        looks = (rows + step // EDGES_EVERY) % WALLS_EVERY == 0
        near = np.flatnonzero(looks | ~in_stripe | ~self._in_the_open[rows])
        passages = find_passages(bodies, surface, rows[near], way[near], width[near])
        near = near[passages.index]
        self._in_the_open[rows], self._in_the_open[rows[near]] = True, False
        self._wall_lane[rows], self._wall_lane[rows[near]] = np.nan, passages.lane
        self._in_narrows[rows], self._in_narrows[rows[near]] = False, passages.narrow
        bodies.in_stripe[rows] = (self._striped_until[rows] > step * STEP) & ~self._in_narrows[rows]
        bodies.in_lane[rows] = bodies.in_stripe[rows] | self._funnelling[rows]
        bodies.in_lane[rows[near]] = ~passages.single_file

        to_middle[near] = np.where(passages.by_right_wall, passages.lane, to_middle[near])
        room = np.where(in_stripe, width / 2 - radius - np.abs(to_middle), np.inf)
        inward = left_of(axis) * np.copysign(1, to_middle)[:, None]
        # The rule of the wall also holds where a stripe would lead across it.
        ruled = passages.narrow | (passages.room < 0) | ~in_stripe[near]
        ruled |= (passages.room < width[near] / 2) & (to_middle[near] > 0)
        walled = near[ruled]
        room[walled], inward[walled] = passages.room[ruled], passages.inward[ruled]
        leaving, away, gap = round_queues(bodies, rows, way, near, passages)
        room[leaving], inward[leaving] = gap, away
        in_stripe[walled] = in_stripe[leaving] = False

        has_edge = np.isfinite(room)
        if ground:  # a lane is no reason to step into the road
            merge = inward * np.maximum(radius - room, 0)[:, None]
            onward = shifted(np.where(in_stripe[:, None], ahead, here), merge)
            has_edge &= ground.suits(profile, here, onward)
        kept = np.flatnonzero(has_edge)
        self._rows, self._in_stripe = rows[kept], in_stripe[kept]
        self._inward, self._edge = inward.take(kept, axis=0), (dot(inward, here) - room)[kept]

    def _keep_in(self, bodies: Bodies, preferred: Preferred, own: Ints) -> None:
        rows, in_stripe = self._rows[own], self._in_stripe[own]
        inward = self._inward.take(own, axis=0)
        way, speed = unit_and_length(preferred.velocity.take(rows, axis=0))
        room = dot(inward, bodies.position.take(rows, axis=0)) - self._edge[own]
        least = np.clip(-room / MERGING_SECONDS / bodies.speed[rows], -1, STEEPEST_MERGE)
        across = np.where(in_stripe, 0, dot(way, inward))
        turned = in_stripe | (across < least)
        across = np.maximum(across, least)
        # An edge by a wall is always on the left, and a stripe has one on either side.
        side = np.where(in_stripe, cross(inward, way), 1)
        along = np.copysign(np.sqrt(np.maximum(1 - across**2, 0)), side)
        for axis, tangent in enumerate((-inward[:, 1], inward[:, 0])):
            new_way = np.where(turned, inward[:, axis] * across + tangent * along, way[:, axis])
            preferred.velocity[:, axis][rows] = new_way * speed
            preferred.lane_inward[:, axis][rows] = inward[:, axis]
        preferred.lane_leeway[rows] = np.maximum(room, 0) / MERGING_SECONDS


def straying(inward: Floats, leeway: Floats, velocity: Floats) -> Floats:
    """By how much a velocity closes too fast on the edge of a lane."""
    return np.maximum(-dot(velocity, inward) - leeway, 0)


def _scale(bodies: Bodies, rows: Ints) -> Floats:
    """Sizes in powers of two of an adult's, so that those who are alike share one lane width."""
    return np.exp2(np.rint(np.log2(bodies.route_radius[rows] / LANE_RADIUS)))
