"""Holds cameras to the rules that apply within a shot, moment by moment."""

from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Ints, Mask, direction_of, dot, length, unit_and_length
from .footage import A_FLOCK, Footage
from .optics import Views
from .setups import Setup, local_of
from .sight import Sight
from .sizes import size_of, widest_close, widest_medium
from .surroundings import slices_a_face, void_shown
from .vocabulary import Placement, Rule, Size


class Limits(NamedTuple):
    """In screen coordinates, which run from -1 to 1, and in metres."""

    middle: float
    eye_line: tuple[float, float]
    looks_aside: float
    """The sine of the angle from the lens at which looking room is due."""
    short_side: float
    """How far past the middle the eyes may be, on the side that they look to."""
    pan: float
    """Frame widths a second."""
    bodies: float
    scenery: float
    level: float
    """The sine of the angle above or below the eyes, in a close shot."""
    margin: float
    """On sizes."""


RULES = Limits(0.8, (0.16, 0.5), 0.4, 0.06, 0.5, 0.3, 0.03, np.sin(np.radians(15)), 1.0)
WITH_ROOM_TO_SPARE = Limits(
    0.74, (0.21, 0.45), 0.3, 0.0, 0.42, 0.38, 0.12, np.sin(np.radians(13)), 1.2
)
"""For choosing, since heads bob and people pass between the moments that are looked at."""

COSTS = {
    Rule.IN_FRAME: 14.0,
    Rule.UNHIDDEN: 14.0,
    Rule.CLEAR_OF_BODIES: 60.0,
    Rule.CLEAR_OF_SCENERY: 60.0,
    Rule.INSIDE: 10.0,
    Rule.EYE_LINE: 5.0,
    Rule.LOOKING_ROOM: 4.0,
    Rule.PAN_SPEED: 16.0,
    Rule.READABLE: 2.5,
    Rule.WHOLE_FACES: 2.0,
    Rule.EYE_LEVEL: 4.0,
}
"""Of a second's breach."""
ANY_VOID, ALL_VOID = 2.0, 8.0
NEARLY = 1.08
SMALLEST_SUBJECT = 1 / 8  # of the frame's shorter side
CHEEK = 0.4  # head heights from the middle of the head
ABOVE_THE_FEET = 0.05  # metres


class Judge:
    def __init__(self, footage: Footage, sight: Sight, setup: Setup) -> None:
        self._footage, self._sight, self._subject = footage, sight, setup.subject
        self._figure, self._bearing = footage.figure(setup.subject), footage.bearing(setup.subject)
        is_seen_by = setup.placement == Placement.POINT_OF_VIEW
        self._seer = [setup.other] if is_seen_by and setup.other is not None else []
        """Whose point of view it is, if anyone's."""
        self._has_face = not footage.is_thing(setup.subject)
        self._local = local_of(footage, setup)
        self._is_of_many = (
            setup.placement == Placement.ESTABLISHING or len(setup.company) >= A_FLOCK - 1
        )
        named = setup.subject, *setup.company[:1]
        self._span = max(footage.figure(row).build.span for row in named)

    def field(self, views: Views, frames: Ints) -> Floats:
        return views.field_at(self._figure.eyes[frames], self._footage.gate)

    def size(self, views: Views, frames: Ints) -> Size:
        return size_of(float(np.median(self.field(views, frames))), self._bearing.fields)

    def obstructions(self, views: Views, frames: Ints) -> dict[Rule, Mask]:
        """The breaches that a few rays find. Views are by stance and frame."""
        return {
            Rule.UNHIDDEN: self._hidden(views, self._figure.head[frames], frames),
            Rule.CLEAR_OF_BODIES: self._crowds_a_body(views, frames, WITH_ROOM_TO_SPARE),
            Rule.WHOLE_FACES: self._slices_a_face(views, frames, WITH_ROOM_TO_SPARE),
        }

    def breaches(self, views: Views, frames: Ints, limits: Limits) -> dict[Rule, Mask]:
        found = self.composition(views, frames, limits) | self.surroundings(views, frames, limits)
        return found | {Rule.SET_END: self.void_cost(views, frames) > 0}

    def void_cost(self, views: Views, frames: Ints) -> Floats:
        """Where no camera can hide the end of the set, the one that shows least of it is best."""
        share = void_shown(self._footage, self._sight, self._local, views, frames)
        return ANY_VOID * (share > 0) + ALL_VOID * share

    def surroundings(self, views: Views, frames: Ints, limits: Limits) -> dict[Rule, Mask]:
        """The breaches that it takes rays to find."""
        head = self._figure.head[frames]
        cheeks = [0.0] if limits is RULES else [-CHEEK, 0.0, CHEEK]
        aside = np.multiply.outer(cheeks, views.axes[0]) * self._figure.build.head_height
        return {
            Rule.UNHIDDEN: np.asarray(self._hidden(views, head + aside, frames).any(axis=0)),
            Rule.CLEAR_OF_BODIES: self._crowds_a_body(views, frames, limits),
            **self._in_the_set(views, frames, limits),
            Rule.WHOLE_FACES: self._slices_a_face(views, frames, limits),
        }

    def composition(self, views: Views, frames: Ints, limits: Limits) -> dict[Rule, Mask]:
        figure, gate, fields = self._figure, self._footage.gate, self._bearing.fields
        field = self.field(views, frames)
        eyes_across, eyes_up, _ = views.project(figure.eyes[frames], gate)
        head_across, head_up, _ = views.project(figure.head[frames], gate)
        eyes_only = field < np.sqrt(fields[Size.EXTREME_CLOSE_UP] * fields[Size.CLOSE_UP])
        off_centre = np.where(
            eyes_only,
            np.maximum(np.abs(eyes_across), np.abs(eyes_up)),
            np.maximum(np.abs(head_across), np.abs(head_up)),
        )
        # While choosing, it is not yet known which frames the shot will have.
        usual = np.full_like(field, np.median(field)) if limits is RULES else field / NEARLY
        tight, close = ((usual < f(fields)) & self._has_face for f in (widest_medium, widest_close))
        steepness = np.abs(unit_and_length(views.position - figure.eyes[frames])[0][..., 2])
        fills = self._span / (field * min(gate.aspect, 1))
        looks = dot(direction_of(figure.facing[frames]), views.axes[0][..., :2])
        cramped = (np.abs(looks) > limits.looks_aside) & (
            np.sign(looks) * eyes_across > limits.short_side
        )
        low, high = limits.eye_line
        is_gone = ~figure.present[frames]
        if figure.is_awaited is not None:
            is_gone &= ~figure.is_awaited[frames]
        return {
            Rule.IN_FRAME: (off_centre > limits.middle) | is_gone,
            Rule.EYE_LINE: tight & ((eyes_up < low) | (eyes_up > high)),
            Rule.LOOKING_ROOM: tight & cramped,
            Rule.PAN_SPEED: self._panning(views, frames) > limits.pan,
            Rule.EYE_LEVEL: close & (steepness > limits.level),
            Rule.READABLE: (fills < SMALLEST_SUBJECT * limits.margin) & (not self._is_of_many),
        }

    def _panning(self, views: Views, frames: Ints) -> Floats:
        """In frame widths a second, since the moment before."""
        gate, forward = self._footage.gate, views.axes[2]
        seconds = np.maximum(frames[1:] - frames[:-1], 1) / self._footage.fps
        turning = np.zeros(views.yaw.shape)
        turning[:, 1:] = length(forward[:, 1:] - forward[:, :-1]) / seconds
        return turning / (2 * np.arctan(gate.slope(views.lens) * gate.aspect))

    def _hidden(self, views: Views, points: Floats, frames: Ints) -> Mask:
        surface = self._footage.surface(self._subject, points, views)
        return self._sight.is_hidden(views.position, surface, frames, [self._subject, *self._seer])

    def _slices_a_face(self, views: Views, frames: Ints, limits: Limits) -> Mask:
        own = [self._subject, *self._seer]
        return slices_a_face(self._footage, self._sight, own, views, frames, limits.margin)

    def _crowds_a_body(self, views: Views, frames: Ints, limits: Limits) -> Mask:
        at = views.position
        return self._sight.meets_body(at, at, frames, self._seer, limits.bodies)

    def _in_the_set(self, views: Views, frames: Ints, limits: Limits) -> dict[Rule, Mask]:
        sight, at = self._sight, views.position
        walled = sight.touches_set(at, frames, limits.scenery) | sight.is_in_the_wings(at)
        if (at != at[:, :1]).any():
            walled |= sight.is_walled(np.concatenate([at[:, :1], at[:, :-1]], axis=1), at, frames)
            looked_at = slice(None)
        else:
            looked_at = slice(len(frames) // 2, len(frames) // 2 + 1)
        indoors = np.broadcast_to(sight.indoors(self._subject)[frames], walled.shape)
        if indoors.any():
            indoors = indoors & ~sight.is_roofed(at[:, looked_at], frames[looked_at])
        span = range(int(frames[0]), int(frames[-1]) + 1)
        sunk = at[..., 2] < self._figure.feet[frames, 2].min() + ABOVE_THE_FEET
        sunk &= limits is not RULES and not self._footage.is_aloft(self._subject, span)
        return {Rule.CLEAR_OF_SCENERY: walled | sunk, Rule.INSIDE: indoors}


def cost_of(breaches: dict[Rule, Mask]) -> Floats:
    return np.asarray(sum(COSTS[rule] * broken for rule, broken in breaches.items()))
