"""Packs the tracks of crowds' members as piecewise quartic curves.

A key holds each channel's value at a step, and one number for how the channel curves away from the
straight line to the next key. Keys are a block apart, or nearer where a curve would stray. One who
keeps still needs none.
"""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints, Mask
from .take import Take

BLOCK = 12  # steps
TILE = 8192  # members that are fitted at once, so that their arrays stay in the processor's cache

DIGITS = (1024, 128, 128)
"""A curve's three coefficients are the signed digits of one whole number, which a float holds."""
SHIFTS = tuple(1 / float(np.prod(DIGITS[place:])) for place in range(len(DIGITS)))
"""That number times each of these is, less the nearest whole number, a coefficient."""
SPANS = (1024, 256, 256)
"""What each coefficient is then multiplied by, in quanta."""


class Channel(NamedTuple):
    name: str
    quantum: float
    tolerance: float
    """The most that a curve may be off at any step."""


PLACE = tuple(Channel(axis, 0.0005, 0.002) for axis in "xyz")  # metres
HEADING = Channel("heading", 0.002, 0.008)  # radians
TILT = Channel("pitch", 0.002, 0.015), Channel("bank", 0.002, 0.015)
ODOMETER = Channel("odometer", 0.001, np.inf)
"""Cycles of its gait so far. It makes do with the keys that the others need."""


class Keys(NamedTuple):
    member: Ints
    step: Ints
    values: Floats
    """By channel and key, as are the curves."""
    curves: Floats

    @classmethod
    def at(cls, step: int, member: Ints, values: Floats, curves: Floats) -> "Keys":
        return cls(member, np.full(len(member), step, dtype=np.int32), values, curves)

    @classmethod
    def joined(cls, parts: Sequence["Keys"]) -> "Keys":
        return cls(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))

    def where(self, chosen: Mask | Ints) -> "Keys":
        return Keys._make(each[..., chosen] for each in self)


def blocks(steps: int) -> Iterator[range]:
    """Each ends with the step that the next begins with."""
    return (range(first, min(first + BLOCK + 1, steps)) for first in range(0, steps - 1, BLOCK))


def columns_of(take: Take) -> dict[Channel, Floats]:
    """Views of a Take's arrays, by step and row."""
    columns = {channel: take.position[..., axis] for axis, channel in enumerate(PLACE)}
    columns[HEADING] = take.heading
    if take.tilt is not None:
        columns |= {channel: take.tilt[..., axis] for axis, channel in enumerate(TILT)}
    return columns


def changes_in(array: Floats | Ints | Mask | None, steps: range, rows: slice) -> Mask:
    """By row of one of a Take's arrays: whether it is not the same at all of some steps."""
    count = rows.stop - rows.start
    if array is None:
        return np.zeros(count, dtype=bool)
    own = array[max(steps.start, 0) : steps.stop, rows]
    changes = _differs(own[-1:], own[0])
    unsure = np.flatnonzero(~changes)
    if len(unsure) > count // 2:
        return _differs(own[1:], own[0])
    own = own.take(unsure, axis=1)
    changes[unsure] = _differs(own[1:], own[0])
    return changes


def among(array: NDArray[Any], rows: Ints) -> NDArray[Any]:
    """Some rows, in order, of an array by step and row. It may be a view."""
    if not len(rows):
        return array[:, :0]
    span = array[:, rows[0] : rows[-1] + 1]
    return span if span.shape[1] == len(rows) else array.take(rows, axis=1)


def put_among(array: NDArray[Any], rows: Ints, values: NDArray[Any]) -> None:
    """The other way about."""
    is_run = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    for step, own in zip(array, values, strict=True):  # quicker than one index of two axes
        step[slice(rows[0], rows[-1] + 1) if is_run else rows] = own


def moves_in(take: Take, steps: range, rows: slice) -> Mask:
    moves = changes_in(take.position, steps, rows)
    for array in (take.heading, take.tilt):
        moves |= moves.all() or changes_in(array, steps, rows)
    return moves


def gathered(take: Take, steps: range, rows: Ints) -> Floats:
    """By channel, step and row. The rows must be in order.

    For a step before it enters and after it leaves, each waits where it is seen. So it does not
    streak in from wherever it was parked.
    """
    columns, when = columns_of(take).values(), slice(steps.start, steps.stop)
    values = np.empty((len(columns), len(steps), len(rows)), dtype=np.float32)
    if not len(rows):
        return values
    span = slice(rows[0], rows[-1] + 1)
    arrays = [take.position, take.heading[..., None], *([] if take.tilt is None else [take.tilt])]
    own = [np.moveaxis(among(array[when], rows), 2, 0) for array in arrays]
    np.concatenate(own, out=values, casting="same_kind")
    around = range(steps.start - 1, steps.stop + 1)
    flitting = np.flatnonzero(changes_in(take.present, around, span)[rows - rows[0]])
    if take.present is not None and len(flitting):
        near = np.clip(around, 0, len(take.present) - 1)[:, None]
        there = take.present[near, rows[flitting]]
        seen = np.select(
            [there[1:-1], there[2:], there[:-2]], [near[1:-1], near[2:], near[:-2]], -1
        )
        seen = np.where(seen < 0, near[1:-1], seen)
        values[..., flitting] = [column[seen, rows[flitting]] for column in columns]
    return values


def round_members(take: Take) -> None:
    """Put the members' motion, in place, just where their keys will have it."""
    columns, rows = columns_of(take), slice(len(take.identities), take.heading.shape[1])
    for steps in blocks(len(take.heading)) if rows.stop > rows.start else ():
        moving = rows.start + np.flatnonzero(moves_in(take, steps, rows))
        values = gathered(take, steps, moving)
        pack(values, list(columns), moving, steps.start)
        for own, column in zip(values, columns.values(), strict=True):
            if column.flags.writeable:  # or else it is the same at every step
                put_among(column[steps.start : steps.stop], moving, own)


def pack(values: Floats, channels: Sequence[Channel], members: Ints, step: int) -> list[Keys]:
    """The keys for all but the last step of a block, with each member's in order of time.

    `values` are by channel, step and member. They are rounded in place to what the keys give, and
    packing those again gives the same keys.
    """
    tiles = (slice(first, first + TILE) for first in range(0, len(members), TILE))
    return [
        keys for tile in tiles for keys in _pack(values[..., tile], channels, members[tile], step)
    ]


def unpack(start: Floats, end: Floats, curves: Floats, quanta: Floats, steps: int) -> Floats:
    """By channel, step and key: the values between keys that are so many steps apart."""
    # Not as one product of matrices, whose last bit depends on which keys are unpacked together.
    *bases, along = _bases(steps)[0].T[..., None]
    values: Floats = (end - start)[:, None] * along
    term = np.empty_like(values)
    for shift, basis in zip(SHIFTS, bases, strict=True):
        shifted = curves * np.float32(shift)
        coefficient = (shifted - np.rint(shifted)) * quanta[:, None]
        values += np.multiply(coefficient[:, None], basis, out=term)
    values += start[:, None]
    return values


def quanta_of(channels: Sequence[Channel]) -> Floats:
    return np.array([each.quantum for each in channels], dtype=np.float32)


def _pack(values: Floats, channels: Sequence[Channel], members: Ints, step: int) -> list[Keys]:
    curves, fitted, strays = _fit(values, channels)
    keys, halves = Keys.at(step, members, values[:, 0].copy(), curves), []
    if strays.any():
        rough, middle = np.flatnonzero(strays), values.shape[1] // 2
        own = values.take(rough, axis=2)
        halves = _pack(own[:, : middle + 1], channels, rough, step)
        halves += _pack(own[:, middle:], channels, rough, step + middle)
        # What one curve fits once it has been rounded gets one now, as it would the next time.
        curves[:, rough], again, strays[rough] = _fit(own, channels)
        fitted[..., rough] = np.where(strays[rough], own[:, 1:-1], again)
        halves = [each.where(strays[each.member]) for each in halves]
        keys = keys.where(~strays)
    values[:, 1:-1] = fitted
    return [keys, *(each._replace(member=members[each.member]) for each in halves)]


def _fit(values: Floats, channels: Sequence[Channel]) -> tuple[Floats, Floats, Mask]:
    """By least squares: the curves, what they give between the ends, and whose are not good."""
    steps, quanta = values.shape[1] - 1, quanta_of(channels)
    start, between, end = values[:, 0], values[:, 1:-1], values[:, -1]
    coefficients = _bases(steps)[1] @ (values[:, 1:] - start[:, None])
    curves = np.zeros_like(start)
    for place in reversed(range(len(DIGITS))):
        base, most = DIGITS[place], DIGITS[place] // 2 - 1
        worth = 1 / (SHIFTS[place] * base)
        digit = np.rint(coefficients[:, place] * (base / quanta[:, None]) - curves * (1 / worth))
        curves += np.minimum(np.maximum(digit, -most), most) * worth
    fitted = unpack(start, end, curves, quanta, steps)
    tolerances = np.array([each.tolerance for each in channels], dtype=np.float32)[:, None]
    misses = fitted - between
    strays = (np.abs(misses, out=misses).max(axis=1, initial=0) > tolerances).any(axis=0)
    return curves, fitted, strays


def _differs(steps: NDArray[Any], first: NDArray[Any]) -> Mask:
    differs = (steps != first).any(axis=0)
    return np.asarray(reduce(np.logical_or, differs.T) if differs.ndim > 1 else differs)


@cache
def _bases(steps: int) -> tuple[Floats, Floats]:
    """For keys so many steps apart, two matrices that work on changes since the first.

    One gives the steps between from the coefficients and the whole change. The other gives the
    coefficients from the steps between and the last.
    """
    along = np.arange(1, steps) / steps
    middle = 2 * along - 1
    bases = np.array([(1 - middle**2) * middle**power * span for power, span in enumerate(SPANS)]).T
    finders = np.zeros_like(bases.T)
    if used := min(steps - 1, len(SPANS)):
        finders[:used] = np.linalg.pinv(bases[:, :used])
    matrices = np.column_stack([bases, along]), np.column_stack([finders, -finders @ along])
    return matrices[0].astype(np.float32), matrices[1].astype(np.float32)
