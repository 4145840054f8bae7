"""The columns in which a crowd's motion is stored, and the way back from them to a Take."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...world.arrays import Floats, Ints, groups_of
from ...world.clips import NO_CLIP
from ...world.packing import (
    BLOCK,
    PLACE,
    Channel,
    blocks,
    changes_in,
    columns_of,
    quanta_of,
    unpack,
)
from ...world.take import Take
from .chunks import Chunk
from .events import Events

Columns = dict[str, NDArray[Any]]

SLOPES = ("slope_ahead", "slope_left")


def curve_of(channel: Channel) -> str:
    return f"{channel.name}_curve"


def key_columns(chunk: Chunk, channels: list[Channel]) -> Columns:
    """Those that would hold only zeros are left out."""
    _, step, values, curves = chunk.keys
    columns = {channel.name: own for channel, own in zip(channels, values, strict=True)}
    position = np.column_stack([columns.pop(axis.name) for axis in PLACE])
    columns |= {curve_of(channel): own for channel, own in zip(channels, curves, strict=True)}
    if chunk.slopes is not None:
        columns |= dict(zip(SLOPES, chunk.slopes.T, strict=True))
    columns = {name: own for name, own in columns.items() if own.any()}
    return {"position": position, "step": step.astype(np.float32), **columns}


def event_columns(events: Events) -> Columns:
    return {"position": events.values, "step": events.step.astype(np.float32)}


def doings_of(take: Take, rows: Ints, places: Ints) -> Floats:
    """By step, each change in what some members are doing: its place, the step, a code.

    Nothing plays from these, but a later bake needs them. All begin with a code of 0.
    """
    span, before, found = slice(rows[0], rows[-1] + 1), np.zeros(len(rows), dtype=int), []
    flags = (take.clip, NO_CLIP), (take.aloft, False), (take.present, True)
    for steps in blocks(take.clock.steps):
        changes = np.any([changes_in(each, steps, span) for each, _ in flags], axis=0)
        members = np.flatnonzero(changes[rows - rows[0]] | (steps.start == 0))
        for step in steps:
            clip, aloft, present = (
                np.full(len(members), usual) if each is None else each[step, rows[members]]
                for each, usual in flags
            )
            code = 4 * (clip.astype(int) + 1) + 2 * aloft + ~present
            found.append(
                np.column_stack([places[members], 0 * code + step, code])[code != before[members]]
            )
            before[members] = code
    return np.concatenate(found).astype(np.float32)


def restore_doings(take: Take, rows: Ints, doings: Floats, clips: Ints) -> None:
    """Into a Take. `clips` has its number for each that was stored, and last NO_CLIP."""
    assert take.clip is not None and take.present is not None
    member, when, codes = doings.astype(np.int32).T
    starts = np.searchsorted(when, np.arange(take.clock.steps + 1))
    clip = np.full(take.heading.shape[1], NO_CLIP, dtype=np.int16)
    aloft, present = np.zeros((2, len(clip)), dtype=bool)
    present[rows] = True
    for step in range(take.clock.steps):
        now = slice(starts[step], starts[step + 1])
        own, code = rows[member[now]], codes[now]
        clip[own], aloft[own], present[own] = clips[code // 4 - 1], code & 2, ~code & 1
        take.clip[step], take.present[step] = clip, present
        if take.aloft is not None:
            take.aloft[step] = aloft


def restore_keys(take: Take, rows: Ints, firsts: Ints, stored: Columns) -> None:
    """One chunk's, into a Take. `firsts` says where each member's begin."""
    columns, step = columns_of(take), stored["step"].astype(np.int32)
    stored = stored | {axis.name: stored["position"][:, k] for k, axis in enumerate(PLACE)}
    none = np.zeros(len(step), dtype=np.float32)
    values = np.array([stored.get(channel.name, none) for channel in columns])
    curves = np.array([stored.get(curve_of(channel), none) for channel in columns])
    row, lengths = rows.repeat(np.diff(firsts)), np.diff(step, append=0).clip(min=1)
    for keys in groups_of(np.arange(len(step)), np.column_stack([lengths, step])):
        first, count = int(step[keys[0]]), int(lengths[keys[0]])
        start, own = values.take(keys, axis=1), row[keys]
        between = start[:, None]  # only one who keeps still goes longer than a block without a key
        if 1 < count <= BLOCK:
            end, bends = values.take(keys + 1, axis=1), curves.take(keys, axis=1)
            between = unpack(start, end, bends, quanta_of(list(columns)), count)
        for column, at_key, after in zip(columns.values(), start, between, strict=True):
            column[first, own], column[first + 1 : first + count, own] = at_key, after
