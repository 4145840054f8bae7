"""The shot pool: all the candidate shots so far, and what each is worth at each moment."""

import numpy as np

from ..world.arrays import Floats, Ints
from ..world.stretches import middle, overlap
from ..world.work import Progress, Work
from .beats import Action, Beat
from .candidates import Candidate, search
from .coverage import Coverage, Offer
from .duties import Duties, shares, spoken
from .editor import Cutting
from .footage import Footage
from .idioms import Occasion
from .setups import Setup
from .sides import Sides
from .sight import Sight
from .sizes import widest_medium
from .tension import Tension
from .vocabulary import Placement, Size

UNASKED = 5.0  # a second, for a shot that was asked for, outside its own frames
FOUND_AT_FAULT = 8.0  # a second
FORBIDDEN = 1e5  # a second
KEPT, WORTH_A_SETUP = 3, 0.5  # candidates, and seconds for which a new one must outdo the last
WIDE_IN_TALK = 0.5
ON_A_BYSTANDER = 1.0  # a second


class ShotPool:
    def __init__(
        self, footage: Footage, sight: Sight, points: Ints, action: Action, tension: Tension
    ) -> None:
        self._footage, self._sight, self._points, self._tension = footage, sight, points, tension
        self._sides, duties = Sides(footage, action.beats, points), action.duties
        self.candidates: list[Candidate] = []
        self.offers: Coverage = {}
        self.duties = Duties(footage, sight, points, duties)
        self.wide_in_talk = WIDE_IN_TALK
        """What a second of a wide shot costs while someone speaks."""
        self._in_talk = spoken(footage, duties)[points[:-1]]
        self._seconds = np.diff(points) / footage.fps
        self._pinned = np.zeros(len(points) - 1, dtype=bool)
        self._worths: dict[Candidate, Floats] = {}
        """Of a second in each of its intervals, by the offers so far."""
        self._merits: dict[int, Floats] = {}
        """By subject: the worths of its best few candidates in each interval, less their faults."""
        self._wide: set[Candidate] = set()

    def add_pinned(self, candidates: list[Candidate], cost: float = 0.0) -> None:
        for candidate in candidates:
            candidate.blemishes += cost
            self._pinned[candidate.start] = True
        self.candidates += candidates

    def wanted(self, coverage: Coverage) -> Coverage:
        """Less what is for frames that are all pinned."""
        return {setup: offers for setup, offers in coverage.items() if self._is_wanted(setup)}

    def shoot(self, coverage: Coverage) -> Work[None]:
        coverage, found = self.wanted(coverage), list[Candidate]()
        for done, (setup, offers) in enumerate(coverage.items()):
            yield Progress("Placing cameras", done / len(coverage))
            if setup not in self.offers and not self._is_outdone(setup, offers):
                self.offers[setup] = list(offers)
                for candidate in search(self._footage, self._sight, setup, self._points):
                    found.append(candidate)
                    self._note_merit(candidate)
            elif setup in self.offers:
                self.offers[setup].extend(offers)
        self.duties.look(found)
        self._wide.update(filter(self._is_wide, found))
        self.candidates += found
        for candidate in self.candidates:
            if candidate.pin is None and candidate.setup in coverage:
                self._worths[candidate] = self._worth_of(candidate)

    def mark(self, candidate: Candidate, frames: Ints) -> None:
        """Note faults that fell between the moments at which a candidate was looked at."""
        points = self._points[candidate.start : candidate.stop]
        nearest = np.abs(points[:, None] - frames).argmin(axis=0)
        candidate.breaches[nearest] += FOUND_AT_FAULT

    def costs(self) -> list[Floats]:
        """For each candidate, of each interval between two of its cut points."""
        seeing = self.duties.worths()
        costs = [self._costs_of(candidate, seeing) for candidate in self.candidates]
        self._sides.choose(self.candidates, costs)
        for candidate, own in zip(self.candidates, costs, strict=True):
            if candidate.pin is None:
                seconds = self._seconds[candidate.start : candidate.stop - 1]
                own += self._sides.cost(candidate) * seconds
        return costs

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

    def _is_outdone(self, setup: Setup, offers: list[Offer]) -> bool:
        """Whether even a flawless camera would be worth less than a few that its subject has."""
        if setup.exact or setup.thorough or setup.subject not in self._merits:
            return False
        runner_up, total = self._merits[setup.subject][0], 0.0
        for offer in offers:
            share = shares(self._points, overlap(offer.frames, setup.core))
            total += float(share * self._seconds @ (offer.worth > runner_up))
        return total < WORTH_A_SETUP

    def _note_merit(self, candidate: Candidate) -> None:
        faults = candidate.breaches + candidate.blemishes
        merit = self._worth_of(candidate) - np.maximum(faults[1:], faults[:-1])
        best = self._merits.setdefault(
            candidate.setup.subject, np.zeros((KEPT, len(self._seconds)))
        )
        own = best[:, candidate.start : candidate.stop - 1]
        own[:] = np.sort(np.vstack([own, merit]), axis=0)[1:]

    def _is_wanted(self, setup: Setup) -> bool:
        first = int(np.searchsorted(self._points, setup.core.start, side="right")) - 1
        return not self._pinned[first : int(np.searchsorted(self._points, setup.core.stop))].all()

    def _worth_of(self, candidate: Candidate) -> Floats:
        points = self._points[candidate.start : candidate.stop]
        worth = np.full(len(points) - 1, -UNASKED * candidate.setup.exact)
        for offer in self.offers[candidate.setup]:
            share = shares(points, offer.frames)
            worth = np.where(share > 0, np.maximum(worth, offer.worth * share), worth)
        setup = candidate.setup
        if setup.exact or setup.placement == Placement.ESTABLISHING:
            return worth
        named = (setup.subject, *setup.company[:1])
        is_idle = np.all([self._tension.is_bystander(row)[points[:-1]] for row in named], axis=0)
        return np.asarray(worth - ON_A_BYSTANDER * is_idle)

    def _costs_of(self, candidate: Candidate, seeing: dict[int, Floats]) -> Floats:
        if candidate.pin is not None:
            return candidate.breaches[:1] + candidate.blemishes[:1]
        setup, intervals = candidate.setup, slice(candidate.start, candidate.stop - 1)
        rate = np.maximum(candidate.breaches[1:], candidate.breaches[:-1]) - self._worths[candidate]
        rate += (candidate.blemishes[1:] + candidate.blemishes[:-1]) / 2
        rate[self._pinned[intervals]] += FORBIDDEN
        if candidate in self._wide:
            rate += self.wide_in_talk * self._in_talk[intervals]
        costs = rate * self._seconds[intervals]
        for row, seen in candidate.seen.items():
            is_featured = row == setup.subject or row in setup.company
            is_featured |= setup.placement == Placement.INSERT and row == setup.other
            costs -= seeing[row][int(is_featured), intervals] * seen
        return costs

    def _is_wide(self, candidate: Candidate) -> bool:
        points = self._points[candidate.start : candidate.stop]
        footage, subject = self._footage, candidate.setup.subject
        half_way = len(points) // 2
        eyes = footage.figure(subject).eyes[min(points[half_way], footage.count - 1)]
        field = candidate.views[half_way].field_at(eyes, footage.gate)
        is_asked_for = candidate.setup.exact and candidate.setup.size > Size.MEDIUM_SHOT
        is_asked_for |= candidate.setup.placement == Placement.ESTABLISHING
        is_asked_for |= footage.is_thing(subject)
        return not is_asked_for and bool(field > widest_medium(footage.bearing(subject).fields))
