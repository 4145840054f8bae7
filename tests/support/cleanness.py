"""The one judge of clean motion, for walkers and fliers, alone and in crowds.

It shares no code with the engines: the set is probed with Blender's own ray caster.
"""

from dataclasses import dataclass, field
from functools import cached_property

import bpy  # noqa: F401 (it makes mathutils importable)
import numpy as np
from mathutils.bvhtree import BVHTree

UP = np.array([0.0, 0.0, 1.0])
DOWN = (0.0, 0.0, -1.0)
KNEES = 0.3  # metres; what is lower may be stepped on
HIGHEST_RISER = 0.28
BEADS = np.linspace(-1, 1, 5)  # where along a capsule's axis the set is probed

DEEPEST = 0.02  # metres into the set
OFF_GROUND = 0.03
OVERLAP, PASSING_THROUGH = 0.25, 0.5  # of the two radii
SELDOM = 1e-3  # of agent-frames
MOST_TURNING = 4.6  # radians a second
MOST_LEAN, MOST_PITCH, MOST_BANK = 0.5, 41, 56  # degrees; the first is for walkers
MOST_PITCHING = 240  # degrees a second
STILL_SPEED, STILL_TURNING = 0.01, np.radians(2)


@dataclass(frozen=True)
class Kind:
    """The bounds that differ between kinds of body. Each kind's shares are counted apart."""

    name: str
    astray: float
    """Degrees between the way that it faces and the way that it goes."""
    astray_share: float
    """Of the time under way, for which it may be further astray."""
    jolted_share: float
    """Of the time, for which it may exceed its acceleration."""


WALKER = Kind("walkers", 35, 0, 0)
MEMBER = Kind("walking members", 30, 0.02, 0.005)  # they are shoved now and then
FLIER = Kind("fliers", 35, 0.002, SELDOM)
VEHICLE = Kind("vehicles", 25, 0, 0.002)  # the middle of one slides outwards in a bend


@dataclass(frozen=True)
class Body:
    """A capsule, in metres: upright for a walker, and lying along its way for any other."""

    kind: Kind
    radius: float
    length: float
    lift: float
    """From its origin up to its middle."""
    under_way: float
    """The speed above which it must face the way that it goes."""
    acceleration: float


def walking(radius=0.22, height=1.75, member=False):
    """Members are allowed the acceleration of a runner."""
    limits = (0.5, 7.0) if member else (0.6, 5.0)
    return Body(MEMBER if member else WALKER, radius, height, height / 2, *limits)


def driving(length=4.2, width=1.8):
    return Body(VEHICLE, width / 2, length, width / 2 + KNEES, 0.5, 7.0)


def flying(radius, length=0.0, lift=0.0, *, cruise, acceleration):
    return Body(FLIER, radius, length, lift, cruise / 2, acceleration)


def tree_of(triangles):
    corners = np.arange(3 * len(triangles)).reshape(-1, 3)
    return BVHTree.FromPolygons(np.reshape(triangles, (-1, 3)).tolist(), corners.tolist())


@dataclass(eq=False)
class Motion:
    """Arrays are by sample and body, in metres."""

    bodies: list[Body]
    position: np.ndarray
    """Of each body's origin."""
    forward: np.ndarray
    up: np.ndarray
    present: np.ndarray
    seated: np.ndarray
    """Sitting down, sitting or getting up. It need only keep clear of the others."""
    rate: float
    """Samples a second."""
    still: np.ndarray
    """The triangles of the set."""
    movers: list = field(default_factory=list)
    """For each sample, the triangles of what moves."""

    @classmethod
    def of_take(cls, take, bodies, still, movers=()):
        """For runs too large to play. It takes anything with a Take's arrays, at 24 a second."""
        heading, tilt = take.heading.astype(float), getattr(take, "tilt", None)
        level = np.stack([np.cos(heading), np.sin(heading), 0 * heading], axis=-1)
        forward, up = level, np.broadcast_to(UP, level.shape)
        if tilt is not None:
            pitch, bank = tilt[..., :1], tilt[..., 1:]
            forward = level * np.cos(pitch) + UP * np.sin(pitch)
            unbanked = UP * np.cos(pitch) - level * np.sin(pitch)
            up = unbanked * np.cos(bank) + np.cross(UP, level) * np.sin(bank)
        # A Take's bodies tilt about their middles.
        position = take.position + (UP - up) * np.array([[body.lift] for body in bodies])
        present = np.ones(heading.shape, bool) if take.present is None else take.present
        seated = np.zeros_like(present)
        return cls(bodies, position, forward, up, present, seated, 24, still, list(movers))

    @cached_property
    def middle(self):
        return self.position + self.up * self._each("lift")[:, None]

    @cached_property
    def velocity(self):
        """A walker's is flat."""
        velocity = np.diff(self.middle, axis=0) * self.rate
        velocity[:, ~self._flies, 2] = 0
        velocity[~(self.present[1:] & self.present[:-1])] = 0
        return velocity

    @cached_property
    def speed(self):
        return _length(self.velocity)

    @cached_property
    def heading(self):
        return np.unwrap(np.arctan2(self.forward[..., 1], self.forward[..., 0]), axis=0)

    @property
    def pitch(self):
        """Degrees, nose up."""
        return _degrees_above_level(self.forward[..., 2])

    @property
    def bank(self):
        """Degrees, left side down."""
        up, forward = self.up, self.forward
        return _degrees_above_level(up[..., 1] * forward[..., 0] - up[..., 0] * forward[..., 1])

    def assert_clean(self, off_ground=OFF_GROUND, at_rest=True, given=()):
        """`given` are bodies that the animator moves, which the rest must only keep clear of."""
        judged = self.present & ~self.seated
        judged[:, list(given)] = False
        self.assert_out_of_the_set(judged)
        if off_ground:
            self._assert_on_the_ground(judged & ~self._flies, off_ground)
        self.assert_apart()
        self._assert_attitude(judged, at_rest)
        for kind, columns in self._kinds():
            astray = self.astray_share(kind, judged)
            assert astray <= kind.astray_share, f"{kind.name} go sideways for {astray:.2%}"
            self._assert_smooth(kind, judged & columns)

    def assert_out_of_the_set(self, judged=None):
        judged = self.present if judged is None else judged
        centre, half = self._above_the_knees
        radius, reach = self._each("radius"), self._each("radius") + _length(half[0])
        strides = _length(np.diff(centre, axis=0, append=centre[-1:]))
        travelled = np.cumsum(strides, axis=0) - strides

        def probe(tree, sample, k):
            beads = centre[sample, k] + half[sample, k] * BEADS[:, None]
            for bead in beads.tolist():
                touched = tree.find_nearest(bead, radius[k] - DEEPEST)[0]
                assert touched is None, f"{self._where(sample, k)} is in the set at {touched[:]}"

        for k in range(len(self.bodies)):
            samples = np.flatnonzero(judged[:, k])
            odometer, place = travelled[samples, k], 0
            while place < len(samples):
                sample = samples[place]
                room = self._tree.find_nearest(centre[sample, k].tolist())[3]
                if room is None:
                    break
                if room < reach[k]:
                    probe(self._tree, sample, k)
                if room < strides[sample, k] and judged[sample + 1, k]:
                    start, end = centre[sample : sample + 2, k]
                    met = self._tree.ray_cast(start, end - start, strides[sample, k])[0]
                    assert met is None, f"{self._where(sample, k)} goes through the set"
                # It can touch nothing before it has used up the room that it has.
                safe = odometer[place] + room - reach[k]
                place = max(place + 1, odometer.searchsorted(safe) - 1)

        for sample, triangles in enumerate(self.movers):
            if len(triangles):
                nearest = np.clip(centre[sample], triangles.min((0, 1)), triangles.max((0, 1)))
                near = np.flatnonzero(judged[sample] & (_length(centre[sample] - nearest) < reach))
                tree = tree_of(triangles) if len(near) else None
                for k in near:
                    probe(tree, sample, k)

    def assert_apart(self):
        overlaps = self.overlaps()
        for kind, columns in self._kinds():
            share = _share(overlaps > OVERLAP, self.present & columns)
            assert share < SELDOM, f"{kind.name} overlap in {share:.2%} of agent-frames"
        self._assert_never(overlaps >= PASSING_THROUGH, "passes through another")

    def astray_share(self, kind, judged=None):
        """Of the time for which the bodies of a kind are under way."""
        judged = self.present if judged is None else judged
        going = (self.speed > self._each("under_way")) & judged[1:] & judged[:-1]
        ahead = _dot(self.velocity, self.forward[1:])
        astray = ahead < np.cos(np.radians(kind.astray)) * self.speed
        return _share(astray, going & (self._each("kind") == kind))

    def overlaps(self):
        """Each body's deepest overlap, as a share of the two radii, up to the next sample."""
        radius, half = self._each("radius"), self._half_axis
        moves = np.zeros_like(self.middle)
        moves[:-1] = self.velocity / self.rate
        reach = radius + _length(half[0]) * self._lies + _length(moves)
        sample, one, other = _near_pairs(self.middle, reach, self.present)

        offset = self.middle[sample, other] - self.middle[sample, one]
        heights = self._each("length")
        on_foot = ~(self._flies[one] | self._flies[other])
        level = np.abs(offset[:, 2]) <= (heights[one] + heights[other]) / 2
        offset[on_foot & level, 2] = 0
        apart = _between_segments(offset, half[sample, one], half[sample, other])
        closing = moves[sample, one] - moves[sample, other]
        when = np.clip(_dot(offset, closing) / np.maximum(_dot(closing, closing), 1e-12), 0, 1)
        passing = _length(offset - closing * when[:, None])
        apart = np.where(when < 1, np.minimum(apart, passing), apart)

        worst = np.zeros(self.present.shape)
        for side in (one, other):
            np.maximum.at(worst, (sample, side), 1 - apart / (radius[one] + radius[other]))
        return worst

    def _assert_on_the_ground(self, judged, off_ground):
        has_moved = np.ones_like(judged)
        has_moved[1:] = (self.position[1:] != self.position[:-1]).any(axis=-1) | ~judged[:-1]
        samples, columns = np.nonzero(judged & has_moved)
        feet = self.position[samples, columns]
        gaps = np.abs(self._drops(feet + UP * KNEES) - KNEES)
        for index in np.flatnonzero(~(gaps <= off_ground)):
            where = self._where(samples[index], columns[index])
            assert self._is_by_a_riser(feet[index], gaps[index]), f"{where} is off the ground"

    def _is_by_a_riser(self, feet, height):
        """Whether the ground jumps by as much, within a stride."""
        across = np.arange(-0.4, 0.4, 0.02)[:, None]
        ways = (1, 0, 0), (0, 1, 0), (1, 1, 0), (1, -1, 0)
        lines = (self._drops(feet + UP * 2 * KNEES + across * way) for way in ways)
        return height <= HIGHEST_RISER and any(
            (np.abs(np.diff(line)) >= height).any() for line in lines
        )

    def _drops(self, points):
        """From each point down to the set, or NaN."""
        cast = self._tree.ray_cast
        return np.array([cast(point, DOWN)[3] for point in points.tolist()], dtype=float)

    def _assert_attitude(self, judged, at_rest):
        leans = self.up[..., 2] <= np.cos(np.radians(MOST_LEAN))
        self._assert_never(judged & leans & ~self._lies, "is not upright")
        pitch, lasting = self.pitch, judged[1:] & judged[:-1]
        self._assert_never(judged & (np.abs(pitch) >= MOST_PITCH), "pitches too steeply")
        self._assert_never(judged & (np.abs(self.bank) >= MOST_BANK), "banks too steeply")
        pitching = np.abs(np.diff(pitch, axis=0)) * self.rate
        self._assert_never(lasting & (pitching >= MOST_PITCHING), "pitches too fast")
        turning = np.abs(np.diff(self.heading, axis=0)) * self.rate
        self._assert_never(lasting & (turning >= MOST_TURNING), "turns too fast")
        if at_rest:
            restless = lasting & ((self.speed >= STILL_SPEED) | (turning >= STILL_TURNING))
            restless[: -int(self.rate)] = False
            self._assert_never(restless, "is not at rest")

    def _assert_smooth(self, kind, judged):
        """Acceleration is taken over a quarter of a second."""
        span, lasting = int(self.rate // 4), judged[1:] & judged[:-1]
        change = 4 * _length(self.velocity[span:] - self.velocity[:-span])
        jolted = _share(change >= self._each("acceleration"), lasting[span:] & lasting[:-span])
        assert jolted <= kind.jolted_share, f"{kind.name} are jolted for {jolted:.2%}"

    def _assert_never(self, happens, what):
        assert not happens.any(), f"{self._where(*np.argwhere(happens)[0])} {what}"

    def _where(self, sample, k):
        return f"body {k}, after {sample / self.rate:.2f} s at {self.position[sample, k].round(2)},"

    def _each(self, name):
        return np.array([getattr(body, name) for body in self.bodies])

    def _kinds(self):
        kinds = self._each("kind")
        return [(kind, kinds == kind) for kind in dict.fromkeys(kinds)]

    @cached_property
    def _flies(self):
        return self._each("kind") == FLIER

    @cached_property
    def _lies(self):
        return self._flies | (self._each("kind") == VEHICLE)

    @cached_property
    def _tree(self):
        return tree_of(self.still)

    @cached_property
    def _half_axis(self):
        """From each capsule's middle to the middle of one end."""
        half = np.maximum(self._each("length") / 2 - self._each("radius"), 0)
        return np.where(self._lies[:, None], self.forward, UP) * half[:, None]

    @property
    def _above_the_knees(self):
        """The middles and half axes of what must stay out of the set."""
        cut = UP * (KNEES / 2 * ~self._lies)[:, None]
        return self.middle + cut, self._half_axis - cut


def _near_pairs(middle, reach, present):
    """Sample, body and body, for those whose reaches meet in plan. By sweep and prune along x."""
    bodies = present.shape[1]
    west = np.where(present, middle[..., 0] - reach, np.inf)
    order = np.argsort(west, axis=1)
    columns = west, middle[..., 0], middle[..., 1], reach
    west, x, y, reach = (np.take_along_axis(each, order, axis=1).ravel() for each in columns)
    first, pairs, gap = np.flatnonzero(np.isfinite(west)), [], 0
    while len(first):
        gap += 1
        first = first[first % bodies + gap < bodies]
        first = first[west[first + gap] < x[first] + reach[first]]
        near = first[np.abs(y[first + gap] - y[first]) < reach[first] + reach[first + gap]]
        pairs.append([near, near + gap])
    one, other = np.concatenate(pairs, axis=1)
    return one // bodies, order.ravel()[one], order.ravel()[other]


def _between_segments(offset, mine, theirs):
    """The distance between segments, given by their half axes, whose middles are offset."""
    own, shared, others = _dot(mine, mine) + 1e-12, _dot(mine, theirs), _dot(theirs, theirs) + 1e-12
    to_them, to_me = _dot(offset, mine), -_dot(offset, theirs)
    skew = np.maximum(own * others - shared**2, 1e-18)
    on_mine = np.clip((to_them * others + to_me * shared) / skew, -1, 1)
    on_theirs = np.clip((to_me + shared * on_mine) / others, -1, 1)
    on_mine = np.clip((to_them + shared * on_theirs) / own, -1, 1)
    return _length(offset + theirs * on_theirs[:, None] - mine * on_mine[:, None])


def _share(happens, among):
    return (happens & among).sum() / max(among.sum(), 1)


def _degrees_above_level(z):
    return np.degrees(np.arcsin(np.clip(z, -1, 1)))


def _dot(one, other):
    return np.einsum("...i,...i", one, other)


def _length(vectors):
    return np.sqrt(_dot(vectors, vectors))
