"""Idioms propose shots for each beat. The proposals are gathered by setup."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..world.chance import draw
from ..world.stretches import as_slice, overlap
from .beats import Beat
from .footage import Footage
from .idioms import Occasion, Option, Role, Script
from .setups import Setup, set_up
from .vocabulary import Framing

LIKING = {"usually": 1.0, "sometimes": 0.88, "rarely": 0.72, "first": 0.75, "after": 0.4}
ON_CUE = 1.7
LATER = (0.45, 1.15)  # at the start of a scene, and at its end
SHORT_LINE = 1.6  # cues, under which an opening shot would take all of a line
CUE_LASTS = 2.0  # seconds
BACK_FOR_THE_END = 1.0  # seconds of a line that are left after a reaction
WHIM, WHIM_LASTS = 0.3, 6.0  # of a worth, and seconds, so that a shot and its reverse agree
REGROUPS_EVERY = 18.0  # seconds, after which a scene returns to the shot that it opened on
MOVEMENT_BIAS = 0.4  # on a moving camera's worth, from one end of the control to the other
MOVING_WINDOW, STILL_WINDOW = 1.25, 3.5  # usual shot lengths
SHORTEST_WINDOW, SHORTEST_PACE = 1.2, 3.0  # seconds
RIVALS = 2  # beats that are covered at any one time
OUTCLASSED = 0.55  # of the best weight
COMES_IN_NUMBERS = {Occasion.CHASING, Occasion.HERDING, Occasion.HIDING, Occasion.CROWD_REACTION}
A_LULL = 1.0  # the weight under which a lesser beat is worth having, to cut away to
MOSTLY_BEATEN = 0.75  # of a beat's frames, on which a rival outweighs it
A_MOMENT, FOR_A_MOMENT = 1.0, 2  # seconds, too few to fill a shot, and the options tried for it
NEVER_LEFT_OUT = 1.4  # the weight of a line or a deed


class Offer(NamedTuple):
    frames: range
    worth: float
    """Of a second on the screen."""
    reason: str


Coverage = dict[Setup, list[Offer]]


def cover(footage: Footage, script: Script, beats: list[Beat]) -> Coverage:
    """The weightiest beats first. One that could not win the screen from them is left out."""
    coverage: Coverage = {}
    best, rivals = np.zeros(footage.count), np.zeros(footage.count, dtype=int)
    for beat in sorted(beats, key=lambda beat: -beat.weight):
        for window in windows_of(footage, beat):
            during = as_slice(overlap(window, beat.frames))
            bar = np.where(best[during] > A_LULL, OUTCLASSED, OUTCLASSED / 2)
            beaten = (rivals[during] >= RIVALS) | (beat.weight < bar * best[during])
            is_open = (rivals[during] == 0).any() or beaten.mean() < MOSTLY_BEATEN
            is_due = beat.weight >= NEVER_LEFT_OUT and beat.occasion not in COMES_IN_NUMBERS
            if is_open or is_due:
                rivals[during] += 1
                best[during] = np.maximum(best[during], beat.weight)
                propose(footage, script, beat, window, coverage)
    return coverage


def windows_of(footage: Footage, beat: Beat) -> list[range]:
    """Stretches that one camera can be composed for. They break where someone starts or stops."""
    scene = beat.scene or beat.frames
    moving = footage.bearing(beat.subject).moving[as_slice(scene)]
    if beat.other is not None and beat.scene is not None:
        moving = moving | footage.bearing(beat.other).moving[as_slice(scene)]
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
    return [window for window in windows if overlap(window, beat.frames)]


def propose(
    footage: Footage, script: Script, beat: Beat, window: range, coverage: Coverage
) -> None:
    if isinstance(beat.occasion, Framing):
        named = beat.subject, beat.other, beat.group
        setup = set_up(footage, beat.occasion, *named, window, exact=True)
        coverage.setdefault(setup, []).append(Offer(beat.frames, beat.weight, beat.reason))
        return
    options = script.idioms[beat.occasion]
    mood = max(beat.frames.start, window.start) // footage.frames(WHIM_LASTS)
    whims = draw(footage.stage.seed, np.array([mood]), "shots", len(options))[0]
    cast = [(option, _cast(beat, option)) for option in options]
    if not any(parts for _, parts in cast):
        # An idiom for two is of no use to one who is alone, who must still be filmed.
        setup = set_up(footage, Framing(), beat.subject, None, (), window)
        coverage.setdefault(setup, []).append(Offer(beat.frames, beat.weight, beat.reason))
    offered = [(*each, whim) for each, whim in zip(cast, whims, strict=True) if each[1]]
    if len(beat.scene or beat.frames) < footage.frames(A_MOMENT):
        offered = sorted(offered, key=lambda each: -LIKING.get(each[0].cue, 0))[:FOR_A_MOMENT]
    for option, parts, whim in offered:
        assert parts is not None
        setup = set_up(footage, option.framing, *parts, window)
        worth = beat.weight * (1 + WHIM * (whim - 0.5))
        if setup.fragment.turns:
            worth *= 1 + MOVEMENT_BIAS * (footage.brief.taste.movement - 0.5)
        reason = _reason(footage, beat, setup)
        coverage.setdefault(setup, []).extend(
            Offer(frames, worth * liking, reason)
            for frames, liking in _likings(footage, beat, option)
        )


def _cast(beat: Beat, option: Option) -> tuple[int, int | None, tuple[int, ...]] | None:
    """The subject, the other and the company, or None if the beat has nobody for the subject."""
    others = () if beat.other is None else (beat.other,)
    parts = {Role.SUBJECT: (beat.subject,), Role.OTHER: others, Role.GROUP: beat.group}
    if not parts[option.on[0]]:
        return None
    subject, *company = dict.fromkeys(row for role in option.on for row in parts[role])
    other = beat.subject if subject == beat.other else beat.other
    return subject, other, tuple(company)


def _likings(footage: Footage, beat: Beat, option: Option) -> Iterator[tuple[range, float]]:
    scene, frames, lasts = beat.scene or beat.frames, beat.frames, footage.frames(CUE_LASTS)
    if option.cue == "later":
        yield frames, float(np.interp(frames.stop, (scene.start, scene.stop), LATER))
        return
    yield frames, LIKING[option.cue]
    is_one_short_line = beat.scene is not None and len(frames) < SHORT_LINE * lasts
    if option.cue == "first" and not is_one_short_line:
        for start in range(0, max(len(scene) - 3 * lasts, 1), footage.frames(REGROUPS_EVERY)):
            yield overlap(scene[start : start + lasts], frames), ON_CUE
    elif option.cue == "after":
        last_start = len(frames) - lasts // 2 - footage.frames(BACK_FOR_THE_END)
        every = footage.frames(option.seconds + CUE_LASTS + 1)
        for start in range(footage.frames(option.seconds), last_start, every):
            yield frames[start : start + lasts], ON_CUE


def _reason(footage: Footage, beat: Beat, setup: Setup) -> str:
    talks = {Occasion.TWO_TALKING, Occasion.GROUP_TALKING, Occasion.WALKING_AND_TALKING}
    if beat.occasion in talks and setup.subject != beat.subject:
        return f"{footage.name(setup.subject)} reacts as {beat.reason}"
    return beat.reason
