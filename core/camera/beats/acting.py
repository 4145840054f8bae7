"""What characters do with their bodies: actions, clips, and the other lines of a story."""

from collections.abc import Iterator

import numpy as np

from ...acting import ACTIONS
from ...acting.action import Action, Kind
from ...world.arrays import length
from ...world.clock import STEP
from ...world.interactions import Act, Manner
from ...world.spans import CAMERA, Span
from ...world.stretches import as_slice, mask_of, middle, runs
from ..footage import Footage
from ..idioms import Occasion
from ..vocabulary import Rule
from .beat import Beat, Duty
from .interactions import DEEDS, INSTANT
from .reactions import LOOKS, reaction, stirred

BLOW, TOGETHER, STRUCK, STORY_ACTION, STORY_WALK, BUSY, GESTURE = 5.0, 3.0, 2.8, 1.6, 1.2, 0.9, 0.7
FELLING, STRIKING, TENDER, TOUCHING = 1.0, 0.85, 0.65, 0.4  # tensions
TOUCHED = 0.3  # the tension from which a gesture is more of the face than of the hands
WINDING_UP, FOLLOW_THROUGH, REELS_FOR = 0.8, 0.65, 1.6  # seconds before a blow lands, and after
LINGERING, LINGERS_FOR = 1.05, 5.0  # a weight, and seconds, on two who have just touched
LONGEST_GESTURE = 4.0  # seconds, after which a clip is no longer news
STIRRING, BEFORE_STIRRING, STIRS_FOR = 3.0, 0.6, 2.0  # a weight, and seconds
FROZEN, LIVELY = 0.001, 0.05  # heights a second, of the head
QUIET_VERBS = {CAMERA, "say", "wait", "feel"}
QUIET_CLIPS = {"idle", "walk", "run", "listen", "carry", "sit", "fly", "glide", "swim", "swim fast"}
OF_THE_HEAD = {Manner.NOD, Manner.SHAKE}


def acting_beats(footage: Footage) -> Iterator[Beat | Duty]:
    for span in footage.take.spans:
        if span.character >= 0 and span.verb not in QUIET_VERBS:
            yield from _story_action(footage, span)
    for act in footage.take.acts:
        if any(row is not None and row < footage.singles for row in (act.character, act.partner)):
            yield from _act(footage, act)
    yield from _gestures(footage)
    yield from _stirrings(footage)


def _story_action(footage: Footage, span: Span) -> Iterator[Beat | Duty]:
    take, frames, row = footage.take, footage.during(span.start, span.end), span.character
    if not frames or row >= footage.singles or footage.importance(row) == 0:
        return
    reason = _told(footage, row, span.words.strip() or span.verb)
    moving = footage.bearing(row).moving[as_slice(frames)]
    present = footage.figure(row).present[as_slice(frames)]
    if not present.any():
        return
    acts = (each for each in take.acts if (each.character, each.action) == (row, span.verb))
    is_acting = mask_of((footage.during(each.start, each.end) for each in acts), frames.stop)
    is_acting &= span.verb in ACTIONS and ACTIONS[span.verb].kind != Kind.BESIDE
    for part in runs(moving & present & ~is_acting[as_slice(frames)]):
        felt = stirred(footage, row, frames[as_slice(part)])
        walk = Beat(Occasion.WALKING, frames[as_slice(part)], STORY_WALK + felt, reason, row)
        yield walk._replace(tension=felt)
    if span.verb in ACTIONS or (span.verb in LOOKS and span.target):
        return
    steps = range(span.start, span.end + 1)
    deeds = (each for each in take.events if each.character == row and each.kind in DEEDS)
    is_told = any(round(each.seconds / STEP) in steps for each in deeds)
    nods = (use for use in take.uses if use.character == row and use.manner in OF_THE_HEAD)
    is_a_nod = any(use.start in steps for use in nods)
    whom = footage.row_named(span.target)
    whom = whom if whom is not None and whom < footage.singles else None
    for part in (frames[as_slice(each)] for each in runs(~moving & present)):
        beat = Beat(Occasion.ACTING, part, BUSY if is_told else STORY_ACTION, reason, row, whom)
        yield reaction(beat) if is_a_nod else beat
    if not is_told:
        yield Duty(row, frames, Rule.ACTION_SEEN)


def _told(footage: Footage, row: int, words: str) -> str:
    name = footage.name(row)
    return words if name.casefold() in words.casefold() else f"{name}: {words}"


def _act(footage: Footage, act: Act) -> Iterator[Beat | Duty]:
    """What two do together is a scene's main event. A posture is news only while it changes."""
    action, row = ACTIONS[act.action], act.character
    keys = action.keys_of(act.is_reaction)
    end = act.start + keys.entry_steps if action.lasts(act.is_reaction) else act.end
    frames = footage.during(act.start, end)
    if not frames or action.kind == Kind.BESIDE or footage.importance(row) == 0:
        return
    yield Duty(row, frames, Rule.ACTION_SEEN)
    if act.is_reaction:
        return
    lines = (s for s in footage.take.spans if (s.character, s.verb) == (row, action.name))
    reason = _told(
        footage, row, next((s.words for s in lines if s.start <= act.start < s.end), action.name)
    )
    beat = Beat(
        Occasion.ACTING, frames, STORY_ACTION, reason, row, act.partner, moment=middle(frames)
    )
    if act.partner is None:
        beat = beat._replace(tension=stirred(footage, row, frames))
        is_felt = bool(action.feeling) or beat.tension > TOUCHED
        yield reaction(beat) if action.kind == Kind.GESTURE and is_felt else beat
    elif action.is_a_blow:
        yield from _blow(footage, action, beat, act.partner)
    else:
        tension = TENDER if action.feeling or action.parries else TOUCHING
        yield beat._replace(occasion=Occasion.CONTACT, weight=TOGETHER, tension=tension)
        after = footage.around(range(frames.stop, frames.stop), 0, LINGERS_FOR)
        yield Beat(Occasion.MEETING, after, LINGERING, reason, row, act.partner)


def _blow(footage: Footage, action: Action, beat: Beat, struck: int) -> Iterator[Beat | Duty]:
    """The cut falls in the wind-up. Then comes the one who is struck."""
    lands = min(beat.frames.start + footage.frames(action.stirs_after), footage.count - 1)
    moment, tension = range(lands, lands + 1), FELLING if action.fells else STRIKING
    frames = footage.around(moment, WINDING_UP, FOLLOW_THROUGH)
    yield beat._replace(
        occasion=Occasion.BLOW, frames=frames, weight=BLOW, tension=tension, moment=lands
    )
    for row in (beat.subject, struck):
        yield Duty(row, footage.around(moment, INSTANT, INSTANT), Rule.ACTION_SEEN)
    after = footage.around(range(frames.stop, frames.stop), 0, REELS_FOR)
    reason = f"{footage.name(struck)} {'falls' if action.fells else 'reels'}"
    yield Beat(Occasion.ACTING, after, STRUCK, reason, struck, beat.subject)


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
            frames = footage.around(range(held.stop, held.stop), BEFORE_STIRRING, STIRS_FOR)
            during = as_slice(frames)
            if speed[during].mean() > LIVELY and not footage.bearing(row).moving[during].any():
                reason = f"{footage.name(row)} stirs"
                yield Beat(Occasion.ACTING, frames, STIRRING, reason, row, tension=TENDER)
