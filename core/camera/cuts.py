"""The rules of continuity, for every pair among some cameras at each of some cuts."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..world.arrays import Floats, Ints, Mask, cross, dot, unit, unit_and_length
from .footage import Footage
from .optics import Views
from .vocabulary import Rule

NOBODY = -1
MOST_ROWS = 2**30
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
STRICTER = Tolerance(0.05, 0.17, 0.16, 1.08, np.radians(34), 1.52)


class Cameras(NamedTuple):
    """By cut, and then by camera."""

    views: Views
    subject: Ints
    other: Ints
    """Or NOBODY."""


def cut_breaches(
    footage: Footage, frames: Ints, cameras: Cameras, talks: Ints, within: Tolerance
) -> dict[Rule, Mask]:
    """By cut, the camera that is left, and the one cut to.

    `talks` has who is speaking to whom at each cut, or NOBODY twice.
    """
    parties = np.hstack([cameras.subject, cameras.other, talks])
    rows = np.unique(parties[parties != NOBODY])
    figures = [footage.figure(row) for row in rows.tolist()]
    eyes = np.stack([figure.head[frames] for figure in figures], axis=1)
    counts = np.stack([figure.present[frames] for figure in figures], axis=1)
    counts &= (parties[..., None] == rows).any(axis=1)
    views = cameras.views[:, :, None]
    across, up, _ = views.project(eyes[:, None], footage.gate)
    shown = (np.maximum(np.abs(across), np.abs(up)) < within.edge) & counts[:, None]
    subject = np.searchsorted(rows, cameras.subject)
    first_thing = len(footage.radius)
    is_of_two = np.maximum(cameras.subject, cameras.other) < first_thing
    lined = cameras._replace(other=np.where(is_of_two, cameras.other, NOBODY))
    bodies = shown & (rows < first_thing)
    return {
        Rule.LINE: _crosses_the_line(lined, rows, eyes, talks, within),
        Rule.SIDES: _swaps_sides(across, bodies),
        Rule.TRAVEL: _either_way(_reverses(footage, frames, rows, views, bodies, subject, within)),
        Rule.JUMP: _either_way(_jumps(footage, views, eyes, shown, subject, within)),
    }


def _either_way(broken: Mask) -> Mask:
    return broken | broken.swapaxes(1, 2)


def _of_subjects(values: NDArray[Any], subject: Ints) -> tuple[NDArray[Any], NDArray[Any]]:
    """From values by cut, camera and character: each one's for its subject, and every other's."""
    cuts, cameras = np.ogrid[: len(subject), : subject.shape[1]]
    return values[cuts, cameras, subject][:, :, None], values.swapaxes(1, 2)[cuts, subject]


def _crosses_the_line(
    cameras: Cameras, rows: Ints, eyes: Floats, talks: Ints, within: Tolerance
) -> Mask:
    """A line binds two cameras whose subjects are both at its ends."""
    own, spoken = _line_between(cameras.subject, cameras.other), _line_between(*talks.T)[:, None]
    lines = np.unique(np.hstack([own, spoken]))
    lines = lines[lines >= 0]
    first, second = np.divmod(lines, MOST_ROWS)
    one, other = (eyes[:, None, np.searchsorted(rows, end), :2] for end in (first, second))
    aside = unit(cameras.views.position[:, :, None, :2] - (one + other) / 2)
    subject = cameras.subject[..., None]
    side = cross(unit(other - one), aside) * ((subject == first) | (subject == second))
    left, right = side > within.on_the_line, side < -within.on_the_line
    holds = (own[..., None] == lines) | (spoken[..., None] == lines)
    sides, opposites = np.dstack([left & holds, right & holds]), np.dstack([right, left])
    return _either_way(_any_in_common(sides, opposites))


def _line_between(one: Ints, other: Ints) -> Ints:
    """A number for each pair, whichever way round. It is negative if either is NOBODY."""
    return np.minimum(one, other).astype(np.int64) * MOST_ROWS + np.maximum(one, other)


def _swaps_sides(across: Floats, shown: Mask) -> Mask:
    one, other = np.triu_indices(across.shape[-1], 1)
    both, apart = shown[..., one] & shown[..., other], across[..., one] - across[..., other]
    return _either_way(_any_in_common(both & (apart < 0), both & (apart > 0)))


def _reverses(
    footage: Footage,
    frames: Ints,
    rows: Ints,
    views: Views,
    shown: Mask,
    subject: Ints,
    within: Tolerance,
) -> Mask:
    bearings = [footage.bearing(row) for row in rows.tolist()]
    # A turn may fall just either side of the cut.
    turn = footage.frames(TURNING) * (within is STRICTER)
    moments = np.clip(frames[:, None] + turn * np.arange(-1, 2), 0, footage.count - 1)
    courses = [each.courses[moments].reshape(len(frames), -1, 2) for each in bearings]
    way, speed = unit_and_length(np.stack(courses, axis=1))
    way *= (speed > within.walking * np.array([each.pace for each in bearings])[:, None])[..., None]
    rightwards = dot(way[:, None], views.axes[0][..., None, :2]) * shown[..., None]
    bits = (1 << np.arange(way.shape[2])).astype(np.uint8)  # one for each course
    right, others_right = _of_subjects((rightwards > within.head_on) @ bits, subject)
    left, others_left = _of_subjects((rightwards < -within.head_on) @ bits, subject)
    return np.asarray((right & others_left) | (left & others_right), dtype=bool)


def _jumps(
    footage: Footage, views: Views, eyes: Floats, shown: Mask, subject: Ints, within: Tolerance
) -> Mask:
    same = np.cos(within.angle)
    own, others = _of_subjects(unit(eyes[:, None] - views.position), subject)
    alike = (others @ own.swapaxes(2, 3))[..., 0] > same
    if within is STRICTER:
        forward = views.axes[2][:, :, 0]
        alike |= forward @ forward.swapaxes(1, 2) > same
    sizes = np.log(np.maximum(views.field_at(eyes[:, None], footage.gate), 1e-6))
    alike &= np.abs(np.subtract(*_of_subjects(sizes, subject))) < np.log(within.size)
    return np.asarray(alike & np.logical_and(*_of_subjects(shown, subject)))


def _any_in_common(first: Mask, second: Mask) -> Mask:
    return first.astype(np.float32) @ second.swapaxes(1, 2).astype(np.float32) > 0
