"""Matches the last film's cues with this one's, to find where each of its moments has gone."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, length
from ..world.smoothing import smoothed
from ..world.stretches import overlap
from ..world.take import Take
from .continuity import Cue, Kind
from .footage import Footage
from .ties import CLOSE_BY

UNMOVED = 1e-3  # metres, and radians
EASES_OVER = 0.15  # seconds in which a camera move changes its pace


def first_difference(before: Take, after: Take) -> float:
    """The first frame on which a single character who is in both Takes moves differently."""
    if (before.clock.first_frame, before.clock.fps) != (after.clock.first_frame, after.clock.fps):
        return -math.inf
    _, old, new = np.intersect1d(before.identities, after.identities, return_indices=True)
    steps = slice(min(len(before.position), len(after.position)))
    apart = length(before.position[steps, old] - after.position[steps, new])
    turned = np.abs(before.heading[steps, old] - after.heading[steps, new])
    differs = (np.maximum(apart, turned) > UNMOVED).any(axis=1)
    return float(after.clock.step_frames[differs.argmax()]) if differs.any() else math.inf


class _Match(NamedTuple):
    was: Cue
    now: range


class Retiming:
    """All frames are the timeline's."""

    def __init__(self, footage: Footage, before: Sequence[Cue], now: Sequence[Cue]) -> None:
        brief, self._fps = footage.brief, footage.fps
        pairs = list(_paired(before, now))
        matched_before, matched_now = {was for was, _ in pairs}, {cue for _, cue in pairs}
        self.gone = [cue for cue in before if cue not in matched_before]
        self.added = [cue for cue in now if cue not in matched_now]
        old_end = brief.earlier.last_frame if brief.earlier else math.inf
        new_end = footage.take.clock.last_frame
        self._matches = []
        for was, cue in pairs:
            # One that the film's end cuts short says nothing of how long it takes.
            is_cut_short = was.stop >= old_end or cue.stop >= new_end
            stop = cue.start + len(was.frames) if is_cut_short else cue.stop
            self._matches.append(_Match(was, range(cue.start, stop)))
        moved = [min(edge) for match in self._matches for edge in _edges(match) if len({*edge}) > 1]
        reworded = (cue for pair in pairs if pair[0].label != pair[1].label for cue in pair)
        changed = [cue.start for cue in (*self.gone, *self.added, *reworded)]
        self.still_until = min([brief.moved_from, *moved, *changed])
        """No cut moves up to this frame, since nothing before it has changed."""

    def cut(self, frame: int, parties: Collection[str]) -> int:
        """Where a cut between shots of some characters goes. It keeps to their cues and to talk."""
        if frame <= self.still_until:
            return frame
        own = [m for m in self._matches if m.was.actor in parties or m.was.kind == Kind.LINE]
        starts, stops = ([_edges(match)[end] for match in own] for end in (0, 1))
        for edges in (starts, stops):
            near = [edge for edge in edges if abs(edge[0] - frame) < CLOSE_BY * self._fps]
            if near:
                was, now = min(near, key=lambda edge: abs(edge[0] - frame))
                return frame + now - was
        if going_on := [match for match in own if frame in match.was.frames]:
            shortest = min(going_on, key=lambda match: len(match.was.frames))
            return round(float(np.interp(frame, *self._anchors([shortest]))))
        was, now = max((edge for edge in stops if edge[0] <= frame), default=(frame, frame))
        return min([frame + now - was, *(now for was, now in starts if was > frame)])

    def origins(self, subject: str, was: range, now: range, frames: range) -> Floats:
        """For each of some frames: which frame of a shot that went from `was` to `now` it shows.

        A camera keeps time with its own subject, whatever has moved its cuts.
        """
        at = np.array(frames, dtype=float)
        if len(was) == len(now):
            return at - (now.start - was.start)
        own = [m for m in self._matches if m.was.actor == subject and overlap(m.was.frames, was)]
        if not own:
            return was.start + (at - now.start) * (len(was) - 1) / max(len(now) - 1, 1)
        old, new = self._anchors(own)
        return at - smoothed(np.interp(at, new, new - old), EASES_OVER * self._fps)

    def _anchors(self, matches: list[_Match]) -> tuple[Floats, Floats]:
        """The frames on which some cues began and ended, and those on which they now do."""
        edges = [edge for match in matches for edge in _edges(match)]
        if min(edges)[0] < self.still_until < max(edges)[0]:
            edges.append((round(self.still_until), round(self.still_until)))
        old, new = np.array(sorted(edges), dtype=float).T
        return old, np.maximum.accumulate(new)


def _edges(match: _Match) -> tuple[tuple[int, int], tuple[int, int]]:
    return (match.was.start, match.now.start), (match.was.stop, match.now.stop)


def _paired(before: Sequence[Cue], now: Sequence[Cue]) -> Iterator[tuple[Cue, Cue]]:
    """By actor, label and order. A cue that has only been reworded is the same cue."""
    unmoved = {cue[:-1]: cue for cue in now}  # all but its end
    lanes: dict[tuple[Kind, str], tuple[list[Cue], list[Cue]]] = defaultdict(lambda: ([], []))
    for cue in before:
        if cue[:-1] in unmoved:
            yield cue, unmoved.pop(cue[:-1])
        else:
            lanes[cue.kind, cue.actor][0].append(cue)
    for cue in unmoved.values():
        lanes[cue.kind, cue.actor][1].append(cue)
    for old, new in lanes.values():
        labels = SequenceMatcher(
            a=[cue.label for cue in old], b=[cue.label for cue in new], autojunk=False
        )
        for _, start, stop, first, last in labels.get_opcodes():
            if stop - start == last - first:
                yield from zip(old[start:stop], new[first:last], strict=True)
