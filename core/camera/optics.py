"""Lenses, and where things fall on the screen. Screen coordinates run from -1 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..world.arrays import TINY, Floats, angle_of, dot, length
from ..world.smoothing import resampled

PRIMES = (14.0, 18.0, 24.0, 35.0, 50.0, 65.0, 85.0, 135.0, 200.0)  # millimetres


@dataclass(frozen=True)
class Gate:
    """The part of the sensor that is exposed, in millimetres."""

    width: float = 36.0
    height: float = 20.25

    @property
    def aspect(self) -> float:
        return self.width / self.height

    def slope(self, lens: Floats) -> Floats:
        """The tangent of half the vertical angle of view."""
        return self.height / (2 * lens)


def lenses_between(shortest: float, longest: float) -> Floats:
    """The two ends of a range, and the usual primes within it."""
    low, high = sorted((shortest, longest))
    return np.unique([low, high, *(lens for lens in PRIMES if low < lens < high)])


@dataclass(frozen=True, eq=False)
class Views:
    """Level cameras, as arrays of any one shape."""

    position: Floats
    yaw: Floats
    """Of the line of sight, anticlockwise from +X."""
    pitch: Floats
    lens: Floats

    def __getitem__(self, index: Any) -> "Views":
        return Views(self.position[index], self.yaw[index], self.pitch[index], self.lens[index])

    def at(self, moments: Floats) -> "Views":
        """Of one camera, between its views."""
        tracks = self.position, np.unwrap(self.yaw), self.pitch, self.lens
        given = np.arange(len(self.yaw), dtype=float)
        return Views(*(resampled(track, given, moments) for track in tracks))

    @cached_property
    def axes(self) -> tuple[Floats, Floats, Floats]:
        return axes_of(self.yaw, self.pitch)

    def project(self, points: Floats, gate: Gate) -> tuple[Floats, Floats, Floats]:
        """Across, up and depth. What is behind the camera is far outside the frame."""
        right, up, forward = self.axes
        offsets = points - self.position
        depth = dot(offsets, forward)
        half_height = np.maximum(depth, TINY) * gate.slope(self.lens)
        across = dot(offsets, right) / (half_height * gate.aspect)
        return across, np.where(depth > 0, dot(offsets, up) / half_height, np.inf), depth

    def through(self, spots: Floats, gate: Gate) -> Floats:
        """Rays through some spots on the screen, on an axis of their own. Each is one deep."""
        (right, up, forward), slope = self.axes, gate.slope(self.lens)[..., None]
        across, above = (each.reshape(-1, *[1] * forward.ndim) for each in spots.T)
        return forward + (across * gate.aspect * right + above * up) * slope

    def field_at(self, points: Floats, gate: Gate) -> Floats:
        """The height of the frame, in metres, as far away as some points."""
        return 2 * length(points - self.position) * gate.slope(self.lens)


def joined_views(views: Sequence[Views]) -> Views:
    """End to end."""
    columns = zip(
        *((each.position, each.yaw, each.pitch, each.lens) for each in views), strict=True
    )
    return Views(*map(np.concatenate, columns))


def axes_of(yaw: Floats, pitch: Floats) -> tuple[Floats, Floats, Floats]:
    """Right, up and forward."""
    cos, sin, level, rise = np.cos(yaw), np.sin(yaw), np.cos(pitch), np.sin(pitch)
    right, up, forward = np.zeros((3, *np.shape(cos), 3))
    right[..., 0], right[..., 1] = sin, -cos
    up[..., 0], up[..., 1], up[..., 2] = -cos * rise, -sin * rise, level
    forward[..., 0], forward[..., 1], forward[..., 2] = cos * level, sin * level, rise
    return right, up, forward


def aimed(
    position: Floats, points: Floats, across: Floats, up: Floats, lens: Floats, gate: Gate
) -> Views:
    """The level cameras that put points exactly at given places on the screen."""
    sight = points - position
    x, y = across * gate.slope(lens) * gate.aspect, up * gate.slope(lens)
    rise = sight[..., 2] / np.maximum(length(sight), TINY)
    stretched = rise * np.sqrt((1 + x**2 + y**2) / (1 + y**2))
    pitch = np.arcsin(np.clip(stretched, -1, 1)) - np.arctan(y)
    yaw = angle_of(sight) + np.arctan2(x, np.cos(pitch) - y * np.sin(pitch))
    return Views(position, yaw, pitch, np.broadcast_to(lens, yaw.shape))
