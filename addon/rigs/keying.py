"""Writes arrays as keys."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from mathutils import Euler, Quaternion

from ...core.perform.memo import digest_of
from ...core.perform.rotations import NO_TURN
from ...core.world.arrays import Floats, Mask, unit
from ...core.world.curves import DECIMALS, bends
from .. import actions
from .motion import QUATERNION, Motion
from .parts import name_in

UNSEEN = 1e-4
LEAST_W = 0.7  # of a quaternion: up to a right angle, the rest interpolate well without it


class Curve(NamedTuple):
    """Keys with straight lines between them."""

    path: str
    column: int
    frames: Floats
    values: Floats

    @property
    def rest(self) -> float:
        """The value with which it adds nothing, in a Combine strip."""
        return float(self.column == 0 and self.path.endswith(QUATERNION))


@dataclass(frozen=True, eq=False)
class Keyed:
    """All that one action is to hold."""

    curves: list[Curve]

    @cached_property
    def digest(self) -> str:
        about = repr([(each.path, each.column, len(each.frames)) for each in self.curves])
        keys = [array for each in self.curves for array in (each.frames, each.values)]
        return digest_of(about, np.concatenate([np.zeros(0), *keys]))

    @cached_property
    def by_path(self) -> dict[str, list[Curve]]:
        found: dict[str, list[Curve]] = {}
        for curve in self.curves:
            found.setdefault(curve.path, []).append(curve)
        return found


def curves_of(path: str, frames: Floats, rows: Floats) -> list[Curve]:
    """One for each column, without the samples that lie on a straight line."""
    rows = _rounded(rows)
    return _kept(path, frames, rows, bends(frames, rows))


def added_curves(path: str, frames: Floats, rows: Floats) -> list[Curve]:
    """For a Combine strip, which normalises quaternions. A curve begins where it first adds."""
    rest = np.zeros(rows.shape[1])
    if path.endswith(QUATERNION):
        rows, rest = rows / np.maximum(np.abs(rows[:, :1]), LEAST_W), NO_TURN
    adds = np.abs(rows - rest) > UNSEEN
    rows = _rounded(np.where(adds, rows, rest))
    kept = bends(frames, rows) & adds.any(axis=0)
    kept[0] &= adds[:2].any(axis=0)
    return _kept(path, frames, rows, kept)


def motion_curves(motion: Motion, part: int) -> list[Curve]:
    """Of one part's channels, from frame 0."""
    own = {channel.path: rows for channel, rows in motion.values.items() if channel.part == part}
    return [
        curve
        for path, rows in own.items()
        for curve in curves_of(path, np.linspace(0, motion.frames, len(rows)), rows)
    ]


def key_motion(action: Any, motion: Motion, part: int) -> None:
    key_curves(action, motion_curves(motion, part))


def key_curves(action: Any, curves: list[Curve]) -> None:
    places = [(c.path, c.column, name_in(c.path) or "Object Transforms") for c in curves]
    for made, curve in zip(actions.new_fcurves(action, places), curves, strict=True):
        actions.set_keys(made, curve.frames, curve.values)


def fill_curve(fcurve: Any, curve: Curve) -> None:
    """An empty one of a strip's."""
    if fcurve.id_data.override_library:
        actions.set_linear_keys_singly(fcurve, curve.frames, curve.values)
    else:
        actions.set_keys(fcurve, curve.frames, curve.values)


def _rounded(rows: Floats) -> Floats:
    return np.asarray(rows, dtype=float).round(DECIMALS) + 0.0  # which makes a negative zero plain


def _kept(path: str, frames: Floats, rows: Floats, kept: Mask) -> list[Curve]:
    columns = ((column, own) for column, own in enumerate(kept.T) if own.any())
    return [Curve(path, column, frames[own], rows[own, column]) for column, own in columns]


def in_rotation_modes(motion: Motion, parts: list[Any]) -> Motion:
    """A bone that has been switched to Euler angles takes no notice of a clip's quaternions."""
    values = {}
    for channel, rows in motion.values.items():
        owner = channel.path.removesuffix(f".{QUATERNION}")
        if owner != channel.path:
            mode = parts[channel.part].path_resolve(owner).rotation_mode
            name, converted = rotation_rows(mode, rows)
            if (wanted := channel._replace(path=f"{owner}.{name}")) not in motion.values:
                values[wanted] = converted
                continue
        values[channel] = rows
    return replace(motion, values=values)


def quaternion_of(mode: str, value: Floats) -> Floats:
    if mode == "QUATERNION":
        return unit(value)
    if mode == "AXIS_ANGLE":
        return np.array(Quaternion(value[1:].tolist(), value[0]))
    return np.array(Euler(value.tolist(), mode).to_quaternion())


def rotation_rows(mode: str, rotations: Any) -> tuple[str, Floats]:
    """The property that holds rotations in a rotation mode, and quaternions as its values."""
    if mode == "QUATERNION":
        return "rotation_quaternion", np.array(rotations)
    turns = [Quaternion(rotation) for rotation in rotations]
    if mode == "AXIS_ANGLE":
        return "rotation_axis_angle", np.array([(turn.angle, *turn.axis) for turn in turns])
    return "rotation_euler", np.unwrap([turn.to_euler(mode) for turn in turns], axis=0)
