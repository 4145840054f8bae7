"""From a character's poses in the Take to thinned keys on its root's delta transforms."""

import math
from functools import partial
from typing import Any

import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ...core.perform.memo import MEMO, digest_of
from ...core.perform.rotations import to_axes
from ...core.world.arrays import Floats, angle_of, dot, length, unflipped, unit, unit_and_length
from ...core.world.clock import STEP, Clock
from ...core.world.curves import DECIMALS, INTERVAL, Keys, fit_keys
from .. import baked
from ..scene.characters import Member
from .by_hand import handed_over, still_keyed

# Inside the promised 5 mm and half a degree, which must hold between the frames too.
POSITION_TOLERANCE = 0.0035
ANGLE_TOLERANCE = math.radians(0.35)
NO_TURN = 1e-4  # the sine of half an angle, below which a rotation has no axis


def channels_of(
    member: Member,
    position: Floats,
    heading: Floats,
    pitch: Floats,
    clock: Clock,
    scale: float,
    tilt: Floats | None = None,
    lean: Floats | None = None,
) -> dict[str, Keys]:
    """The keys for each property, from poses that are given for every step.

    A walker's `pitch` turns it about its feet. A flier's `tilt`, which is pitch and bank, turns it
    about its middle. A passenger's `lean` is a quaternion in the world's axes, about its feet.
    """
    if tilt is not None and not tilt.any():
        tilt = None
    poses = position, heading, pitch, clock, scale, tilt, lean
    if member.by_hand:
        return _channels(member, *poses)
    stance = [np.array(each) for each in vars(member.stance).values()]
    inputs = digest_of(poses, stance, member.body, member.parent_spaces, member.root.rotation_mode)
    return MEMO.get(("channels", inputs), partial(_channels, member, *poses))


def _channels(
    member: Member,
    position: Floats,
    heading: Floats,
    pitch: Floats,
    clock: Clock,
    scale: float,
    tilt: Floats | None,
    lean: Floats | None,
) -> dict[str, Keys]:
    frames = np.arange(clock.first_frame, clock.last_frame + 1, dtype=float)
    steps = (frames - clock.first_frame) / clock.fps / STEP
    stance, body = member.stance, member.body
    to_front = _about_z(np.array([-body.heading]))
    turn: Floats = _about_z(_at(steps, heading)) @ _nose_up(_at(steps, pitch))
    feet = _at(steps, position)
    if tilt is not None:
        nose_up, bank = _at(steps, tilt.astype(float)).T
        middle = np.array([0, 0, body.height / 2])
        tilted = turn @ _nose_up(nose_up) @ _left_down(bank)
        turn, feet = tilted, feet + (turn - tilted) @ middle
    if lean is not None:
        turn = to_axes(unit(_at(steps, lean))) @ turn
    turn = turn @ to_front
    lever = np.array(stance.matrix.translation) - body.feet / scale
    origin: Floats = feet / scale + turn @ lever
    own_location: Floats = np.array(stance.location)
    undoing: Floats = np.eye(3)
    if member.by_hand:
        origin, turn = handed_over(member, member.by_hand, frames, origin, turn)
        own_location, undoing = still_keyed(member, frames)

    spaces = _at(steps, member.parent_spaces)
    local = (_inverses(spaces[:, :3, :3]) @ (origin - spaces[:, :3, 3])[..., None])[..., 0]
    largest = np.linalg.norm(spaces[0, :3, :3], axis=0).max()
    fit = partial(_fitted, frames, max(round(INTERVAL * STEP * clock.fps), 1))
    location = fit(local - own_location, POSITION_TOLERANCE / scale / largest)

    axes = spaces[:, :3, :3] / np.linalg.norm(spaces[:, :3, :3], axis=1, keepdims=True)
    deltas = _inverses(axes) @ turn @ axes[0] @ np.array(stance.delta_rotation.to_matrix())
    rotation = fit(*_rotations(member, deltas @ undoing))
    return {"delta_location": location, baked.turning_channel(member.root): rotation}


def _at(steps: Floats, values: Floats) -> Floats:
    before = np.minimum(steps.astype(int), len(values) - 2)
    share = (steps - before).reshape(-1, *[1] * (values.ndim - 1))
    return values[before] + (values[before + 1] - values[before]) * share


def _inverses(matrices: Floats) -> Floats:
    """Just one, where they are all the same, as they are unless the parent moves."""
    distinct = matrices if (matrices != matrices[0]).any() else matrices[:1]
    return np.array([Matrix(matrix).inverted_safe() for matrix in distinct.tolist()])


def _about_z(angles: Floats) -> Floats:
    cos, sin, zero = np.cos(angles), np.sin(angles), np.zeros(len(angles))
    return np.stack([cos, -sin, zero, sin, cos, zero, zero, zero, zero + 1], axis=1).reshape(
        -1, 3, 3
    )


def _nose_up(angles: Floats) -> Floats:
    """For a body that faces +X: the turn about Z, with Y and Z changing places."""
    swap = [0, 2, 1]
    return _about_z(angles)[:, swap][:, :, swap]


def _left_down(angles: Floats) -> Floats:
    swap = [2, 1, 0]
    return _about_z(angles)[:, swap][:, :, swap]


def _fitted(frames: Floats, interval: int, values: Floats, tolerance: float) -> Keys:
    return fit_keys(frames, values.round(DECIMALS) + 0.0, tolerance, interval)


def _rotations(member: Member, matrices: Floats) -> tuple[Floats, float]:
    """The values for its rotation mode, and their tolerance."""
    mode = member.root.rotation_mode
    if mode == "QUATERNION":
        return _quaternions(matrices, Quaternion()), ANGLE_TOLERANCE / 2
    if mode == "AXIS_ANGLE":
        return _axes_and_angles(_quaternions(matrices, member.stance.rotation)), ANGLE_TOLERANCE / 2
    # Until it first tilts it turns about Z alone, which is the same in every Euler order.
    is_upright = (length(matrices[:, 2, :2]) < NO_TURN) & (matrices[:, 2, 2] > 0)
    tilts_at = int(np.append(is_upright, False).argmin())
    eulers = np.zeros((len(matrices), 3))
    eulers[:tilts_at, 2] = np.unwrap(angle_of(matrices[:tilts_at, :, 0]))
    before = [Euler(eulers[tilts_at - 1].tolist(), mode)] if tilts_at else []
    for frame, matrix in enumerate(matrices[tilts_at:].tolist(), tilts_at):
        before = [Matrix(matrix).to_euler(mode, *before)]
        eulers[frame] = before[0][:]
    return eulers, ANGLE_TOLERANCE


def _quaternions(matrices: Floats, then: Any) -> Floats:
    """Each on the same side as the one before, so that none turns the long way round."""
    deltas = map(Matrix, matrices.tolist())
    return unflipped(np.array([(delta.to_quaternion() @ then)[:] for delta in deltas]))


def _axes_and_angles(quaternions: Floats) -> Floats:
    """The axis keeps its side, and the angle counts on past whole turns."""
    axes, sines = unit_and_length(quaternions[:, 1:])
    known = np.flatnonzero(sines > NO_TURN)
    if not len(known):
        return np.tile([0.0, 0, 0, 1], (len(quaternions), 1))
    axes = axes[known[np.minimum(np.searchsorted(known, np.arange(len(axes))), len(known) - 1)]]
    axes = unflipped(axes)
    half_angles = np.unwrap(np.arctan2(dot(quaternions[:, 1:], axes), quaternions[:, 0]))
    return np.column_stack([2 * half_angles, axes])
