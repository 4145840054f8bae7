"""Cuts the film round the shots that are placed, and shoots and cuts again what falls short."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..world.arrays import Ints, Mask
from ..world.stretches import as_slice, overlap
from ..world.work import Progress, Work, share
from .beats import Action, Duty
from .coverage import Coverage, Planner
from .cuts import CUT_RULES, NOBODY
from .editor import Editor
from .extra_coverage import ExtraCoverage
from .footage import Footage
from .idioms import Script
from .places import Places
from .placing import Placed
from .retakes import first_candidates, retakes
from .review import Review, Screened
from .shot_pool import ShotPool
from .sight import Sight
from .tension import Tension
from .vocabulary import SPOILING, Framing, Rule

CUTS_A_SECOND = 4
MOST_CUTS_OF_THE_FILM = 4
MORE_URGENT, CLOSER = 4.0, 1.2
AT_ONCE = 1.0  # seconds
FIRST_SHOOT = 0.7  # of the work
NEW_FAULT, NEW_CAMERA = 20.0, 4.0  # for a shot that is placed


class Cut(NamedTuple):
    shots: list[Screened]
    pool: ShotPool
    is_too_wide: bool

    @property
    def shortfall(self) -> tuple[int, int, int]:
        """Old shots that have lost their subjects, broken rules, and old cameras given up."""
        old = [shot for shot in self.shots if shot.pin and shot.pin.is_replaceable]
        spoiled = sum(not SPOILING.isdisjoint(shot.newly_broken) for shot in old)
        broken = sum(len(shot.broken) for shot in self.shots) + self.is_too_wide
        return spoiled, broken, -sum(shot.candidate.is_given for shot in old)


def cut_film(
    footage: Footage,
    sight: Sight,
    places: Places,
    script: Script,
    action: Action,
    placed: list[Placed],
) -> Work[Cut]:
    points = _cut_points(footage, placed, action)
    talks = _talks_at(action, points)
    tension = Tension(footage, action.beats)
    pool = ShotPool(footage, sight, points, action, tension)
    for each in placed:
        pool.add_pinned(first_candidates(footage, sight, each, points))
        yield None
    has_gaps = len(points) - 1 > len(placed)
    planner = Planner(footage, script, tension)
    extra_coverage = ExtraCoverage(footage, sight, places, planner, action.beats)
    if has_gaps:
        coverage = planner.cover(action.beats) | extra_coverage.opening()
        yield from share(pool.shoot(coverage), 0, FIRST_SHOOT)

    editor = Editor(footage, points, talks, _mid_deed(footage, action, points), tension)
    review = Review(footage, sight, places, points, talks, tension)
    cuts, retaken = list[Cut](), set[Placed]()
    for number in range(1, MOST_CUTS_OF_THE_FILM + 1):
        done = FIRST_SHOOT + (1 - FIRST_SHOOT) * (number - 1) / MOST_CUTS_OF_THE_FILM
        yield Progress("Editing", done)
        shots = review.screen((yield from editor.edit(pool.candidates, pool.costs())))
        neglected = review.neglected(shots, action.duties)
        neglected = [duty for duty in neglected if not _is_overruled(duty, action)]
        more: Coverage = pool.wanted(extra_coverage.after(shots, neglected))
        is_too_wide = has_gaps and review.is_too_wide_in_talk(shots, action.duties)
        cuts.append(Cut(shots, pool, is_too_wide))
        doubtful = [each for each in _doubtful(shots) if each not in retaken]
        is_amiss = _mark_faults(pool, shots) or more or doubtful or is_too_wide
        is_stuck = len(cuts) > 2 and not doubtful and cuts[-1].shortfall >= cuts[-2].shortfall
        if not is_amiss or is_stuck or number == MOST_CUTS_OF_THE_FILM:
            break
        pool.wide_in_talk += CLOSER * is_too_wide
        for duty in neglected:
            pool.duties.urgency[duty] *= MORE_URGENT
        for each in doubtful:
            pool.add_pinned(retakes(footage, sight, each, points), NEW_CAMERA)
            retaken.add(each)
            yield None
        yield from share(pool.shoot(more), done, done)
    return min(reversed(cuts), key=lambda cut: cut.shortfall)


def _mark_faults(pool: ShotPool, shots: list[Screened]) -> bool:
    """So that the next cut avoids them. Returns whether a placed shot may yet be mended."""
    can_mend = False
    for shot in shots:
        if shot.pin is None:
            for frames in shot.faults.values():
                pool.mark(shot.candidate, shot.frames.start + np.flatnonzero(frames))
        elif shot.pin.is_replaceable or not shot.candidate.is_given:
            faults = shot.newly_broken & shot.faults.keys()
            shot.candidate.breaches[:] = NEW_FAULT * (len(faults) + len(faults & SPOILING))
            can_mend |= bool(faults)
    return can_mend


def _doubtful(shots: list[Screened]) -> list[Placed]:
    """The old shots that now break a rule which another camera might keep."""
    found = [shot for shot in shots if shot.newly_broken & shot.faults.keys()]
    for before, after in pairwise(shots):
        if after.newly_broken & CUT_RULES:
            # A change reaches back only when the animator asked for it, and on by one shot at most.
            if not before.is_undisturbed or (after.pin and after.pin.is_new_request):
                found.append(before)
            if not (before.is_undisturbed and after.is_undisturbed):
                found.append(after)
    pins = dict.fromkeys(shot.pin for shot in found if shot.candidate.is_given)
    return [pin for pin in pins if pin and pin.is_replaceable]


def _is_overruled(duty: Duty, action: Action) -> bool:
    """A program leaves it to the director to see people, but has its own say on things."""
    framed = (beat for beat in action.beats if isinstance(beat.occasion, Framing))
    beats = framed if duty.rule == Rule.THING_SEEN else action.notes
    asked_for = (overlap(duty.frames, beat.frames) for beat in beats)
    return any(2 * len(frames) > len(duty.frames) for frames in asked_for)


def _cut_points(footage: Footage, placed: list[Placed], action: Action) -> Ints:
    """The frames on which a shot may begin, and the one after the last. A pin is one interval."""
    may_cut = np.zeros(footage.count + 1, dtype=bool)
    times = np.arange(0, footage.count / footage.fps, 1 / CUTS_A_SECOND)
    may_cut[np.ceil(times * footage.fps - 1e-6).astype(int)] = True
    asked_for = [beat.frames for beat in action.beats if isinstance(beat.occasion, Framing)]
    may_cut[[end for frames in asked_for for end in (frames.start, frames.stop)]] = True
    for each in placed:
        may_cut[each.frames.start : each.frames.stop] = False
    may_cut[[-1, *(end for each in placed for end in (each.frames.start, each.frames.stop))]] = True
    return np.flatnonzero(may_cut)


def _talks_at(action: Action, points: Ints) -> Ints:
    """By cut point: who speaks to whom."""
    talks = np.full((len(points), 2), NOBODY)
    for beat in sorted(action.beats, key=lambda beat: not beat.is_reaction):
        if (beat.scene is not None or beat.is_reaction) and beat.other is not None:
            first, stop = np.searchsorted(points, (beat.frames.start, beat.frames.stop))
            talks[first:stop] = beat.subject, beat.other
    return talks


def _mid_deed(footage: Footage, action: Action, points: Ints) -> Mask:
    """By cut point: whether a cut there would take the eye off something that is over at once."""
    during = np.zeros(footage.count + 1, dtype=bool)
    for duty in action.duties:
        if duty.rule == Rule.ACTION_SEEN and len(duty.frames) < footage.frames(AT_ONCE):
            during[as_slice(footage.around(duty.frames, AT_ONCE / 4, 0))] = True
    return during[points]
