"""Stretches of frames, as ranges."""

from collections.abc import Iterable

import numpy as np

from .arrays import Mask


def runs(mask: Mask, shortest: float = 1, bridge: float = 0) -> list[range]:
    """The stretches over which something holds, ignoring gaps no longer than `bridge`."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    found: list[range] = []
    for start, stop in zip(edges[::2], edges[1::2], strict=True):
        if found and start - found[-1].stop <= bridge:
            start = found.pop().start
        found.append(range(start, stop))
    return [each for each in found if len(each) >= shortest]


def mask_of(stretches: Iterable[range], frames: int) -> Mask:
    mask = np.zeros(frames, dtype=bool)
    for each in stretches:
        mask[max(each.start, 0) : each.stop] = True
    return mask


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def middle(frames: range) -> int:
    return (frames.start + frames.stop - 1) // 2


def as_slice(frames: range) -> slice:
    return slice(frames.start, frames.stop)
