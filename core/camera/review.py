"""Screens a cut of the film frame by frame, and notes each rule that it breaks."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..world.arrays import Ints, Mask
from ..world.stretches import as_slice, middle, overlap, runs
from .beats import Duty
from .candidates import Candidate
from .cut_costs import POINTS_AT_ONCE, parties_of
from .cuts import AS_RULED, CUT_RULES, Cameras, cut_breaches
from .duties import can_be_seen, spoken
from .editor import Cutting, shortest_shot
from .footage import Footage
from .judging import RULES, WITH_ROOM_TO_SPARE, Judge
from .operating import moves
from .optics import Views, joined_views
from .places import Overview, Places
from .placing import Placed
from .setups import local_of
from .sight import Sight
from .surroundings import crowd_about, crowd_missed
from .tension import Tension
from .vocabulary import Placement, Rule, Size

LONGEST_HIDDEN = 0.5  # seconds
ALLOWED = {
    **{Rule.IN_FRAME: 0.05, Rule.UNHIDDEN: 0.1, Rule.EYE_LINE: 0.04, Rule.LOOKING_ROOM: 0.1},
    **dict.fromkeys((Rule.READABLE, Rule.WHOLE_FACES, Rule.SET_END, Rule.EYE_LEVEL), 0.4),
}
"""The share of a shot's frames on which a rule may be broken."""
IN_TALK, MOST_WIDE_IN_TALK = 0.45, 0.35  # of a shot's frames, and of such shots
LONGEST_WITHOUT_THE_CROWD = 10.0  # seconds
A_GOOD_LOOK = 0.6  # seconds, or half of a duty that is shorter than twice that


@dataclass(eq=False)
class Screened:
    cutting: Cutting
    frames: range
    views: Views
    size: Size
    broken: set[Rule]
    faults: dict[Rule, Mask]
    """For each rule that is broken within the shot: on which of its frames."""
    new_place: int | None = None
    """The frame from which its subject is somewhere that has not been established."""

    @property
    def candidate(self) -> Candidate:
        return self.cutting.candidate

    @property
    def pin(self) -> Placed | None:
        return self.candidate.pin

    @property
    def newly_broken(self) -> set[Rule]:
        return self.broken.difference(self.pin.pin.shot.broken if self.pin else ())

    @property
    def is_undisturbed(self) -> bool:
        return self.pin is not None and self.pin.is_undisturbed

    @property
    def is_as_judged(self) -> bool:
        """The same camera sees the same things as when it was last judged."""
        return self.pin is not None and self.pin.is_as_judged and self.candidate.is_given

    def recall(self, rules: Iterable[Rule]) -> None:
        """Take the last filming's word on some rules."""
        assert self.pin is not None
        self.broken.update(set(rules).intersection(self.pin.pin.shot.broken))


def faults_of(footage: Footage, breaches: dict[Rule, Mask]) -> dict[Rule, Mask]:
    """Those of one camera's breaches that last long enough to count."""
    faults = {r: mask[0] for r, mask in breaches.items() if mask.mean() > ALLOWED.get(r, 0)}
    hidden = breaches[Rule.UNHIDDEN][0]
    if runs(hidden, LONGEST_HIDDEN * footage.fps + 1):
        faults[Rule.UNHIDDEN] = hidden
    return faults


class Review:
    def __init__(
        self,
        footage: Footage,
        sight: Sight,
        places: Places,
        points: Ints,
        talks: Ints,
        tension: Tension,
    ) -> None:
        self._footage, self._sight, self._places = footage, sight, places
        self._points, self._talks, self._tension = points, talks, tension
        self._screened: dict[Cutting, tuple[Views, dict[Rule, Mask]]] = {}

    def screen(self, cuttings: list[Cutting]) -> list[Screened]:
        shots = [self._shot(cutting) for cutting in cuttings]
        self._check_cuts(shots)
        self._check_places(shots)
        self._check_crowd(shots)
        return shots

    def neglected(self, shots: list[Screened], duties: list[Duty]) -> list[Duty]:
        """The duties that are not met. Each is also noted on the shot that it falls in."""
        missed = []
        for duty in duties:
            if duty.rule is None:
                continue
            during = [shot for shot in shots if overlap(shot.frames, duty.frames)]
            if all(shot.is_as_judged for shot in during):
                continue
            seen = sum(int(self._seen(shot, duty).sum()) for shot in during)
            if seen < min(self._footage.frames(A_GOOD_LOOK), len(duty.frames) / 2):
                missed.append(duty)
                next(s for s in during if middle(duty.frames) in s.frames).broken.add(duty.rule)
        return missed

    def is_too_wide_in_talk(self, shots: list[Screened], duties: list[Duty]) -> bool:
        """Unless the animator has asked for wider shots, most of a dialogue is close or medium."""
        speaks = spoken(self._footage, duties)
        talk = [shot.size for shot in shots if speaks[as_slice(shot.frames)].mean() > IN_TALK]
        wide = sum(size > Size.MEDIUM_SHOT for size in talk)
        return self._footage.brief.taste.closeness >= 0 and wide > max(
            MOST_WIDE_IN_TALK * len(talk), 1
        )

    def _seen(self, shot: Screened, duty: Duty) -> Mask:
        frames = np.array(overlap(shot.frames, duty.frames))
        if shot.candidate.setup.subject == duty.partner and duty.rule == Rule.ACTION_SEEN:
            return np.ones(len(frames), dtype=bool)
        views = shot.views[frames - shot.frames.start]
        return can_be_seen(self._footage, self._sight, duty.row, views, frames)

    def _shot(self, cutting: Cutting) -> Screened:
        frames = range(*self._points[[cutting.start, cutting.stop]].tolist())
        pin = cutting.candidate.pin
        if pin and pin.views and pin.is_as_judged and cutting.candidate.is_given:
            shot = Screened(cutting, frames, pin.views, pin.pin.shot.size, set(), {})
            shot.recall(set(Rule) - CUT_RULES - {Rule.ESTABLISHED, Rule.CROWD_SEEN})
            return shot
        if cutting not in self._screened:
            self._screened[cutting] = self._best_move(cutting.candidate, frames)
        views, faults = self._screened[cutting]
        size = Judge(self._footage, self._sight, cutting.candidate.setup).size(
            views, np.array(frames)
        )
        broken = set(faults)
        if len(frames) < min(shortest_shot(self._footage), self._footage.count):
            broken.add(Rule.LENGTH)
        return Screened(cutting, frames, views, size, broken, faults)

    def _best_move(self, candidate: Candidate, frames: range) -> tuple[Views, dict[Rule, Mask]]:
        """The first that keeps every rule and its eye line with room to spare, or the least bad."""
        judge, at = Judge(self._footage, self._sight, candidate.setup), np.array(frames)
        tried = []
        for views in moves(self._footage, candidate, frames, self._tension):
            faults = faults_of(self._footage, judge.breaches(views[None], at, RULES))
            strays = judge.composition(views[None], at, WITH_ROOM_TO_SPARE)[Rule.EYE_LINE].any()
            tried.append(((len(faults), strays), views, faults))
            if not (faults or strays):
                break
        return min(tried, key=lambda each: each[0])[1:]

    def _check_cuts(self, shots: list[Screened]) -> None:
        cuts = []
        for before, after in pairwise(shots):
            if before.is_as_judged and after.is_as_judged:
                after.recall(CUT_RULES)
            else:
                cuts.append((before, after))
        for first in range(0, len(cuts), POINTS_AT_ONCE):
            batch = cuts[first : first + POINTS_AT_ONCE]
            ends = [end for before, after in batch for end in (before.views[-1:], after.views[:1])]
            pairs = np.arange(len(ends)).reshape(-1, 2)
            parties = parties_of([shot.candidate for cut in batch for shot in cut])
            cameras = Cameras(joined_views(ends)[pairs], *parties[:, pairs])
            at = [after.cutting.start for _, after in batch]
            breaches = cut_breaches(
                self._footage, self._points[at], cameras, self._talks[at], AS_RULED
            )
            breaches[Rule.JUMP] &= np.equal(*cameras.subject.T)[:, None, None]
            for index, (_, after) in enumerate(batch):
                after.broken |= {rule for rule, broken in breaches.items() if broken[index, 0, 1]}

    def _check_crowd(self, shots: list[Screened]) -> None:
        """The shot in which the audience has gone too long without it is at fault."""
        footage, since = self._footage, 0
        for shot in shots if len(footage.extras) else ():
            frame, subject = middle(shot.frames), local_of(footage, shot.candidate.setup)
            members = crowd_about(footage, self._sight, subject, frame)
            view = shot.views[None, frame - shot.frames.start][:, None]
            if crowd_missed(footage, members, view, np.array([frame])).item() < 1:
                since = shot.frames.stop
            elif shot.frames.stop - since > footage.frames(LONGEST_WITHOUT_THE_CROWD):
                shot.broken.add(Rule.CROWD_SEEN)
                since = shot.frames.stop

    def _check_places(self, shots: list[Screened]) -> None:
        """Once a place has been found new it counts as shown, so that it is complained of once."""
        shown: list[Overview] = []
        for shot in shots:
            setup = shot.candidate.setup
            is_wide = shot.candidate.is_given and shot.size >= Size.LONG_SHOT
            establishes = setup.placement == Placement.ESTABLISHING or is_wide
            there: range | None = shot.frames
            if self._footage.is_thing(setup.subject) and not establishes:
                continue
            if not establishes:
                shot.new_place, known = self._places.visit(setup.subject, shot.frames, shown)
                there = range(known, known + 1) if known >= 0 else None
            if shot.new_place is not None:
                shot.broken.add(Rule.ESTABLISHED)
                there, establishes = range(shot.new_place, shot.frames.stop), True
            if there:
                view = shot.views[middle(there) - shot.frames.start]
                shown.append(Overview(setup.subject, there, view, establishes))
