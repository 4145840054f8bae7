"""Flocks and crowds, filmed as a leader and the few about it."""

from collections.abc import Iterator

import numpy as np

from ...acting import ALONE
from ...acting.action import Kind
from ...acting.stances import parted
from ...world.arrays import Ints, length
from ...world.stretches import as_slice, runs
from ..footage import A_FLOCK, Footage
from ..idioms import Occasion
from .beat import Beat
from .chases import spans_apart

BACKDROP, CROWD, FLOCK, REACTION_WEIGHT = 0.05, 0.55, 0.8, 1.6
FALLEN = {"fall"}
ALARM = 0.7  # a tension
MOST_LOOKED_AT = 300
COMPANY = 7
TURN = 5.0  # seconds before another leader is chosen
REACTS_WITHIN, REACTION_LASTS = 1.0, 4.0  # seconds
SHARE_THAT_REACTS = 0.25
STARTLE = 0.7  # metres a second by which a speed changes
FEW_PROBES = 4
ASIDE = 0.15  # metres of scatter that a metre from the heart of things is as bad as
STRAYS, STARTLES_WITHIN = 8.0, 4.0  # spans


def crowd_beats(footage: Footage) -> Iterator[Beat]:
    for name, rows in _crowds(footage).items():
        rows = rows[:: -(-len(rows) // MOST_LOOKED_AT)]
        for start in range(0, footage.count, footage.frames(TURN)):
            frames = footage.whole[start : start + footage.frames(TURN)]
            if party := party_of(footage, rows, frames):
                occasion, weight = _at_ease(footage, party[0], frames)
                yield Beat(
                    occasion, frames, weight, f"{name}: {occasion.value}", party[0], None, party
                )
        for frames, startled in _reactions(footage, rows):
            if party := party_of(footage, startled, frames):
                reason, cause = (
                    f"{name}: {Occasion.CROWD_REACTION.value}",
                    _cause(footage, party[0], frames),
                )
                named = reason, party[0], cause, party
                yield Beat(Occasion.CROWD_REACTION, frames, REACTION_WEIGHT, *named, tension=ALARM)


def party_of(footage: Footage, rows: Ints, frames: range) -> tuple[int, ...]:
    """One who is at the heart of things and whose neighbours stay close, then those neighbours."""
    probes = _probes(frames)
    is_up = footage.present(probes, rows) & ~footage.plays(probes, rows, FALLEN.__contains__)
    rows = rows[is_up.all(axis=0)][:MOST_LOOKED_AT]
    if not len(rows):
        return ()
    feet = footage.feet(probes, rows)
    apart = length(feet[:, :, None] - feet[:, None]).max(axis=0)
    nearest = np.argsort(apart, axis=1)[:, : COMPANY + 1]
    heart = feet[0].mean(axis=0, keepdims=True)
    if footage.principals:
        heart = footage.feet(probes[:1], np.array(footage.principals))[0]
    aside = length(feet[0, :, None] - heart).min(axis=1)
    leader = (np.take_along_axis(apart, nearest, axis=1).mean(axis=1) + ASIDE * aside).argmin()
    return close_to(footage, int(rows[leader]), tuple(rows[nearest[leader]].tolist()), frames)


def close_to(
    footage: Footage, leader: int, others: tuple[int, ...], frames: range
) -> tuple[int, ...]:
    """The leader, and the few of some others that fit in a picture with it throughout."""
    rows, probes = np.array([leader, *others]), _probes(frames)
    feet = footage.feet(probes, rows)
    apart = length(feet - feet[:, :1]).max(axis=0)
    near = apart < STRAYS * footage.figure(leader).build.span
    near[1:] &= footage.present(probes, rows[1:]).all(axis=0)
    return tuple(dict.fromkeys(rows[near].tolist()))[: COMPANY + 1]


def _probes(frames: range) -> Ints:
    return np.linspace(frames.start, frames.stop - 1, FEW_PROBES).astype(int)


def _at_ease(footage: Footage, leader: int, frames: range) -> tuple[Occasion, float]:
    """A crowd is only the backdrop to anyone who is going somewhere."""
    if footage.is_aloft(leader, frames):
        return Occasion.FLOCK, FLOCK
    if leader < footage.singles:
        return Occasion.CROWD, FLOCK
    moving = (footage.bearing(row).moving[as_slice(frames)] for row in footage.principals)
    return Occasion.CROWD, BACKDROP if any(each.mean() > 0.5 for each in moving) else CROWD


def _cause(footage: Footage, leader: int, frames: range) -> int | None:
    """The nearest of those who matter, if any is near."""
    apart = {row: spans_apart(footage, row, leader)[frames.start] for row in footage.principals}
    near = [row for row in apart if row != leader and apart[row] < STARTLES_WITHIN]
    return min(near, key=apart.__getitem__, default=None)


def _crowds(footage: Footage) -> dict[str, Ints]:
    """Each crowd, and each flock of single characters."""
    stage, found = footage.stage, dict[str, Ints]()
    for noun, rows in footage.flocks.items():
        if wanted := [row for row in rows.tolist() if footage.importance(row) > 0]:
            found[f"The {noun} group"] = np.array(wanted)
    for index, crowd in enumerate(stage.crowds, start=footage.singles):
        rows = np.flatnonzero(stage.casting == index)
        if len(rows) and footage.importance(int(rows[0])) > 0:
            found[crowd.character.name] = rows
    return found


def _is_a_display(purpose: str) -> bool:
    action = ALONE.get(parted(purpose)[0])
    return action is not None and action.kind != Kind.POSTURE


def _reactions(footage: Footage, rows: Ints) -> Iterator[tuple[range, Ints]]:
    """When many bolt, stop or cheer at once. In a crowd at ease, as many set off as halt."""
    frames = np.arange(0, footage.count, footage.frames(REACTS_WITHIN))
    speed = length(np.diff(footage.feet(frames, rows), axis=0)) / REACTS_WITHIN
    present = footage.present(frames, rows)
    there = present[:-3] & present[1:-2] & present[2:-1] & present[3:]
    before, after = speed[:-2], speed[2:]
    startled = there & (np.abs(after - before) > np.maximum(STARTLE, np.minimum(before, after) / 2))
    balance = (np.sign(after - before) * startled).sum(axis=1)
    acts = footage.plays(frames, rows, _is_a_display)
    breaks_out = there & acts[3:] & ~acts[:-3]
    startled |= breaks_out
    reacts = np.maximum(np.abs(balance), breaks_out.sum(axis=1)) > SHARE_THAT_REACTS * np.maximum(
        there.sum(axis=1), A_FLOCK
    )
    for run in runs(reacts):
        if run.start > 0:  # everyone sets off when the film starts
            frame = int(frames[run.start + 2])
            lasts = footage.around(range(frame, frame), REACTS_WITHIN / 2, REACTION_LASTS)
            yield lasts, rows[startled[run.start]]
