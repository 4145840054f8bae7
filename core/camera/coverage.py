"""Idioms propose shots for each beat. The proposals are gathered by setup.

While two keep their marks, all their beats share the same few setups, which the cut returns to.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..world.arrays import Ints, Mask, length
from ..world.chance import draw
from ..world.stretches import as_slice, overlap, runs
from .beats import Beat
from .footage import STIRRING, Footage
from .idioms import ON_THEIR_MARKS, TALKS, Occasion, Option, Role, Script
from .setups import PROBES, Setup, set_up
from .tension import Tension
from .vocabulary import Fragment, Framing, Placement

LIKING = {"usually": 1.0, "sometimes": 0.88, "rarely": 0.72, "first": 0.75, "after": 0.4}
ON_CUE, AT_THE_PEAK = 1.7, 1.5
LATER = (0.45, 1.15)  # at the start of a scene, and at its end
BY_TENSION = {"calm": ((0.2, 0.4), (1.15, 0.5)), "tense": ((0.35, 0.6), (0.8, 1.2))}
"""Two tensions, and the likings at them."""
AS_TENSION = 0.3  # for the whole of the Closeness control
LEAST_LIKING = 0.7  # of those
SHORT_LINE = 1.6  # cues, under which an opening shot would take all of a line
CUE_LASTS = 2.0  # seconds
BACK_FOR_THE_END = 1.0  # seconds of a line that are left after a reaction
WHIM, WHIM_LASTS = 0.3, 6.0  # of a worth, and seconds
STEADY_WHIM = 0.08  # among the setups of a talk
REGROUPS_EVERY = 18.0  # seconds, after which a scene returns to the shot that it opened on
MOVEMENT_BIAS = 0.4  # on a moving camera's worth, from one end of the control to the other
MOVING_WINDOW, STILL_WINDOW = 1.25, 5.0  # usual shot lengths
SHORTEST_WINDOW, SHORTEST_PACE = 1.2, 3.0  # seconds
RIVALS = 2  # beats that are covered at any one time
CONTENDERS = 4  # setups that are tried at any one time
OUTCLASSED = 0.55  # of the best weight
COMES_IN_NUMBERS = {
    *(Occasion.CHASING, Occasion.HERDING, Occasion.HIDING, Occasion.CROWD_REACTION),
    *(Occasion.CLOSING_IN, Occasion.INTENDING),
}
IN_ONE = {Occasion.NEW_PLACE, Occasion.INSERT, Occasion.SEEN}
A_LULL = 1.0  # the weight under which a lesser beat is worth having, to cut away to
MOSTLY_BEATEN = 0.75  # of a beat's frames, on which a rival outweighs it
A_MOMENT, FOR_A_MOMENT = 1.0, 2  # seconds, too few to fill a shot, and the options tried for it
FAR = 2.5  # of the walker's heights
NEVER_LEFT_OUT = 1.4  # the weight of a line or a deed


class Offer(NamedTuple):
    frames: range
    worth: float
    """Of a second on the screen."""
    reason: str


class _Proposal(NamedTuple):
    framing: Framing
    subject: int
    other: int | None
    company: tuple[int, ...]
    window: range
    exact: bool = False


Coverage = dict[Setup, list[Offer]]


class Planner:
    def __init__(self, footage: Footage, script: Script, tension: Tension) -> None:
        self._footage, self._script, self._tension = footage, script, tension
        self._marks: dict[frozenset[int], list[range]] = {}

    def cover(self, beats: list[Beat]) -> Coverage:
        """The weightiest beats first. One that could not win the screen from them is left out."""
        proposed: dict[_Proposal, list[Offer]] = {}
        best, rivals = np.zeros(self._footage.count), np.zeros(self._footage.count, dtype=int)
        for beat in sorted(beats, key=lambda beat: -beat.weight):
            for window in self._windows_of(beat):
                during = as_slice(overlap(window, beat.frames))
                bar = np.where(best[during] > A_LULL, OUTCLASSED, OUTCLASSED / 2)
                beaten = (rivals[during] >= RIVALS) | (beat.weight < bar * best[during])
                is_open = (rivals[during] == 0).any() or beaten.mean() < MOSTLY_BEATEN
                is_due = beat.weight >= NEVER_LEFT_OUT and beat.occasion not in COMES_IN_NUMBERS
                if is_open or is_due:
                    rivals[during] += 1
                    best[during] = np.maximum(best[during], beat.weight)
                    for proposal, offer in self._proposals(beat, window):
                        proposed.setdefault(proposal, []).append(offer)
        coverage: Coverage = {}
        for proposal in self._contenders(proposed):
            self._set_up(proposal, proposed[proposal], coverage)
        return coverage

    def _contenders(self, proposed: dict[_Proposal, list[Offer]]) -> Iterator[_Proposal]:
        """Those that are among the best few for a while, or the best that anyone is offered."""
        count, kept = self._footage.count, list[_Proposal]()
        rivals, shots = np.zeros(count, dtype=int), dict[int, Ints]()
        ranked = sorted(
            ((offer, proposal) for proposal, offers in proposed.items() for offer in offers),
            key=lambda each: -each[0].worth,
        )
        for offer, proposal in ranked:
            during = as_slice(overlap(offer.frames, proposal.window))
            own = shots.setdefault(proposal.subject, np.zeros(count, dtype=int))
            has_room = (rivals[during] < CONTENDERS) & (own[during] < CONTENDERS - 1)
            has_room |= (own[during] == 0) & (offer.worth > A_LULL)
            if proposal.exact or (rivals[during] == 0).any() or 2 * has_room.sum() > len(has_room):
                rivals[during] += 1
                own[during] += 1
                kept.append(proposal)
        yield from dict.fromkeys(kept)

    def _set_up(self, proposal: _Proposal, offers: list[Offer], coverage: Coverage) -> None:
        """It is composed for the frames on which it is wanted, and no others."""
        footage, (framing, subject, other, company, window, exact) = self._footage, proposal
        wanted = np.unique([frame for each in offers for frame in overlap(each.frames, window)])
        if not len(wanted):
            return
        core = range(int(wanted[0]), int(wanted[-1]) + 1)
        probes = wanted[np.linspace(0, len(wanted) - 1, PROBES).astype(int)]
        setup = set_up(footage, framing, subject, other, company, core, exact)
        bias = MOVEMENT_BIAS * (footage.brief.taste.movement - 0.5) * (not exact)
        bias *= setup.fragment.turns
        own = coverage.setdefault(setup._replace(probes=tuple(probes.tolist())), [])
        own += [offer._replace(worth=offer.worth * (1 + bias)) for offer in offers]

    def _windows_of(self, beat: Beat) -> list[range]:
        """Stretches that one camera can be composed for."""
        footage = self._footage
        if beat.occasion in ON_THEIR_MARKS:
            pair = frozenset(row for row in (beat.subject, beat.other) if row is not None)
            if pair not in self._marks:
                moving = np.any([_leaves_its_mark(footage, row) for row in pair], axis=0)
                self._marks[pair] = _windows(footage, footage.whole, moving)
            windows = self._marks[pair]
        elif beat.occasion == Occasion.BLOW and beat.moment is not None:
            windows = [range(beat.frames.start, beat.moment + 1)]  # one who falls may leave it
        elif beat.occasion in IN_ONE:
            windows = [beat.frames]
        else:
            scene = beat.scene or beat.frames
            moving = footage.bearing(beat.subject).moving
            if beat.other is not None and beat.scene is not None:
                moving = moving | footage.bearing(beat.other).moving
            windows = _windows(footage, scene, moving[as_slice(scene)])
        return [window for window in windows if overlap(window, beat.frames)]

    def _proposals(self, beat: Beat, window: range) -> Iterator[tuple[_Proposal, Offer]]:
        footage, whole = self._footage, Offer(beat.frames, beat.weight, beat.reason)
        if isinstance(beat.occasion, Framing):
            named = beat.subject, beat.other, beat.group
            yield _Proposal(beat.occasion, *named, window, exact=True), whole
            return
        options, is_talk = self._script.idioms[beat.occasion], beat.occasion in TALKS
        mood = max(beat.frames.start, window.start) // footage.frames(WHIM_LASTS)
        whims = draw(footage.stage.seed, np.array([mood * (not is_talk)]), "shots", len(options))[0]
        offered = [
            (option, parts, likings, whim)
            for option, whim in zip(options, whims, strict=True)
            if (parts := _cast(beat, option))
            if option.framing.fragment != Fragment.GO_BY or _goes_far(footage, parts[0], window)
            if (likings := list(self._likings(beat, option)))
        ]
        if not offered:
            # An idiom for two is of no use to one who is alone, who must still be filmed.
            yield _Proposal(Framing(), beat.subject, None, (), window), whole
        if len(beat.scene or beat.frames) < footage.frames(A_MOMENT):
            offered = sorted(offered, key=lambda each: -LIKING.get(each[0].cue, 0))[:FOR_A_MOMENT]
        for option, parts, likings, whim in offered:
            spread = (STEADY_WHIM if is_talk else WHIM) * (len(options) > 1)
            worth = beat.weight * (1 + spread * (whim - 0.5))
            reason = beat.reason
            if is_talk and parts[0] != beat.subject:
                reason = f"{footage.name(parts[0])} reacts as {reason}"
            if is_talk and option.framing.placement == Placement.APEX and parts[2] == parts[1:2]:
                one, other = sorted((parts[0], *parts[2]))
                parts = one, other, (other,)  # one two-shot serves, whichever of them speaks
            for frames, liking in likings:
                yield (
                    _Proposal(option.framing, *parts, window),
                    Offer(frames, worth * liking, reason),
                )

    def _likings(self, beat: Beat, option: Option) -> Iterator[tuple[range, float]]:
        footage, tension, cue = self._footage, self._tension, option.cue
        scene, frames, lasts = beat.scene or beat.frames, beat.frames, footage.frames(CUE_LASTS)
        if cue == "later":
            yield frames, float(np.interp(frames.stop, (scene.start, scene.stop), LATER))
        elif cue == "peak":
            for part in runs(tension.is_peak[as_slice(frames)], lasts // 2):
                yield frames[as_slice(part)], AT_THE_PEAK
        elif cue in BY_TENSION:
            level = tension.level[as_slice(frames)].mean() + AS_TENSION * footage.closeness
            liking = float(np.interp(level, *BY_TENSION[cue]))
            if liking > LEAST_LIKING:
                yield frames, liking
        elif not (beat.is_reaction and cue in {"first", "after"}):
            yield frames, LIKING[cue]
            yield from ((cued, ON_CUE) for cued in self._cued(beat, option))

    def _cued(self, beat: Beat, option: Option) -> Iterator[range]:
        footage, frames = self._footage, beat.frames
        scene, lasts = beat.scene or frames, footage.frames(CUE_LASTS)
        is_one_short_line = beat.scene is not None and len(frames) < SHORT_LINE * lasts
        if option.cue == "first" and not is_one_short_line:
            for start in range(0, max(len(scene) - 3 * lasts, 1), footage.frames(REGROUPS_EVERY)):
                cued = overlap(scene[start : start + lasts], frames)
                if beat.scene is None or not self._tension.is_peak[as_slice(cued)].any():
                    yield cued
        elif option.cue == "after":
            last_start = len(frames) - lasts // 2 - footage.frames(BACK_FOR_THE_END)
            every = footage.frames(option.seconds + CUE_LASTS + 1)
            for start in range(footage.frames(option.seconds), last_start, every):
                yield frames[start : start + lasts]


def _leaves_its_mark(footage: Footage, row: int) -> Mask:
    """By frame. One who sits, falls or gets up does so without going anywhere."""
    bearing = footage.bearing(row)
    speed = length(np.gradient(bearing.path, axis=0)) * footage.fps
    return bearing.moving | (speed > STIRRING * bearing.pace)


def _goes_far(footage: Footage, row: int, window: range) -> bool:
    """A few steps do not go by a camera, and would only be seen from needlessly far off."""
    path = footage.bearing(row).path
    return bool(length(path[window[-1]] - path[window[0]]) > FAR * footage.figure(row).build.height)


def _windows(footage: Footage, scene: range, moving: Mask) -> list[range]:
    """They break where someone starts or stops."""
    least, edges = footage.frames(SHORTEST_WINDOW), [0]
    for change in (np.flatnonzero(np.diff(moving)) + 1).tolist():
        if change - edges[-1] >= least and len(scene) - change >= least:
            edges.append(change)
    windows = []
    for start, stop in pairwise([*edges, len(scene)]):
        lengths = MOVING_WINDOW if moving[start:stop].mean() > 0.5 else STILL_WINDOW
        longest = footage.frames(lengths * max(footage.brief.taste.shot_length, SHORTEST_PACE))
        marks = np.linspace(start, stop, max(round((stop - start) / longest), 1) + 1).astype(int)
        windows += [scene[a:b] for a, b in pairwise(marks.tolist())]
    return windows


def _cast(beat: Beat, option: Option) -> tuple[int, int | None, tuple[int, ...]] | None:
    """The subject, the other and the company, or None if the beat has nobody for the subject."""
    others = () if beat.other is None else (beat.other,)
    parts = {Role.SUBJECT: (beat.subject,), Role.OTHER: others, Role.GROUP: beat.group}
    if not parts[option.on[0]]:
        return None
    subject, *company = dict.fromkeys(row for role in option.on for row in parts[role])
    other = beat.subject if subject == beat.other else beat.other
    return subject, other, tuple(company)
