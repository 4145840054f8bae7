"""How a camera is carried through a shot: standing, panning, tracking or following."""

import numpy as np

from ..world.arrays import (
    UP,
    Floats,
    Ints,
    angle_of,
    direction_of,
    distances_along,
    left_of,
    unit_and_length,
)
from ..world.smoothing import at_frames, resampled, smoothed
from ..world.stretches import as_slice
from .footage import Footage
from .setups import Setup
from .vocabulary import Fragment, Placement

COMPASS = direction_of(np.arange(16) * np.pi / 8)
BEFORE_THE_FACE = 0.6  # head lengths from the eyes to a point-of-view camera
TRAIL_SECONDS = 8.0  # of the subject's way, before and after, that a follower may use
TRAIL_POINTS = 256
TRAIL_ROUNDING = 0.25  # of the subject's height
RUN_OFF = 12.0  # heights by which a trail goes straight on at each end


def offsets(bearing: Floats, rise: Floats, distance: Floats) -> Floats:
    flat = direction_of(bearing) * np.cos(rise)[:, None]
    return np.column_stack([flat, np.sin(rise)]) * distance[:, None]


class Carriage:
    def __init__(self, footage: Footage, setup: Setup) -> None:
        self._footage, self._setup = footage, setup
        self._bearing = bearing = footage.bearing(setup.subject)
        core = as_slice(setup.core)
        eyes = bearing.eyes[core]
        self._centre = (eyes.min(axis=0) + eyes.max(axis=0)) / 2
        self._facing = float(angle_of(direction_of(bearing.facing[setup.samples]).mean(axis=0)))
        self.line: Floats | None = None
        """From the subject's eyes to the other's."""
        if setup.other is not None:
            self.line = (footage.bearing(setup.other).eyes[core] - eyes).mean(axis=0)
        self.axis = self._axis()
        """What the camera's turn is measured from."""
        self._trail = self._lay_trail() if setup.fragment == Fragment.FOLLOW else None

    def anchors(self, frames: Ints | Floats) -> Floats:
        """What the camera keeps its distance from."""
        if self._setup.fragment.travels:
            return at_frames(self._bearing.path, frames)
        return np.tile(self._centre, (len(frames), 1))

    def watched(self, frames: Ints | Floats) -> tuple[Floats, Floats]:
        """Where the operator takes the subject's eyes to be, and which way to be looking."""
        if self._setup.fragment.turns:
            return at_frames(self._bearing.eyes, frames), at_frames(self._bearing.facing, frames)
        return self.anchors(frames), np.full(len(frames), self._facing)

    def positions(
        self, turn: Floats, rise: Floats, distance: Floats, frames: Ints | Floats
    ) -> Floats:
        """By stance and frame."""
        if self._setup.placement == Placement.POINT_OF_VIEW:
            return np.tile(self._through_the_others_eyes(frames), (len(turn), 1, 1))
        if self._trail is not None:
            return self._along_the_trail(offsets(turn, rise, distance), frames)
        return self.anchors(frames) + offsets(self.axis + turn, rise, distance)[:, None]

    def _axis(self) -> float:
        setup, core = self._setup, as_slice(self._setup.core)
        moves = self._bearing.moving[core].mean() > 0.5
        by_travel = moves and setup.placement in {Placement.FIXED, Placement.PARALLEL}
        if by_travel or setup.fragment == Fragment.FOLLOW:
            return float(angle_of(self._bearing.velocity[core].mean(axis=0)))
        if setup.other is not None and setup.placement == Placement.APEX:
            # In an embrace, their heads are side by side.
            one, other = (self._footage.figure(row).root for row in (setup.subject, setup.other))
            return float(angle_of((other[core] - one[core]).mean(axis=0)))
        if self.line is not None and setup.placement != Placement.FIXED:
            return float(angle_of(self.line))
        return self._facing

    def _through_the_others_eyes(self, frames: Ints | Floats) -> Floats:
        other = self._setup.other
        assert other is not None
        eyes = self._footage.bearing(other).eyes
        if self._setup.fragment.travels:
            eyes = at_frames(eyes, frames)
        else:
            eyes = eyes[as_slice(self._setup.core)].mean(axis=0)
        towards, _ = unit_and_length(self.anchors(frames) - eyes)
        return eyes + towards * BEFORE_THE_FACE * self._footage.figure(other).build.head_length

    def _lay_trail(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The frames, how far the subject has come at each, and its way at even distances."""
        frames = self._footage.around(self._setup.core, TRAIL_SECONDS, TRAIL_SECONDS)
        path = self._bearing.path[as_slice(frames)]
        come = distances_along(path)
        height = self._footage.figure(self._setup.subject).build.height
        inward = resampled(path, come, np.array([height / 2, come[-1] - height / 2]))
        outward, _ = unit_and_length((path[[0, -1]] - inward) * (1 - UP))
        if come[-1] < height / 2:
            outward = np.outer([-1, 1], [np.cos(self._facing), np.sin(self._facing), 0])
        run_off = RUN_OFF * height
        ends = path[[0, -1]] + outward * run_off
        given = np.concatenate([[-run_off], come, [come[-1] + run_off]])
        stations = np.linspace(given[0], given[-1], TRAIL_POINTS)
        way = resampled(np.vstack([ends[0], path, ends[1]]), given, stations)
        way = smoothed(way, TRAIL_ROUNDING * height / (stations[1] - stations[0]))
        return np.array(frames, dtype=float), come, stations, way

    def _along_the_trail(self, offset: Floats, frames: Ints | Floats) -> Floats:
        """Where the subject has been, or will be, so that a doorway that it fits is no obstacle."""
        assert self._trail is not None
        given, come, stations, way = self._trail
        along = (np.interp(frames, given, come) + offset[:, :1]).ravel()
        aside = left_of(unit_and_length(np.gradient(way[:, :2], axis=0))[0])
        shape = (len(offset), len(frames), -1)
        position = resampled(way, stations, along).reshape(shape)
        position[..., :2] += resampled(aside, stations, along).reshape(shape) * offset[:, None, 1:2]
        return position + UP * offset[:, None, 2:]
