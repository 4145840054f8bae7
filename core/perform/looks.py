"""Where each single character looks: as it is told to, or else at whatever is going on."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..acting import ACTIONS
from ..acting.action import Kind
from ..acting.keyframes import ON_ITS_BACK
from ..world.arrays import (
    UP,
    Floats,
    Ints,
    direction_of,
    flat_distance,
    length,
    shifted,
)
from ..world.chance import draw
from ..world.interactions import SIT, Manner
from ..world.reaction import SLOWEST, reaction_times
from ..world.stage import Stage
from ..world.take import Speech, Take
from .acting.score import acts_played
from .rotations import level_axes
from .sitting import HIPS_ABOVE_SEAT, seat_track, seatedness

NOBODY = -1
EYE_LEVEL = 0.92  # of the height, where there is no head to go by
UP_THE_HEAD = 0.4  # from a person's top joint to its crown
NEAR, SAME_FLOOR = 7.0, 2.0  # metres
HEAD_SIZE = 0.2  # of the height: a look this near to someone's eye level is meant for them
# Steps.
LINGERS = 22  # after a line
WATCHED_FOR, LONGEST_WATCH = 30, 72
BEFORE_A_LINE = 12  # within which a story turns the one who is spoken to
GLANCES_FROM, GLANCES_FOR, BETWEEN_GLANCES = (8, 18), (11, 18), (50, 90)
BACK_BEFORE_THE_END = 10
GLANCE_ASIDE, GLANCE_UP = np.radians((14, 19)), np.radians((-10, 6))


class Looks(NamedTuple):
    """By step and single character."""

    eyes: Floats
    """Where they are."""
    points: Floats
    """What they look at, or NaN."""
    glances: Floats
    """Radians to the left of that and above it."""


class _Sight(NamedTuple):
    """Something to look at, for some steps."""

    start: int
    end: int
    doer: int
    what: str
    """Chances go by this and not by the time, so that it is taken the same way a second later."""
    partner: int | None = None
    point: tuple[float, ...] | None = None
    """Or else the doer's face."""
    is_line: bool = False


def looks_of(stage: Stage, take: Take) -> Looks:
    count, steps = len(stage.characters), take.clock.steps
    eyes = np.stack([eyes_of(stage, take, row) for row in range(count)], axis=1)
    points, glances = np.full_like(eyes, np.nan), np.zeros((steps, count, 2))
    told, whom = _told(stage, take, eyes)

    def face(row: int) -> Floats:
        return eyes[:, row] if row < count else eyes_of(stage, take, row)

    for sight in sorted(_sights(take), key=lambda each: each.start):
        there = face(sight.doer) if sight.point is None else np.tile(sight.point, (steps, 1))
        turn = zlib.crc32(sight.what.encode())
        delays = reaction_times(stage.seed, np.array(take.identities), turn)
        when, who = _watchers(take, eyes, sight, there, delays)
        points[when, who] = there[when]
        if sight.is_line and sight.partner is not None and sight.partner < count:
            _wait(told[:, sight.partner], whom[:, sight.partner], sight, delays[sight.partner])
    for speech in (each for each in take.speeches if each.speaker < count):
        if speech.listener is not None:
            span = _span(speech.start, speech.end + LINGERS)
            points[span, speech.speaker] = face(speech.listener)[span]
        for span, angles in _glances(stage, take, speech):
            glances[span, speech.speaker] = angles
    points = np.where(np.isnan(told), points, told)
    for act in take.acts:
        if act.partner is not None and ACTIONS[act.action].kind != Kind.BESIDE:
            span = _span(act.start, act.end)
            points[span, act.character] = face(act.partner)[span]
    for row in range(count):
        for playing in acts_played(stage, take, row):
            points[playing.steps, row][playing.numbers["hips"][:, 0] < ON_ITS_BACK] = np.nan
    return Looks(eyes, points, glances)


def eyes_of(stage: Stage, take: Take, row: int) -> Floats:
    """Where a character's eyes are at each step, whatever its posture."""
    character, feet = stage.character_at(row), take.position[:, row]
    clip_set = character.clip_set
    if not (clip_set and clip_set.strides and clip_set.strides.eyes.any()):
        return feet + UP * EYE_LEVEL * character.height
    strides = clip_set.strides
    ahead, _, level = strides.eyes
    if not clip_set.is_person:
        return shifted(feet + UP * level, direction_of(take.heading[:, row]) * ahead)
    level += UP_THE_HEAD * (character.height - level)
    eyes = standing = feet + UP * level
    above_seat = level - strides.joints[0, 0, 0, 2] + HIPS_ABOVE_SEAT * strides.skeleton.leg_length
    for sitting in take.sittings:
        if sitting.character == row and clip_set.clip(SIT):
            seated = seat_track(sitting, feet, take.heading[:, row]) + UP * above_seat
            eyes = eyes + (seated - standing) * seatedness(sitting, clip_set, len(feet))[:, None]
    trunk, leg = level - strides.joints[0, 0, 0, 2], strides.skeleton.leg_length
    for playing in acts_played(stage, take, row) if row < len(stage.characters) else ():
        numbers, steps, point = playing.numbers, playing.steps, playing.act.point
        bow = np.radians(numbers["hips"][:, 0] + numbers["spine"][:, 0] / 2)
        own = numbers["shift"] * leg + trunk * np.column_stack(
            [np.sin(bow), 0 * bow, np.cos(bow) - 1]
        )
        eyes[steps] += (level_axes(take.heading[steps, row]) @ own[..., None])[..., 0]
        eyes[steps] += numbers["onto"] * (np.array(point) - feet[steps]) if point else 0
    return eyes


def _span(start: int, end: int) -> slice:
    return slice(max(start, 0), max(end, 0))


def _told(stage: Stage, take: Take, eyes: Floats) -> tuple[Floats, Ints]:
    """What orders and lines have each look at, moved to the real face if it is someone; and who."""
    whom = np.full(eyes.shape[:2], NOBODY)
    if take.attention is None:
        return np.full_like(eyes, np.nan), whom
    told, heights = take.attention.astype(float), np.array([c.height for c in stage.characters])
    usual = take.position[:, : len(heights)] + np.outer(EYE_LEVEL * heights, UP)
    for row in np.flatnonzero(np.isfinite(told[..., 0]).any(axis=0)):
        when = np.flatnonzero(np.isfinite(told[:, row, 0]))
        misses = length(usual[when] - told[when, row, None]) / heights
        misses[:, row] = np.inf
        is_someone = misses.min(axis=1) < HEAD_SIZE
        when, other = when[is_someone], misses.argmin(axis=1)[is_someone]
        told[when, row], whom[when, row] = eyes[when, other], other
    return told, whom


def _sights(take: Take) -> Iterator[_Sight]:
    for speech in take.speeches:
        end = speech.end + LINGERS
        yield _Sight(speech.start, end, speech.speaker, speech.words, speech.listener, is_line=True)
    for each in take.handovers:
        doer = each.taker if each.giver is None else each.giver
        if doer is not None:
            partner = None if doer == each.taker else each.taker
            start, end = each.step - each.reach, each.step + each.reach
            yield _Sight(start, end, doer, "handover", partner, each.base)
    for use in take.uses:
        if use.manner == Manner.SWING:
            yield _Sight(use.start, use.start + WATCHED_FOR, use.character, use.manner)
    for sitting in take.sittings:
        for step in (sitting.sits, sitting.rises):
            if step is not None and step > 0:
                yield _Sight(step, step + WATCHED_FOR, sitting.character, SIT)
    for act in take.acts:
        end = min(act.end + LINGERS, act.start + LONGEST_WATCH)
        yield _Sight(act.start, end, act.character, act.action, act.partner)


def _watchers(
    take: Take, eyes: Floats, sight: _Sight, there: Floats, delays: Ints
) -> tuple[Ints, Ints]:
    """The steps and rows at which someone looks."""
    now = np.arange(len(eyes))[_span(sight.start, sight.end + SLOWEST)]
    seen, rows = there[now, None], np.arange(len(delays))
    looks = flat_distance(eyes[now], seen) < NEAR
    looks &= np.abs(eyes[now, :, 2] - seen[..., 2]) < SAME_FLOOR
    looks |= rows == sight.partner
    looks &= (now[:, None] >= sight.start + delays) & (now[:, None] < sight.end + delays)
    looks &= rows != sight.doer
    if take.present is not None:
        looks &= take.present[now, sight.doer, None]
    when, who = np.nonzero(looks)
    return now[when], who


def _wait(told: Floats, whom: Ints, line: _Sight, delay: int) -> None:
    """The one who is spoken to takes a moment too, unless they were looking already."""
    span = _span(line.start - BEFORE_A_LINE, line.start + delay)
    is_on_speaker = whom[span] == line.doer
    if span.start == 0 or not is_on_speaker[:1].any():
        told[span][is_on_speaker] = np.nan


def _glances(stage: Stage, take: Take, speech: Speech) -> Iterator[tuple[slice, Floats]]:
    """A speaker looks away soon after beginning, and is back in time to hand over."""
    identity, start = np.array([take.identities[speech.speaker]]), speech.start
    limits = (GLANCES_FROM, GLANCES_FOR, BETWEEN_GLANCES, GLANCE_ASIDE, GLANCE_UP, (-1, 1))
    low, high = np.array(limits).T
    while start < min(speech.end, take.clock.steps):
        purpose, turn = f"glance away {speech.words}", start - speech.start
        chances = draw(stage.seed, identity, purpose, len(limits), turn)[0]
        wait, lasts, gap, aside, up, side = low + (high - low) * chances
        first, last = round(start + wait), round(start + wait + lasts)
        if last <= speech.end - BACK_BEFORE_THE_END:
            yield _span(first, last), np.array([np.copysign(aside, side), up])
        start = round(last + gap)
