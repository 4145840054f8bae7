"""More coverage, for what a first cut shows to be missing: a new place, or a clear view."""

import numpy as np

from ..world.arrays import length
from ..world.stretches import middle, overlap
from .beats import Beat, Duty
from .coverage import Coverage, Offer, Planner
from .footage import Footage
from .idioms import Occasion
from .places import Places
from .review import Screened
from .setups import set_up
from .sight import Sight
from .vocabulary import Framing, Placement, Rule, Size

ESTABLISHING, ESTABLISHING_LASTS = 7.5, 2.1  # worth, and seconds
COMPANY_WITHIN, MOST_COMPANY = 5.0, 6  # heights of the taller, and characters
OTHERS_TRIED = 2
CROWD_WITHIN = 7.0  # heights
SECOND_BEST = 0.7  # of the worth of the idiom's own shots
MOST_WORTH = 3.0  # so that it never outbids a shot that was asked for
SIZES = (Size.MEDIUM_CLOSE_UP, Size.FULL_SHOT)
NOT_THE_CAMERAS_FAULT = {
    *(Rule.ESTABLISHED, Rule.SPEAKER_SEEN, Rule.ACTION_SEEN, Rule.THING_SEEN, Rule.LENGTH),
}


class ExtraCoverage:
    def __init__(
        self, footage: Footage, sight: Sight, places: Places, planner: Planner, beats: list[Beat]
    ) -> None:
        self._footage, self._sight, self._places = footage, sight, places
        self._planner, self._beats = planner, beats
        self._offered: list[range] = []

    def opening(self) -> Coverage:
        """The first place is new for certain, so that need not wait for a cut."""
        coverage: Coverage = {}
        frames = self._footage.whole[: self._footage.frames(2 * ESTABLISHING_LASTS)]
        own = [self._going_on(frames, row) for row in self._footage.principals]
        beats = [beat for beat in own if beat and beat.subject in self._footage.principals]
        if beat := max(beats, key=lambda b: b.weight, default=self._going_on(frames, None)):
            self._establish(beat.subject, 0, coverage)
        return coverage

    def after(self, shots: list[Screened], neglected: list[Duty]) -> Coverage:
        coverage: Coverage = {}
        for shot in shots:
            if shot.candidate.pin is not None:
                continue
            if shot.new_place is not None:
                self._establish(shot.candidate.setup.subject, shot.new_place, coverage)
            if shot.candidate.setup.placement == Placement.ESTABLISHING and shot.broken:
                self._establish(shot.candidate.setup.subject, shot.frames.start, coverage)
            elif shot.broken - NOT_THE_CAMERAS_FAULT:
                self._look_everywhere(shot.candidate.setup.subject, shot.frames, coverage)
        for duty in neglected:
            frames = self._footage.around(duty.frames[: self._footage.frames(2)], 0.5, 0.5)
            if duty.rule == Rule.THING_SEEN and duty.partner is not None:
                self._look_everywhere(duty.partner, frames, coverage, (duty.row,))
            else:
                self._look_everywhere(duty.row, frames, coverage)
        return coverage

    def _establish(self, row: int, start: int, coverage: Coverage) -> None:
        footage = self._footage
        window = footage.whole[start : start + footage.frames(ESTABLISHING_LASTS)]
        whereabouts = f"where {footage.name(row)} is" if start else "the scene"
        reason = f"Establishes {self._places.name_at(row, window) or whereabouts}"
        group = self._company(row, middle(window)) + self._surroundings(row, middle(window))
        other = self._partner(row, window)
        # One that was offered before and turned down must be worth more this time.
        times = sum(len(overlap(window, each)) > len(window) / 2 for each in self._offered)
        self._offered.append(window)
        beat = Beat(
            Occasion.NEW_PLACE, window, ESTABLISHING * (1 + times), reason, row, other, group
        )
        coverage |= self._planner.cover([beat])
        # It may stand at the edge of the set, where someone else who is there does not.
        for there in group[: OTHERS_TRIED * (times == 1)]:
            coverage |= self._planner.cover([beat._replace(subject=there, other=None, group=())])

    def _look_everywhere(
        self, row: int, frames: range, coverage: Coverage, company: tuple[int, ...] = ()
    ) -> None:
        beat, other = self._going_on(frames, row), self._partner(row, frames)
        worth, reason = (
            (SECOND_BEST * min(beat.weight, MOST_WORTH), beat.reason)
            if beat
            else (0.0, "A clear view")
        )
        for size in SIZES[bool(company) :]:
            setup = set_up(self._footage, Framing(size), row, other, company, frames)
            coverage[setup._replace(thorough=True)] = [Offer(frames, worth, reason)]

    def _going_on(self, frames: range, row: int | None) -> Beat | None:
        beats = (beat for beat in self._beats if row in (None, beat.subject, beat.other))
        beats = (
            b for b in beats if overlap(b.frames, frames) and not self._footage.is_thing(b.subject)
        )
        return max(beats, key=lambda b: b.weight * len(overlap(b.frames, frames)), default=None)

    def _partner(self, row: int, frames: range) -> int | None:
        beat = self._going_on(frames, row)
        return beat and (beat.other if beat.subject == row else beat.subject)

    def _surroundings(self, row: int, frame: int) -> tuple[int, ...]:
        """A few of the crowds about it, near and far, so that their size can be seen."""
        footage, at = self._footage, np.array([frame])
        members = np.arange(footage.singles, len(footage.radius))
        members = members[footage.present(at, members)[0] & (members != row)]
        own = footage.figure(row)
        apart = length(footage.feet(at, members)[0] - own.feet[frame])
        near = np.argsort(apart)[: (apart < CROWD_WITHIN * own.build.height).sum()]
        few = members[near[::-1][:: len(near) // MOST_COMPANY + 1]]
        heads = footage.feet(at, few)[0] + np.outer(footage.height[few], (0, 0, 1))
        return tuple(few[self._sight.reach(own.head[at], heads, at) == 1].tolist())

    def _company(self, row: int, frame: int) -> tuple[int, ...]:
        """The nearest few that are in the same room, and the largest, who gives it scale."""
        footage, own = self._footage, self._footage.figure(row)
        apart = {}
        for other in footage.featured:
            figure = footage.figure(other)
            gap = length(figure.head[frame] - own.head[frame])
            near = gap < COMPANY_WITHIN * max(own.build.height, figure.build.height)
            heads, at = (own.head[[frame]], figure.head[[frame]]), np.array([frame])
            if (
                other != row
                and near
                and figure.present[frame]
                and self._sight.reach(*heads, at) == 1
            ):
                apart[other] = float(gap)
        nearest = sorted(apart, key=apart.__getitem__)[:MOST_COMPANY]
        largest = sorted(apart, key=lambda other: -footage.figure(other).build.height)[:1]
        return tuple(dict.fromkeys([*nearest, *largest]))
