"""The shot pool: all the candidate shots so far, and what each is worth at each moment."""

import numpy as np

from ..world.arrays import Floats, Ints, Mask, unit_and_length
from ..world.stretches import as_slice, middle, overlap
from ..world.work import Progress, Work
from .beats import Beat, Duty
from .candidates import Candidate, search
from .coverage import Coverage, Offer
from .editor import Cutting
from .footage import Footage
from .idioms import Occasion
from .optics import Views
from .setups import Setup
from .sight import Sight
from .sizes import widest_medium
from .vocabulary import Placement, Rule, Size

DUTY = 2.0
"""What it is worth to see someone for the whole of a duty."""
UNASKED = 2.5  # a second, for a shot that was asked for, outside its own frames
FOUND_AT_FAULT = 8.0  # a second
FORBIDDEN = 1e5  # a second
WELL_FRAMED = 0.9  # of the frame
IN_HAND = 0.15  # metres about a prop, within which a hand does not hide it
IN_THE_BACKGROUND = 0.5  # of a duty's worth
WIDE_IN_TALK = 0.5
TOO_SMALL, A_SPECK = 3.5, 1.2  # extreme long shots
SPECKS_COUNT = 0.3  # of being seen


def can_be_seen(footage: Footage, sight: Sight, row: int, views: Views, frames: Ints) -> Mask:
    """By frame: whether a character's head is in the picture, unhidden, and large enough."""
    head = footage.figure(row).head[frames]
    across, up, _ = views.project(head, footage.gate)
    seen = np.maximum(np.abs(across), np.abs(up)) < WELL_FRAMED
    seen &= (_smallness(footage, row, views, frames) < TOO_SMALL) & footage.figure(row).present[
        frames
    ]
    if footage.is_thing(row):
        head = head + unit_and_length(views.position - head)[0] * (footage.depth(row) + IN_HAND)
    if seen.any():
        seen[seen] = ~sight.is_hidden(views.position[seen], head[seen], frames[seen], [row])
    return seen


def _smallness(footage: Footage, row: int, views: Views, frames: Ints) -> Floats:
    """The frame's shorter side, in extreme long shots of a character."""
    field = views.field_at(footage.figure(row).head[frames], footage.gate)
    return field * min(footage.gate.aspect, 1) / footage.bearing(row).fields[Size.EXTREME_LONG_SHOT]


def spoken(footage: Footage, duties: list[Duty]) -> Mask:
    """By frame: whether anyone is speaking."""
    speaks = np.zeros(footage.count, dtype=bool)
    for duty in duties:
        speaks[as_slice(duty.frames)] |= duty.rule == Rule.SPEAKER_SEEN
    return speaks


class ShotPool:
    def __init__(self, footage: Footage, sight: Sight, points: Ints, duties: list[Duty]) -> None:
        self._footage, self._sight, self._points = footage, sight, points
        self.candidates: list[Candidate] = []
        self.offers: Coverage = {}
        self.urgency = dict.fromkeys(duties, DUTY)
        self.wide_in_talk = WIDE_IN_TALK
        """What a second of a wide shot costs while someone speaks."""
        self._in_talk = spoken(footage, duties)[points[:-1]]
        self._seconds = np.diff(points) / footage.fps
        self._pinned = np.zeros(len(points) - 1, dtype=bool)
        self._duties = list(self.urgency)
        self._due = np.array([(d.frames.start, d.frames.stop) for d in self._duties]).reshape(-1, 2)

    def add_pinned(self, candidates: list[Candidate], cost: float = 0.0) -> None:
        for candidate in candidates:
            candidate.blemishes += cost
            self._pinned[candidate.start] = True
        self.candidates += candidates

    def wanted(self, coverage: Coverage) -> Coverage:
        """Less what is for frames that are all pinned."""
        return {setup: offers for setup, offers in coverage.items() if self._is_wanted(setup)}

    def shoot(self, coverage: Coverage) -> Work[None]:
        coverage = self.wanted(coverage)
        for done, (setup, offers) in enumerate(coverage.items()):
            yield Progress("Placing cameras", done / len(coverage))
            if setup not in self.offers:
                self.candidates += search(self._footage, self._sight, setup, self._points)
            self.offers.setdefault(setup, []).extend(offers)

    def mark(self, candidate: Candidate, frames: Ints) -> None:
        """Note faults that fell between the moments at which a candidate was looked at."""
        points = self._points[candidate.start : candidate.stop]
        nearest = np.abs(points[:, None] - frames).argmin(axis=0)
        candidate.breaches[nearest] += FOUND_AT_FAULT

    def costs(self) -> list[Floats]:
        """For each candidate, of each interval between two of its cut points."""
        return [self._costs_of(candidate) for candidate in self.candidates]

    def reason_for(self, cutting: Cutting, beats: list[Beat]) -> str:
        """A catch that it shows, or the offer that earned it most, or what its subject is at."""
        frames = range(*self._points[[cutting.start, cutting.stop]].tolist())
        setup = cutting.candidate.setup
        offers = [
            o for o in self.offers[setup] if 4 * len(overlap(o.frames, frames)) >= len(frames)
        ]
        own = [Offer(b.frames, b.weight, b.reason) for b in beats if b.subject == setup.subject]
        candidates = offers or own + self.offers[setup]
        best = max(candidates, key=lambda o: o.worth * len(overlap(o.frames, frames)))
        in_it = (setup.subject, *setup.company)
        if setup.exact or setup.placement == Placement.ESTABLISHING:
            return best.reason
        catches = (beat for beat in beats if beat.occasion == Occasion.CATCHING)
        return next(
            (b for b in catches if b.subject in in_it and middle(b.frames) in frames), best
        ).reason

    def _is_wanted(self, setup: Setup) -> bool:
        first = int(np.searchsorted(self._points, setup.core.start, side="right")) - 1
        return not self._pinned[first : int(np.searchsorted(self._points, setup.core.stop))].all()

    def _costs_of(self, candidate: Candidate) -> Floats:
        if candidate.pin is not None:
            return candidate.breaches[:1] + candidate.blemishes[:1]
        points, intervals = (
            self._points[candidate.start : candidate.stop],
            slice(candidate.start, candidate.stop - 1),
        )
        worth = np.full(len(points) - 1, -UNASKED * candidate.setup.exact)
        for offer in self.offers[candidate.setup]:
            shares = _shares(points, offer.frames)
            worth = np.where(shares > 0, np.maximum(worth, offer.worth * shares), worth)
        rate = np.maximum(candidate.breaches[1:], candidate.breaches[:-1]) - worth
        rate += (candidate.blemishes[1:] + candidate.blemishes[:-1]) / 2 + FORBIDDEN * self._pinned[
            intervals
        ]
        if self._is_wide(candidate, points):
            rate += self.wide_in_talk * self._in_talk[intervals]
        costs = rate * self._seconds[intervals]
        for index in np.flatnonzero((self._due[:, 0] < points[-1]) & (self._due[:, 1] > points[0])):
            duty = self._duties[index]
            seen = self._seen(candidate, duty.row, points)
            share = _shares(points, duty.frames) * np.diff(points) / len(duty.frames)
            if (
                duty.row not in (candidate.setup.subject, *candidate.setup.company)
                and duty.rule is not None
            ):
                share = share * IN_THE_BACKGROUND
            costs -= self.urgency[duty] * share * np.minimum(seen[1:], seen[:-1])
        return costs

    def _is_wide(self, candidate: Candidate, points: Ints) -> bool:
        footage, subject = self._footage, candidate.setup.subject
        half_way = len(points) // 2
        eyes = footage.figure(subject).eyes[min(points[half_way], footage.count - 1)]
        field = candidate.views[half_way].field_at(eyes, footage.gate)
        is_asked_for = candidate.setup.exact and candidate.setup.size > Size.MEDIUM_SHOT
        is_asked_for |= candidate.setup.placement == Placement.ESTABLISHING
        return not is_asked_for and bool(field > widest_medium(footage.bearing(subject).fields))

    def _seen(self, candidate: Candidate, row: int, points: Ints) -> Floats:
        if row not in candidate.seen:
            footage, frames = self._footage, np.minimum(points, self._footage.count - 1)
            seen = can_be_seen(footage, self._sight, row, candidate.views, frames)
            is_speck = _smallness(footage, row, candidate.views, frames) > A_SPECK
            candidate.seen[row] = np.where(seen, np.where(is_speck, SPECKS_COUNT, 1.0), 0.0)
        return candidate.seen[row]


def _shares(points: Ints, frames: range) -> Floats:
    """How much of each interval lies within some frames."""
    return np.diff(np.clip(points, frames.start, max(frames.stop, frames.start))) / np.diff(points)
