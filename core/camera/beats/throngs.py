"""Flocks and crowds, filmed as a leader and the few about it."""

from collections.abc import Iterator

import numpy as np

from ...world.arrays import Ints, length
from ..footage import A_FLOCK, Footage
from ..idioms import Occasion
from ..smoothing import as_slice, runs
from .beat import Beat

BACKDROP, CROWD, FLOCK, REACTION = 0.05, 0.55, 0.8, 1.6
MOST_LOOKED_AT = 300
COMPANY = 7
TURN = 5.0  # seconds before another leader is chosen
REACTS_WITHIN, REACTION_LASTS = 1.0, 4.0  # seconds
SHARE_THAT_REACTS = 0.25
STARTLE = 0.7  # metres a second by which a speed changes
FEW_PROBES = 4


def throng_beats(footage: Footage) -> Iterator[Beat]:
    for name, rows in _throngs(footage).items():
        rows = rows[:: -(-len(rows) // MOST_LOOKED_AT)]
        for start in range(0, footage.count, footage.frames(TURN)):
            frames = footage.whole[start : start + footage.frames(TURN)]
            if not (party := party_of(footage, rows, frames)):
                continue
            if footage.is_aloft(party[0], frames):
                occasion, weight = Occasion.FLOCK, FLOCK
            else:
                moving = (
                    footage.bearing(row).moving[as_slice(frames)] for row in footage.principals
                )
                is_backdrop = any(each.mean() > 0.5 for each in moving)
                occasion, weight = Occasion.CROWD, BACKDROP if is_backdrop else CROWD
            yield Beat(occasion, frames, weight, f"{name}: {occasion.value}", party[0], None, party)
        for frames, startled in _reactions(footage, rows):
            if party := party_of(footage, startled, frames):
                reason = f"{name}: {Occasion.CROWD_REACTION.value}"
                yield Beat(Occasion.CROWD_REACTION, frames, REACTION, reason, party[0], None, party)


def party_of(footage: Footage, rows: Ints, frames: range) -> tuple[int, ...]:
    """The one whose neighbours stay closest to it throughout, and then those neighbours."""
    probes = np.linspace(frames.start, frames.stop - 1, FEW_PROBES).astype(int)
    rows = rows[footage.present(probes, rows).all(axis=0)][:MOST_LOOKED_AT]
    if not len(rows):
        return ()
    feet = footage.feet(probes, rows)
    apart = length(feet[:, :, None] - feet[:, None]).max(axis=0)
    nearest = np.argsort(apart, axis=1)[:, : COMPANY + 1]
    leader = np.take_along_axis(apart, nearest, axis=1).sum(axis=1).argmin()
    return tuple(dict.fromkeys(rows[[leader, *nearest[leader]]].tolist()))


def _throngs(footage: Footage) -> dict[str, Ints]:
    """Each crowd, and each kind of single character of which there are many."""
    stage, kinds = footage.stage, dict[str, list[int]]()
    for row, character in enumerate(stage.characters):
        if footage.importance(row) > 0 and character.noun:
            kinds.setdefault(f"The {character.noun} group", []).append(row)
    found: dict[str, Ints] = {
        k: np.array(rows) for k, rows in kinds.items() if len(rows) >= A_FLOCK
    }
    for index, crowd in enumerate(stage.crowds, start=footage.singles):
        rows = np.flatnonzero(stage.casting == index)
        if len(rows) and footage.importance(int(rows[0])) > 0:
            found[crowd.character.name] = rows
    return found


def _reactions(footage: Footage, rows: Ints) -> Iterator[tuple[range, Ints]]:
    """When many bolt at once, or stop. In a crowd at ease, as many set off as come to a halt."""
    frames = np.arange(0, footage.count, footage.frames(REACTS_WITHIN))
    speed = length(np.diff(footage.feet(frames, rows), axis=0)) / REACTS_WITHIN
    present = footage.present(frames, rows)
    there = present[:-3] & present[1:-2] & present[2:-1] & present[3:]
    before, after = speed[:-2], speed[2:]
    startled = there & (np.abs(after - before) > np.maximum(STARTLE, np.minimum(before, after) / 2))
    balance = (np.sign(after - before) * startled).sum(axis=1)
    reacts = np.abs(balance) > SHARE_THAT_REACTS * np.maximum(there.sum(axis=1), A_FLOCK)
    for run in runs(reacts):
        if run.start > 0:  # everyone sets off when the film starts
            frame = int(frames[run.start + 2])
            lasts = footage.around(range(frame, frame), REACTS_WITHIN / 2, REACTION_LASTS)
            yield lasts, rows[startled[run.start]]
