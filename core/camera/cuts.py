"""The rules of continuity, for every pair among some cameras at one cut."""

from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Ints, Mask, cross, dot, unit_and_length
from .footage import Footage
from .optics import Views
from .vocabulary import Rule

NOBODY = -1
CUT_RULES = frozenset({Rule.LINE, Rule.SIDES, Rule.TRAVEL, Rule.JUMP})
TURNING = 0.15  # seconds


class Tolerance(NamedTuple):
    on_the_line: float
    """The sine of the angle within which a camera is on neither side."""
    head_on: float
    """Likewise for a direction of travel."""
    walking: float
    """Of a natural pace."""
    edge: float
    """Of the frame."""
    angle: float
    size: float


AS_RULED = Tolerance(0.1, 0.25, 0.22, 1.0, np.radians(30), 1.4)
STRICTER = Tolerance(0.05, 0.17, 0.11, 1.08, np.radians(34), 1.52)


class Cameras(NamedTuple):
    views: Views
    subject: Ints
    other: Ints
    """Or NOBODY."""


def cut_breaches(
    footage: Footage, frame: int, cameras: Cameras, talk: tuple[int, int] | None, within: Tolerance
) -> dict[Rule, Mask]:
    """By the camera that is left, and the one cut to. `talk` is who is speaking to whom."""
    rows = np.unique([*cameras.subject, *cameras.other, *(talk or ())])
    rows = rows[rows != NOBODY]
    eyes = np.array([footage.figure(row).head[frame] for row in rows.tolist()])
    views = cameras.views[:, None]
    across, up, _ = views.project(eyes, footage.gate)
    shown = np.maximum(np.abs(across), np.abs(up)) < within.edge
    shown &= [footage.figure(row).present[frame] for row in rows.tolist()]
    subject = np.searchsorted(rows, cameras.subject)
    return {
        Rule.LINE: _crosses_the_line(cameras, rows, eyes, talk, within),
        Rule.SIDES: _swaps_sides(across, shown),
        Rule.TRAVEL: _of_either(_reverses(footage, frame, rows, views, shown, within), subject),
        Rule.JUMP: _of_either(_jumps(footage, views, eyes, shown, within), subject),
    }


def _of_either(broken: Mask, subject: Ints) -> Mask:
    """From (camera, camera, character) to whether it is so of either camera's subject."""
    cameras = np.arange(len(subject))
    of_first = broken[cameras[:, None], cameras, subject[:, None]]
    return of_first | of_first.T


def _crosses_the_line(
    cameras: Cameras, rows: Ints, eyes: Floats, talk: tuple[int, int] | None, within: Tolerance
) -> Mask:
    """A line binds two cameras whose subjects are both at its ends."""
    pairs = np.column_stack([cameras.subject, cameras.other])
    lines = np.unique(np.sort(np.vstack([pairs, talk or pairs[0]]), axis=1), axis=0)
    lines = lines[lines[:, 0] != NOBODY]
    one, other = eyes[np.searchsorted(rows, lines.T), :2]
    way, _ = unit_and_length(other - one)
    aside, _ = unit_and_length(cameras.views.position[:, None, :2] - (one + other) / 2)
    side = cross(way, aside) * (cameras.subject[:, None, None] == lines).any(axis=2)
    left, right = side > within.on_the_line, side < -within.on_the_line
    holds = (np.sort(pairs, axis=1)[:, None] == lines).all(axis=2)
    holds |= (lines == sorted(talk or (NOBODY, NOBODY))).all(axis=1)
    crosses = _any_in_common(left & holds, right) | _any_in_common(right & holds, left)
    return crosses | crosses.T


def _swaps_sides(across: Floats, shown: Mask) -> Mask:
    left_of = (across[:, :, None] < across[:, None]) & shown[:, :, None] & shown[:, None]
    count = len(across)
    return _any_in_common(left_of.reshape(count, -1), left_of.transpose(0, 2, 1).reshape(count, -1))


def _reverses(
    footage: Footage, frame: int, rows: Ints, views: Views, shown: Mask, within: Tolerance
) -> Mask:
    bearings = [footage.bearing(row) for row in rows.tolist()]
    # A turn may fall just either side of the cut.
    turn = footage.frames(TURNING) * (within is STRICTER)
    moments = np.clip([frame - turn, frame, frame + turn], 0, footage.count - 1)
    courses = np.array([each.courses[moments].reshape(-1, 2) for each in bearings])
    way, speed = unit_and_length(courses)
    moves = speed > within.walking * np.array([each.pace for each in bearings])[:, None]
    rightwards = dot(way, views.axes[0][..., None, :2]) * (shown[..., None] & moves)
    sense = np.sign(rightwards) * (np.abs(rightwards) > within.head_on)
    return np.asarray((sense[:, None] * sense < 0).any(axis=-1))


def _jumps(footage: Footage, views: Views, eyes: Floats, shown: Mask, within: Tolerance) -> Mask:
    towards, _ = unit_and_length(eyes - views.position)
    forward, same = views.axes[2], np.cos(within.angle)
    alike = dot(towards[:, None], towards) > same
    if within is STRICTER:
        alike |= dot(forward[:, None], forward) > same
    sizes = np.log(np.maximum(views.field_at(eyes, footage.gate), 1e-6))
    alike &= np.abs(sizes[:, None] - sizes) < np.log(within.size)
    return alike & shown[:, None] & shown


def _any_in_common(first: Mask, second: Mask) -> Mask:
    return first.astype(np.float32) @ second.T.astype(np.float32) > 0
