"""Conversations: who says what to whom, and who else is standing by."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...world.arrays import direction_of, dot, unit_and_length
from ...world.clock import STEP
from ...world.stretches import as_slice, middle, overlap, runs
from ..footage import Footage
from ..idioms import Occasion
from ..vocabulary import Rule
from .beat import Beat, Duty
from .reactions import stirred

TALK, CALL_AGAIN = 2.0, 1.3
LULL = 3.0  # seconds of silence that end a conversation
ANTICIPATION, AFTERMATH = 0.15, 0.8  # seconds
LEADS, TRAILS = 0.16, 0.25  # of a line, for which its speaker is heard before being seen, and after
MOST_LEAD, MOST_TRAIL = 0.8, 1.75  # seconds
HOLDS_FOR, LONG_ENOUGH_TO_LEAVE, A_SPEECH = 1.2, 1.7, 5.0  # seconds
SMALL_TALK, BUILDS_BY, EXCLAIMED, MOST_TENSE = 0.15, 0.25, 0.12, 0.8  # tensions
BUILDS_FOR, A_WAVE, NEW_SUBJECT = 25.0, 50.0, 15.0  # seconds, the last of silence
STRESS = 0.3  # of a line's weight, at the greatest tension
STRONGEST, STIRRING = 0.95, 0.3  # of the tension of a talk's tensest line, and the least
EARSHOT = 4.0  # heights of the taller
VOCAL_CLIPS = ("talk", "roar", "bark")
SHORTEST_CALL = 0.4  # seconds
MOST_LETTERS_QUOTED = 70


class Line(NamedTuple):
    speaker: int
    listener: int | None
    frames: range
    words: str
    call: str = ""
    """`roar` or `bark`, if it is one."""


def lines_of(footage: Footage) -> list[Line]:
    """In order. A roar or a bark is a line too, and each has a listener if anyone is near."""
    take = footage.take
    lines = [
        Line(each.speaker, each.listener, footage.during(each.start, each.end), each.words)
        for each in take.speeches
    ]
    lines += [
        call
        for call in _calls(footage)
        if not any(s.speaker == call.speaker and overlap(s.frames, call.frames) for s in lines)
    ]
    lines = [line for line in lines if _is_there(footage, line.speaker, line.frames)]
    lines = sorted(lines, key=lambda line: line.frames.start)
    return [line._replace(listener=_listener(footage, lines, k)) for k, line in enumerate(lines)]


def talk_beats(footage: Footage, lines: list[Line]) -> Iterator[Beat | Duty]:
    since = heard = -footage.frames(NEW_SUBJECT)
    for talk in conversations(footage, lines):
        if talk[0].frames.start - heard >= footage.frames(NEW_SUBJECT):
            since = talk[0].frames.start
        heard = talk[-1].frames.stop
        if all(line.call and line.speaker == talk[0].speaker for line in talk):
            yield from _unanswered(footage, talk)
            continue
        yield from (Duty(line.speaker, line.frames, Rule.SPEAKER_SEEN) for line in talk)
        yield from _exchanges(footage, talk, since)


def _exchanges(footage: Footage, talk: list[Line], since: int) -> Iterator[Beat]:
    """Split edits: the picture waits for a long line, and leaves one that lands before its end."""
    parties = [row for line in talk for row in (line.speaker, line.listener) if row is not None]
    group = tuple(dict.fromkeys(parties))
    spoken = range(talk[0].frames.start, max(line.frames.stop for line in talk))
    scene = footage.around(spoken, ANTICIPATION, AFTERMATH)
    tensions = [_tension(footage, line, since) for line in talk]
    start = scene.start
    for line, reply, tension in zip(talk, [*talk[1:], None], tensions, strict=True):
        lands = _lands(footage, line, reply, tension, max(tensions))
        stop = _leaves(footage, line, reply, lands) or scene.stop
        occasion = Occasion.TWO_TALKING if len(group) <= 2 else Occasion.GROUP_TALKING
        if footage.bearing(line.speaker).moving[as_slice(line.frames)].mean() > 0.5:
            occasion = Occasion.WALKING_AND_TALKING
        frames = range(start, max(stop, line.frames.stop - _trail(footage, line)))
        frames = overlap(frames, footage.around(line.frames, HOLDS_FOR / 2, HOLDS_FOR + MOST_LEAD))
        named = _reason(footage, line), line.speaker, line.listener, group, scene
        beat = Beat(occasion, frames, TALK * (1 + STRESS * tension), *named, tension)
        yield beat._replace(moment=middle(line.frames))
        start = stop
        if lands and line.listener is not None:
            held = footage.around(range(stop, line.frames.stop), 0, HOLDS_FOR)
            if reply:
                start = min(
                    held.stop, max(footage.around(reply.frames, ANTICIPATION, 0).start, stop)
                )
                held = range(stop, start)
            reason = f"{footage.name(line.listener)} reacts as {beat.reason}"
            yield beat._replace(
                frames=held,
                reason=reason,
                subject=line.listener,
                other=line.speaker,
                is_reaction=True,
            )


def _tension(footage: Footage, line: Line, since: int) -> float:
    """It goes by what is felt and how it is put, and builds in waves as talk goes on."""
    seconds = (line.frames.stop - since) / footage.fps
    rise = min(seconds % A_WAVE / BUILDS_FOR, 1)
    felt = stirred(footage, line.speaker, line.frames)
    stress = EXCLAIMED * ("!" in line.words or bool(line.call))
    return min(max(SMALL_TALK + BUILDS_BY * rise, felt) + stress, MOST_TENSE)


def _lands(footage: Footage, line: Line, reply: Line | None, tension: float, most: float) -> bool:
    """Whether how it is taken matters: it stirs its listener, or is among the talk's strongest."""
    if line.listener is None or len(line.frames) < footage.frames(LONG_ENOUGH_TO_LEAVE):
        return False
    if reply and reply.speaker == line.speaker:
        return False
    after = footage.around(line.frames, 0, HOLDS_FOR)
    feelings = footage.feelings_of(line.listener)
    stirs = any(footage.frame_at(each.start * STEP) in after for each in feelings)
    is_long = len(line.frames) > footage.frames(A_SPEECH)
    return (
        stirs
        or is_long
        or tension >= max(most * STRONGEST, STIRRING)
        or line.words.rstrip().endswith("?")
    )


def _leaves(footage: Footage, line: Line, reply: Line | None, lands: bool) -> int | None:
    """The frame on which the picture leaves its speaker."""
    if lands:
        return line.frames.stop - _trail(footage, line)
    if reply is None:
        return None
    is_prompt = reply.frames.start - line.frames.stop < footage.frames(HOLDS_FOR)
    if not is_prompt:
        return line.frames.stop + footage.frames(AFTERMATH)
    if len(reply.frames) >= footage.frames(LONG_ENOUGH_TO_LEAVE):
        return reply.frames.start + min(round(LEADS * len(reply.frames)), footage.frames(MOST_LEAD))
    return footage.around(reply.frames, ANTICIPATION, 0).start


def _trail(footage: Footage, line: Line) -> int:
    return min(round(TRAILS * len(line.frames)), footage.frames(MOST_TRAIL))


def _unanswered(footage: Footage, calls: list[Line]) -> Iterator[Beat | Duty]:
    """Roaring at someone is no conversation. The first roar is news, and the rest less so."""
    for call in calls:
        frames, weight = footage.around(call.frames, ANTICIPATION, AFTERMATH), CALL_AGAIN
        if call is calls[0]:
            frames, weight = frames[: footage.frames(LULL)], TALK
        reason = _reason(footage, call)
        yield Beat(Occasion.ACTING, frames, weight, reason, call.speaker, tension=weight / TALK / 2)
        yield Duty(call.speaker, call.frames, Rule.ACTION_SEEN if call is calls[0] else None)


def _reason(footage: Footage, line: Line) -> str:
    name, words = footage.name(line.speaker), " ".join(line.words.split())
    if len(words) > MOST_LETTERS_QUOTED:
        words = words[:MOST_LETTERS_QUOTED].rpartition(" ")[0] + "…"
    return f'{name} says "{words}"' if words else f"{name} {line.call or 'speak'}s"


def _is_there(footage: Footage, row: int, frames: range) -> bool:
    """One who is offstage is only heard."""
    return bool(footage.figure(row).present[as_slice(frames)].any())


def _calls(footage: Footage) -> Iterator[Line]:
    take = footage.take
    vocal = [index for index, purpose in enumerate(take.purposes) if purpose in VOCAL_CLIPS]
    if take.clip is None or not vocal:
        return
    for row in footage.featured:
        calling = np.isin(take.clip[footage.steps, row], vocal)
        for frames in runs(calling, footage.frames(SHORTEST_CALL)):
            purpose = take.purposes[take.clip[footage.steps[frames.start], row]]
            yield Line(row, None, frames, "", "" if purpose == "talk" else purpose)


def _listener(footage: Footage, lines: list[Line], index: int) -> int | None:
    """Who it answers, or who answers it, or else the nearest that it is facing."""
    line = lines[index]
    named = line.listener
    if named is not None and named != line.speaker and _is_there(footage, named, line.frames):
        return named
    frame, own = middle(line.frames), footage.figure(line.speaker)
    soon = footage.around(line.frames, LULL, LULL)
    neighbours = [*lines[max(index - 1, 0) : index], *lines[index + 1 : index + 2]]
    partners = {each.speaker for each in neighbours if overlap(each.frames, soon)}
    costs = {}
    for row in {*footage.featured, *partners} - {line.speaker}:
        figure = footage.figure(row)
        towards, distance = unit_and_length((figure.eyes[frame] - own.eyes[frame])[:2])
        apart = distance / max(own.build.height, figure.build.height)
        if figure.present[frame] and apart < EARSHOT * (1 + (row in partners)):
            ahead = dot(towards, direction_of(own.facing[frame]))
            costs[row] = float(apart / EARSHOT - ahead) - 2 * (row in partners)
    return min(costs, key=costs.__getitem__, default=None)


def conversations(footage: Footage, lines: list[Line]) -> list[list[Line]]:
    talks: list[list[Line]] = []
    for line in lines:
        parties = {line.speaker, line.listener} - {None}
        recent = line.frames.start - footage.frames(LULL)
        going_on = (talk for talk in reversed(talks) if talk[-1].frames.stop > recent)
        own = next(
            (t for t in going_on if any(parties & {each.speaker, each.listener} for each in t)),
            None,
        )
        if own is None:
            talks.append([line])
        else:
            own.append(line)
    return talks
