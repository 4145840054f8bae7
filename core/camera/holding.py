"""Carries the last cut over to action that has changed, leaving gaps where new shots are needed."""

from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ..world.arrays import Mask
from ..world.stretches import as_slice, mask_of, middle, overlap, runs
from .beats import Action, Beat
from .beats.notes import REASON
from .brief import Pin
from .continuity import Cue, Kind
from .editor import shortest_shot
from .footage import Footage
from .noting import Digests, style_of
from .placing import Placed
from .retiming import Retiming
from .setups import Setup, set_up
from .shots import Shot
from .vocabulary import Framing

SERVED = 0.75  # of the frames of a `Camera:` line, which its old shots must still cover
SAME_FRAME = 0.5
MOST_OVERRUN = 2  # frames for which a travelling camera may stand past the end of its move

Key = TypeVar("Key")


class _Held(NamedTuple):
    number: int
    pin: Pin
    wanted: range
    """The frames of the timeline that its cuts have moved to."""

    @property
    def upheaval(self) -> int:
        was = self.pin.shot.frames
        return abs(self.wanted.start - was.start) + abs(self.wanted.stop - was.stop)


class Holding:
    def __init__(
        self, footage: Footage, action: Action, cues: tuple[Cue, ...], digests: Digests
    ) -> None:
        self._footage, self._action, self._digests = footage, action, digests
        self._cues, earlier = cues, footage.brief.earlier
        old_cast = earlier.style.cast if earlier else ()
        cast = {role.identity: role.name for role in style_of(footage.stage, footage.brief).cast}
        self._names = {role.name: cast.get(role.identity, role.name) for role in old_cast}
        self._before = [
            cue._replace(actor=self._renamed(cue.actor))
            for cue in (earlier.cues if earlier else cues)
        ]
        acted = ([cue for cue in own if cue.kind != Kind.CAMERA] for own in (self._before, cues))
        self._retiming = Retiming(footage, *acted)

    @property
    def still_until(self) -> float:
        return self._retiming.still_until

    def place(self, locked: list[Placed]) -> list[Placed]:
        """Round the locked shots: those that new `Camera:` lines ask for, and then the old ones."""
        footage, held = self._footage, self._moved()
        taken = mask_of((each.frames for each in locked), footage.count)
        asked = {
            note: frames
            for note in self._action.notes
            if not self._is_served(note, held)
            if (frames := _claim(taken, note.frames, min(shortest_shot(footage), footage.count)))
        }
        taken |= mask_of(self._new_action(held), footage.count)
        kept: dict[_Held, range] = {}
        for each in sorted(held, key=lambda each: (not each.pin.is_sized, each.upheaval)):
            least = min(shortest_shot(footage), len(each.pin.shot.frames))
            if frames := _claim(taken, footage.own_frames(each.wanted), least):
                kept[each] = frames
        covered = [*(each.frames for each in locked), *asked.values(), *kept.values()]
        for gap in runs(~mask_of(covered, footage.count)):
            if len(gap) < shortest_shot(footage) and not _close(gap, asked):
                _close(gap, kept)
        return [
            *(self._asked(note, frames) for note, frames in asked.items()),
            *(self._kept(each, frames) for each, frames in kept.items()),
        ]

    def _renamed(self, name: str) -> str:
        whole, mark, number = name.partition(" #")  # a crowd's member
        return self._names.get(name) or self._names.get(whole, whole) + mark + number

    def _moved(self) -> list[_Held]:
        pins = [
            replace(pin, shot=replace(pin.shot, subject=subject, other=other))
            for pin in self._footage.brief.pins
            for subject, other in [map(self._renamed, (pin.shot.subject, pin.shot.other))]
        ]
        parties: dict[int, set[str]] = {}
        for shot in (pin.shot for pin in pins):
            for cut in (shot.first, shot.last + 1):
                parties.setdefault(cut, set()).update((shot.subject, shot.other))
        cuts = {cut: self._retiming.cut(cut, own) for cut, own in parties.items()}
        held = (
            _Held(number, pin, range(cuts[pin.shot.first], cuts[pin.shot.last + 1]))
            for number, pin in enumerate(pins)
            if pin.is_loose
        )
        return [each for each in held if self._has_a_point(each)]

    def _has_a_point(self, held: _Held) -> bool:
        """Whether its subject is still there, and what it was a shot of still happens."""
        footage, shot = self._footage, held.pin.shot
        subject, frames = footage.row_named(shot.subject), footage.own_frames(held.wanted)
        if subject is None or not frames:
            return False
        is_there = footage.figure(subject).present[as_slice(frames)].any()
        if not (is_there or self._is_undisturbed(held)):
            return False
        if shot.reason.startswith(REASON) and self._note_for(held) is None:
            old_notes = (cue for cue in self._before if cue.label == shot.reason)
            return all(cue in self._cues for cue in old_notes)
        return not any(
            cue.kind != Kind.ORDER
            and cue.actor in {shot.subject, shot.other}
            and 2 * len(overlap(cue.frames, shot.frames)) > len(shot.frames)
            for cue in self._retiming.gone
        )

    def _note_for(self, held: _Held) -> Beat | None:
        frames, reason = self._footage.own_frames(held.wanted), held.pin.shot.reason
        own = (note for note in self._action.notes if note.reason == reason)
        return next((note for note in own if overlap(note.frames, frames)), None)

    def _is_served(self, note: Beat, held: list[_Held]) -> bool:
        """One that has not changed has already had whatever could be done for it."""
        footage = self._footage
        if any(
            (cue.label, footage.own_frames(cue.frames)) == (note.reason, note.frames)
            for cue in self._before
        ):
            return True
        own = (footage.own_frames(each.wanted) for each in held if self._note_for(each) is note)
        return sum(len(overlap(frames, note.frames)) for frames in own) >= SERVED * len(note.frames)

    def _new_action(self, held: list[_Held]) -> list[range]:
        """The frames of each new line, and of anything else new that the rest has made time for."""
        least, found = shortest_shot(self._footage), []
        for cue in self._retiming.added:
            made = sum(
                len(each.wanted) - len(each.pin.shot.frames)
                for each in held
                if overlap(each.wanted, cue.frames)
            )
            if cue.kind == Kind.LINE or made >= max(len(cue.frames) / 2, least):
                frames = range(cue.start, max(cue.stop, cue.start + least))
                found.append(self._footage.own_frames(frames))
        return found

    def _is_undisturbed(self, held: _Held) -> bool:
        shot = held.pin.shot
        frames = self._footage.own_frames(shot.frames)
        return not held.upheaval and shot.digest == self._digests.of(frames, shot.subject)

    def _setup_for(self, note: Beat, frames: range) -> Setup:
        assert isinstance(note.occasion, Framing)
        named = note.subject, note.other, note.group
        return set_up(self._footage, note.occasion, *named, frames, exact=True)

    def _asked(self, note: Beat, frames: range) -> Placed:
        footage, setup = self._footage, self._setup_for(note, frames)
        first, last = footage.first + frames[0], footage.first + frames[-1]
        framing = setup.size, setup.placement, setup.fragment
        shot = Shot(first, last, footage.name(setup.subject), "", *framing, note.reason)
        return Placed(None, Pin(shot), frames, asked=setup)

    def _kept(self, held: _Held, frames: range) -> Placed:
        pin, shot, first = held.pin, held.pin.shot, self._footage.first
        assert shot.views is not None
        on_timeline = range(first + frames.start, first + frames.stop)
        origins = self._retiming.origins(shot.subject, shot.frames, held.wanted, on_timeline)
        within = np.clip(origins, shot.first, shot.last)
        note = self._note_for(held)
        asked = self._setup_for(note, frames) if note and not pin.is_sized else None
        if shot.fragment.travels and np.abs(origins - within).max() > MOST_OVERRUN:
            yaw = float(shot.views.yaw[middle(range(len(shot.frames)))])
            return Placed(held.number, replace(pin, like=yaw), frames, asked=asked)
        delays = np.array(on_timeline) - within
        shift = round(float(delays[0]))
        return Placed(
            held.number,
            pin,
            frames,
            shot.views.at(within - shot.first),
            shift if np.abs(delays - shift).max() < SAME_FRAME else None,
            asked,
            self._is_undisturbed(held),
        )


def _claim(taken: Mask, wanted: range, least: int) -> range:
    """Take the longest stretch of some frames that is still free, if it is long enough."""
    free = max(runs(~taken[as_slice(wanted)], least), key=len, default=range(0))
    frames = wanted[as_slice(free)]
    taken[as_slice(frames)] = True
    return frames


def _close(gap: range, shots: dict[Key, range]) -> bool:
    """Give a gap to the shot after it if there is one, so that what is before it stays as it is."""
    for key, frames in sorted(shots.items(), key=lambda each: -each[1].start):
        if gap.stop == frames.start or gap.start == frames.stop:
            shots[key] = range(min(gap.start, frames.start), max(gap.stop, frames.stop))
            return True
    return False
