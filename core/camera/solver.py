"""Solves a setup's cameras from where its subjects should sit on the screen."""

import numpy as np

from ..world.arrays import (
    Floats,
    Ints,
    angle_of,
    direction_of,
    dot,
    length,
    shortest_turn,
    unit_and_length,
)
from ..world.smoothing import at_frames
from .footage import A_FLOCK, Footage
from .fragments import Carriage, offsets
from .optics import Views, aimed, axes_of
from .placements import PORTRAIT_LENS, Spots, spots_for
from .setups import Setup, Stances, local_of
from .sight import Sight
from .sizes import widest_close, widest_medium
from .surroundings import crowd_about
from .vocabulary import Fragment, Placement, Size

REFITS = 2
MOST_LOOMING = 1.6  # times larger for being in the foreground
# In screen coordinates, which run from -1 to 1.
EYE_LINE = 0.33
LOOKING_ROOM, SHOULDER_ROOM = 0.2, 0.3
SHOULDER_AT = 0.72
HEADS_WITHIN, BODIES_WITHIN, SUBJECT_WITHIN = 0.68, 0.82, 0.62
TAILS_WITHIN = 0.88
HEAD_ROOM = 0.08  # a wide shot has its subjects this far below the middle

DECIDED_LOOK = 3.0  # how quickly looking to one side earns the whole of the room
GO_BY_SHARE = 0.7  # of the subject's way that a still camera keeps in view
OFF_THE_WALL = 0.25  # metres
ARMS_LENGTH = 0.45  # metres
STEEPEST_OVER_SHOULDER, STEEPEST_ON_A_FACE = np.radians((32, 11))
WIDEST_OVER_SHOULDER, OFF_THE_SHOULDER = np.radians(35), 2.0  # and the cost of a radian more
STEPS_IN, DROP = (1.0, 0.8, 0.62, 0.47, 0.35), 200.0  # of the distance, and metres
WIDE_ANGLE = 30.0  # millimetres
SHORT_LENS, TOO_CLOSE, UPSTAGE = 1.6, 1.0, 3.0
SIZE_COST = 0.9  # for a frame e times too large or too small
ALL_WAYS = axes_of(*np.radians(np.mgrid[0:360:15, -80:81:20]).reshape(2, -1))[2]


class Solver:
    def __init__(self, footage: Footage, sight: Sight, setup: Setup) -> None:
        self.setup = setup
        self._footage, self._sight, self._gate = footage, sight, footage.gate
        self._bearing = footage.bearing(setup.subject)
        self.probes = setup.samples
        self._carriage = Carriage(footage, setup)
        self._wanted = float(self._bearing.fields[setup.size]) * setup.scale
        self.crowd = crowd_about(footage, sight, setup.subject, int(self.probes[2]))
        self.has_face = not footage.is_thing(setup.subject)
        self.tight_within = widest_medium(self._bearing.fields)

    def stances(self) -> Stances:
        """Every spot of the placement, at the distance that gives the size, or that walls allow."""
        setup, gate = self.setup, self._gate
        aloft = self._footage.is_aloft(setup.subject, setup.core)
        spots = spots_for(setup, self._footage.brief.taste.lenses, aloft)
        spots = self._past_the_other(spots)
        axes = axes_of(self._carriage.axis + spots.turn + np.pi, -spots.rise)
        points = [np.array(axes) @ each.T for each in self._points()]
        field = np.full(len(spots.turn), self._wanted)
        # What is nearer the camera looks larger, by how much depending on how far back it stands.
        distance = np.full(len(field), np.inf)
        in_depth = bool(setup.company) and setup.placement == Placement.FIXED
        for refit in range(REFITS + in_depth):
            heads, bodies = (_box(each, distance) for each in points)
            fit = self._field_to_fit(heads, bodies)
            field = fit if in_depth and refit < REFITS else np.maximum(fit, field)
            distance = field / (2 * gate.slope(spots.lens))
        distance = self._room_for(spots, distance)
        heads, bodies = (_box(each, distance) for each in points)
        half = distance * gate.slope(spots.lens)

        tight = (2 * half < self.tight_within) & self.has_face
        box = np.where(tight, heads, bodies)
        across = -(box[0] + box[1]) / 2 / (half * gate.aspect)
        centred = np.clip(-(box[2] + box[3]) / 2 / half - HEAD_ROOM, -HEADS_WITHIN, HEADS_WITHIN)
        up_screen = np.where(tight, EYE_LINE, np.minimum(centred, SUBJECT_WITHIN))
        if setup.placement == Placement.EXTERNAL:
            across = np.sign(spots.turn) * SHOULDER_ROOM
        cost = spots.cost + SIZE_COST * np.abs(np.log(2 * half / field))
        cost += self._against_the_style(spots, 2 * half)
        if setup.size <= Size.FULL_SHOT and len(setup.company) < A_FLOCK:
            stretch = np.log(np.maximum(field / self.field_for(setup.size), 1))
            cost += SIZE_COST / (2 if in_depth else 4) * stretch
        return Stances(
            spots.side, spots.turn, spots.rise, spots.lens, distance, across, up_screen, cost
        )

    def _against_the_style(self, spots: Spots, field: Floats) -> Floats:
        """A face on a short lens, a close-up that is not due, and a camera that is not in front."""
        brief, fields = self._footage.brief, self._bearing.fields
        cost = np.zeros(len(field))
        if self.has_face:
            shortfall = np.log(min(PORTRAIT_LENS, max(brief.taste.lenses)) / spots.lens)
            is_short = (field < widest_close(fields)) & (shortfall > 0)
            cost += SHORT_LENS * is_short * (1 + shortfall / 2)
            is_wide_angle = spots.lens < min(WIDE_ANGLE, max(brief.taste.lenses))
            cost += SHORT_LENS / 2 * (is_wide_angle & (field < self.tight_within))
            closest = np.sqrt(fields[Size.CLOSE_UP] * fields[Size.MEDIUM_CLOSE_UP])
            cost += TOO_CLOSE * ((field < closest) & (self._wanted > closest))
        if brief.handling.arc < 2 * np.pi and not self.setup.exact:
            front = self._sight.front(local_of(self._footage, self.setup), int(self.probes[2]))
            aside = np.abs(shortest_turn(self._carriage.axis + spots.turn - front))
            cost += UPSTAGE * (aside > brief.handling.arc / 2)
        return cost

    def field_for(self, size: Size) -> float:
        """Of two who share the frame, the larger sets the size."""
        rows = self.setup.subject, *self.setup.company[:1]
        return (
            max(float(self._footage.bearing(row).fields[size]) for row in rows) * self.setup.scale
        )

    def views(self, stances: Stances, frames: Ints | Floats) -> Views:
        """By stance and frame. Frames need not be whole."""
        position = self._carriage.positions(stances.turn, stances.rise, stances.distance, frames)
        eyes, facing = self._carriage.watched(frames)
        setup, across, room = self.setup, stances.across[:, None], np.array(LOOKING_ROOM)
        is_wide = 2 * stances.distance * self._gate.slope(stances.lens) >= self.tight_within
        if (
            setup.fragment.turns
            and len(setup.company) <= 1
            and setup.placement != Placement.EXTERNAL
        ):
            left, right = self._extent(position, stances.lens, frames)
            across = np.where(is_wide[:, None], -(left + right) / 2, across)
            spare = np.clip(TAILS_WITHIN - (right - left) / 2, 0, LOOKING_ROOM)
            room = np.where(is_wide[:, None], spare, room)
        if self.has_face and not setup.company and setup.placement != Placement.EXTERNAL:
            looks_right = np.sin(angle_of(eyes - position) - facing)
            across = across - room * np.tanh(DECIDED_LOOK * looks_right)
        across = np.clip(across, -SUBJECT_WITHIN, SUBJECT_WITHIN)
        return aimed(position, eyes, across, stances.up[:, None], stances.lens[:, None], self._gate)

    def _extent(
        self, position: Floats, lens: Floats, frames: Ints | Floats
    ) -> tuple[Floats, Floats]:
        """How far the bodies reach to the left and right of the subject's eyes, on the screen."""
        bearings = map(self._footage.bearing, (self.setup.subject, *self.setup.company))
        ends = [
            at_frames(end[:, :2], frames) for each in bearings for end in (each.path, each.rear)
        ]
        angles = angle_of(np.array(ends)[:, None] - position[..., :2])
        half_width = np.arctan(self._gate.slope(lens) * self._gate.aspect)[:, None]
        across = shortest_turn(angles[0] - angles) / half_width
        return across.min(axis=0), across.max(axis=0)

    def _past_the_other(self, spots: Spots) -> Spots:
        """Look along the line between the two, and over a shoulder stand just wide of it."""
        placement, line = self.setup.placement, self._carriage.line
        if line is None or placement not in {Placement.EXTERNAL, Placement.INTERNAL}:
            return spots
        slope = np.arctan2(line[2], length(line[:2]))
        is_on_a_face = self._wanted < widest_close(self._bearing.fields)
        steepest = STEEPEST_ON_A_FACE if is_on_a_face else np.pi / 2
        if placement == Placement.INTERNAL:
            return spots._replace(rise=np.clip(spots.rise + slope / 3, -steepest, steepest))
        # The two are to be a given angle apart on the screen. The sine rule does the rest.
        half_width = self._gate.slope(spots.lens) * self._gate.aspect
        apart = np.arctan(SHOULDER_AT * half_width) + np.arctan(SHOULDER_ROOM * half_width)
        stretch = self._behind_the_other(spots) / max(float(length(line)), ARMS_LENGTH)
        clear = np.arcsin(np.minimum(stretch * np.sin(apart), 1)) - apart
        slope = np.clip(slope, -STEEPEST_OVER_SHOULDER, STEEPEST_OVER_SHOULDER)
        turn = spots.turn + np.sign(spots.side) * np.maximum(clear, apart / 4)
        cost = spots.cost + OFF_THE_SHOULDER * np.maximum(np.abs(turn) - WIDEST_OVER_SHOULDER, 0)
        return Spots(
            spots.side, turn, np.clip(spots.rise + slope, -steepest, steepest), spots.lens, cost
        )

    def _behind_the_other(self, spots: Spots) -> Floats:
        assert self.setup.other is not None and self._carriage.line is not None
        head = self._footage.figure(self.setup.other).build.head_length
        least = length(self._carriage.line) + ARMS_LENGTH + 2 * head
        return np.maximum(self._wanted / (2 * self._gate.slope(spots.lens)), least)

    def _points(self) -> tuple[Floats, Floats]:
        """The heads and the bodies that are to be in the frame, from the subject's eyes."""
        setup, probes = self.setup, self.probes
        eyes = self._carriage.watched(probes)[0]
        if not setup.fragment.turns:
            own = self._bearing.eyes[probes]
            eyes = eyes + (own - eyes) * (1 - GO_BY_SHARE) * (setup.fragment == Fragment.GO_BY)
        heads, bodies = [], []
        for row in (setup.subject, *setup.company):
            figure = self._footage.figure(row)
            heads.append(figure.eyes[probes] - eyes)
            outline = figure.outline(probes[::2])
            if len(setup.company) >= A_FLOCK:  # among so many, the limbs of each hardly count
                outline = np.stack([outline.min(axis=1), outline.max(axis=1)], axis=1)
            bodies.append((outline - eyes[::2, None]).reshape(-1, 3))
        return np.concatenate(heads), _outermost(np.concatenate(bodies))

    def _field_to_fit(self, heads: Floats, bodies: Floats) -> Floats:
        aspect = self._gate.aspect
        width, height = bodies[1] - bodies[0], bodies[3] - bodies[2]
        wide = np.maximum(np.maximum(width / aspect, height) / BODIES_WITHIN, self._wanted)
        middle = (bodies[0] + bodies[1]) / 2
        furthest_head = np.maximum(heads[1] - middle, middle - heads[0])
        wide = np.maximum(wide, 2 * furthest_head / aspect / SUBJECT_WITHIN)
        if self._wanted >= self.tight_within or not self.has_face:
            return wide
        needs = [
            (heads[1] - heads[0]) / aspect / (HEADS_WITHIN - LOOKING_ROOM / 2),
            2 * heads[3] / (HEADS_WITHIN - EYE_LINE),
            -2 * heads[2] / (HEADS_WITHIN + EYE_LINE),
        ]
        tight = np.maximum(np.max(needs, axis=0), self._wanted)
        return np.where(tight < self.tight_within, tight, wide)

    def _room_for(self, spots: Spots, distance: Floats) -> Floats:
        """Where a wall is in the way, come in front of it."""
        carriage, setup = self._carriage, self.setup
        if setup.placement == Placement.POINT_OF_VIEW and carriage.line is not None:
            return np.full(len(distance), max(float(length(carriage.line)), ARMS_LENGTH))
        if setup.placement == Placement.EXTERNAL:
            distance = np.maximum(distance, self._behind_the_other(spots))
        least = ARMS_LENGTH + self._footage.figure(setup.subject).build.head_length / 2
        distance = np.maximum(distance, least)
        if setup.fragment == Fragment.FOLLOW:
            return distance
        frames = self.probes[::2] if setup.fragment.travels else self.probes[2:3]
        origins = carriage.anchors(frames)
        own, wanted = self._footage.depth(setup.subject), distance + OFF_THE_WALL
        ways = offsets(carriage.axis + spots.turn, spots.rise, np.ones(1))[:, None]
        starts, ends = origins + own * ways, origins + wanted[:, None, None] * ways
        free = row_medians(self._sight.reach(starts, ends, frames))
        distance = own + free * (wanted - own) - OFF_THE_WALL
        if setup.size >= Size.LONG_SHOT:
            distance = self._over_the_ground(ways[:, 0], distance)
        return np.maximum(distance, least)

    def _over_the_ground(self, ways: Floats, distance: Floats) -> Floats:
        """From beyond the edge of its floor, a set looks like a model on a table."""
        frame = self.probes[2:3]
        tried = np.multiply.outer(STEPS_IN, distance)
        at = (self._carriage.anchors(frame) + tried[..., None] * ways)[..., None, :]
        grounded = self._sight.reach(at, at - np.array([0, 0, DROP]), frame)[..., 0] < 1
        return np.take_along_axis(tried, grounded.argmax(axis=0)[None], axis=0)[0]

    def facing_away(self, views: Views, frames: Ints) -> Floats:
        """From 0, when the subject looks into the lens, to 1, when it has its back to it."""
        towards, _ = unit_and_length((views.position - self._bearing.eyes[frames])[..., :2])
        return (1 - dot(towards, direction_of(self._bearing.facing[frames]))) / 2


def row_medians(values: Floats) -> Floats:
    """Ten times as quick as `np.median` on small arrays."""
    ordered, count = np.sort(values, axis=1), values.shape[1]
    return (ordered[:, (count - 1) // 2] + ordered[:, count // 2]) / 2


def _outermost(points: Floats) -> Floats:
    """Those that lie furthest in some direction. The rest cannot reach the edge of a frame."""
    return points[np.unique((ALL_WAYS @ points.T).argmax(axis=1))]


def _box(points: Floats, distance: Floats) -> Floats:
    """Left, right, bottom and top for each camera, as if all were as far off as the subject.

    The points are along each camera's three axes.
    """
    seen = points[:2] / np.maximum(1 + points[2] / distance[:, None], 1 / MOST_LOOMING)
    (left, bottom), (right, top) = seen.min(axis=2), seen.max(axis=2)
    return np.array([left, right, bottom, top])
