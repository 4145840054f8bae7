"""What characters do with their hands and seats, their clips, and the other lines of a story."""

from collections.abc import Iterator

import numpy as np

from ...acting import ACTIONS
from ...acting.action import Kind
from ...world.arrays import length
from ...world.clock import STEP
from ...world.spans import CAMERA, Span
from ...world.stretches import as_slice, runs
from ...world.take import Happened
from ..footage import Footage
from ..idioms import Occasion
from ..vocabulary import Rule
from .beat import Beat, Duty

HANDLING, POSTURE, STORY_ACTION, STORY_WALK, GESTURE = 2.1, 1.4, 1.5, 1.2, 0.7
TOGETHER = 3.0
LEAD_IN, FOLLOW_THROUGH = 1.2, 1.0  # seconds
INSTANT = 0.2  # seconds either side of a deed
LONGEST_GESTURE = 4.0  # seconds, after which a clip is no longer news
STIRRING, STIRS_FOR = 3.0, 2.0  # a weight, and seconds
FROZEN, LIVELY = 0.001, 0.05  # heights a second, of the head
QUIET_VERBS = {CAMERA, "say", "wait", "feel"}
TOLD_BY_EVENTS = {"pick up", "put", "give", "throw", "catch", "sit", "stand"}
QUIET_CLIPS = {"idle", "walk", "run", "listen", "carry", "sit", "fly", "glide", "swim", "swim fast"}
DEEDS: dict[str, tuple[Occasion, float, str]] = {
    Happened.PICKED_UP: (Occasion.PICKING_UP, HANDLING, "picks up"),
    Happened.PUT_DOWN: (Occasion.PICKING_UP, HANDLING, "puts down"),
    Happened.GAVE: (Occasion.HANDING_OVER, HANDLING, "hands over"),
    Happened.THREW: (Occasion.ACTING, HANDLING, "throws"),
    Happened.CAUGHT: (Occasion.ACTING, HANDLING, "catches"),
    Happened.SAT_DOWN: (Occasion.ACTING, POSTURE, "sits on"),
    Happened.STOOD_UP: (Occasion.ACTING, POSTURE, "stands up"),
}


def interaction_beats(footage: Footage) -> Iterator[Beat | Duty]:
    yield from _deeds(footage)
    for span in footage.take.spans:
        if span.character >= 0 and span.verb not in QUIET_VERBS:
            yield from _story_action(footage, span)
    yield from _acts(footage)
    yield from _gestures(footage)
    yield from _stirrings(footage)


def _deeds(footage: Footage) -> Iterator[Beat | Duty]:
    for event in footage.take.events:
        frame = footage.frame_at(event.seconds)
        if event.kind not in DEEDS or frame not in footage.whole:
            continue
        (occasion, weight, verb), row = DEEDS[event.kind], event.character
        other = prop = None if occasion == Occasion.ACTING else footage.row_named(event.target)
        if occasion == Occasion.HANDING_OVER:
            step = round(event.seconds / STEP)
            gifts = (each for each in footage.take.handovers if each.giver == row)
            other = next((each.taker for each in gifts if abs(each.step - step) <= 1), None)
        moment = range(frame, frame + 1)
        reason = f"{footage.name(row)} {verb} {event.target}".strip()
        frames = footage.around(moment, LEAD_IN, FOLLOW_THROUGH)
        if footage.importance(row) > 0:
            yield Beat(occasion, frames, weight, reason, row, other)
            yield Duty(row, footage.around(moment, INSTANT, INSTANT), Rule.ACTION_SEEN)
            if prop is not None:
                yield Duty(prop, footage.around(moment, INSTANT, INSTANT), None)


def _story_action(footage: Footage, span: Span) -> Iterator[Beat | Duty]:
    frames, row = footage.during(span.start, span.end), span.character
    if not frames or row >= footage.singles or footage.importance(row) == 0:
        return
    name, reason = footage.name(row), span.words.strip() or span.verb
    if name.casefold() not in reason.casefold():
        reason = f"{name}: {reason}"
    moving = footage.bearing(row).moving[as_slice(frames)]
    present = footage.figure(row).present[as_slice(frames)]
    if not present.any():
        return
    for part in runs(moving & present):
        yield Beat(Occasion.WALKING, frames[as_slice(part)], STORY_WALK, reason, row)
    if span.verb not in TOLD_BY_EVENTS and span.verb not in ACTIONS:
        whom = footage.row_named(span.target)
        whom = whom if whom is not None and whom < footage.singles else None
        for part in runs(~moving & present):
            yield Beat(Occasion.ACTING, frames[as_slice(part)], STORY_ACTION, reason, row, whom)
        yield Duty(row, frames, Rule.ACTION_SEEN)


def _acts(footage: Footage) -> Iterator[Beat | Duty]:
    """What two do together is a scene's main event. A posture is news only while it changes."""
    for act in footage.take.acts:
        action, row = ACTIONS[act.action], act.character
        keys = action.keys_of(act.is_reaction)
        end = act.start + keys.entry_steps if action.lasts(act.is_reaction) else act.end
        frames = footage.during(act.start, end)
        if not frames or action.kind == Kind.BESIDE or footage.importance(row) == 0:
            continue
        if not act.is_reaction:
            weight = STORY_ACTION if act.partner is None else TOGETHER
            reason = f"{footage.name(row)}: {action.name}"
            yield Beat(Occasion.ACTING, frames, weight, reason, row, act.partner)
        yield Duty(row, frames, Rule.ACTION_SEEN)


def _gestures(footage: Footage) -> Iterator[Beat]:
    take = footage.take
    if take.clip is None:
        return
    for row in footage.principals:
        clips = take.clip[footage.steps, row]
        for clip in np.unique(clips[clips >= 0]).tolist():
            purpose = take.purposes[clip]
            for frames in runs(clips == clip) if purpose not in QUIET_CLIPS else ():
                news = frames[: footage.frames(LONGEST_GESTURE)]
                yield Beat(Occasion.ACTING, news, GESTURE, f"{footage.name(row)}: {purpose}", row)


def _stirrings(footage: Footage) -> Iterator[Beat]:
    """One who has held a pose for long, and then moves on the spot, as hand animation may."""
    for row in footage.principals:
        figure = footage.figure(row)
        speed = length(np.gradient(figure.head, axis=0)) * footage.fps / figure.build.height
        for held in runs(speed < FROZEN, footage.frames(LONGEST_GESTURE)):
            frames = footage.around(range(held.stop, held.stop), LEAD_IN / 2, STIRS_FOR)
            during = as_slice(frames)
            if speed[during].mean() > LIVELY and not footage.bearing(row).moving[during].any():
                yield Beat(Occasion.ACTING, frames, STIRRING, f"{footage.name(row)} stirs", row)
