"""What characters feel, and what they look at."""

from collections.abc import Iterator

import numpy as np

from ...world.arrays import angle_of, shortest_turn
from ...world.feelings import FEELINGS, Mood, strengths
from ...world.interactions import Act
from ...world.spans import Span
from ...world.stretches import as_slice, middle, overlap
from ..footage import Footage
from ..idioms import Occasion
from ..vocabulary import Rule
from .beat import Beat, Duty

TENSIONS = {
    "angry": 0.7,
    "afraid": 0.7,
    "surprised": 0.55,
    "sad": 0.5,
    "disgusted": 0.45,
    "happy": 0.3,
}
"""Of feelings, at full strength."""
FEELING, LOOKING, SEEN = 1.3, 2.4, 3.6
SHOWS_FOR, LOOKS_FOR, SEEN_FOR = 1.8, 1.0, 1.5  # seconds
LOOKS = {"look": "looks at", "glance": "glances at", "point": "points at"}
LONGEST_TURN, NEARLY_ROUND = 2.0, np.radians(12)  # seconds, and an angle
LARGEST_SIGHT = 4.0  # heights of the one who looks. More than that is a wall, or a room.


def stirred(footage: Footage, row: int, frames: range) -> float:
    """The tension of the most that a character feels during some frames."""
    steps = footage.steps[as_slice(frames)]
    felt = strengths(footage.feelings_of(row), row, Mood(), steps)
    return float((felt @ [TENSIONS.get(name, 0) for name in FEELINGS]).max(initial=0))


def reaction(beat: Beat) -> Beat:
    """It shares the set-ups of the talk that it comes in."""
    return beat._replace(occasion=Occasion.TWO_TALKING, is_reaction=True)


def reaction_beats(footage: Footage) -> Iterator[Beat | Duty]:
    yield from _feelings(footage)
    yield from _looks(footage)


def _feelings(footage: Footage) -> Iterator[Beat]:
    """One who comes to feel something while doing nothing else."""
    for row in footage.principals:
        doings: list[Span | Act] = [*footage.take.spans, *footage.take.acts]
        busy = [footage.during(each.start, each.end) for each in doings if each.character == row]
        for feeling in footage.feelings_of(row):
            frames = footage.around(footage.during(feeling.start, feeling.start), 0, SHOWS_FOR)
            if feeling.name not in FEELINGS or any(overlap(each, frames) for each in busy):
                continue
            reason, tension = (
                f"{footage.name(row)} is {feeling.name}",
                stirred(footage, row, frames),
            )
            if footage.figure(row).present[as_slice(frames)].all():
                weight = FEELING + tension
                yield reaction(Beat(Occasion.ACTING, frames, weight, reason, row, tension=tension))


def _looks(footage: Footage) -> Iterator[Beat | Duty]:
    """A look is followed by what is seen."""
    for span in footage.take.spans:
        row, frames = span.character, footage.during(span.start, span.end)
        if span.verb not in LOOKS or not (span.target and frames and 0 <= row < footage.singles):
            continue
        if footage.importance(row) == 0 or not footage.figure(row).present[middle(frames)]:
            continue
        reason = f"{footage.name(row)} {LOOKS[span.verb]} {span.target}"
        seen = footage.row_named(span.target)
        turned = frames.start if seen is None else _has_turned(footage, row, seen, frames)
        start = max(frames.start, turned - footage.frames(LOOKS_FOR / 2))
        look = footage.around(range(start, start), 0, LOOKS_FOR)
        sight = footage.around(range(look.stop, look.stop), 0, SEEN_FOR)
        yield Duty(row, frames, Rule.ACTION_SEEN)
        is_in_sight = seen is not None and _can_be_shown(footage, row, seen, sight)
        yield Beat(Occasion.LOOKING, look, LOOKING, reason, row, seen, moment=look[-1])
        if seen is not None and is_in_sight:
            yield Duty(seen, sight, None)
            occasion = Occasion.SEEN if footage.is_thing(seen) else Occasion.ACTING
            yield Beat(occasion, sight, SEEN, f"{footage.name(row)} sees {span.target}", seen, row)


def _has_turned(footage: Footage, row: int, seen: int, frames: range) -> int:
    """The frame by which a head has come about as far round to something as it will."""
    figure, during = footage.figure(row), as_slice(frames[: footage.frames(LONGEST_TURN)])
    bearing = angle_of(footage.figure(seen).eyes[during] - figure.eyes[during])
    left = np.abs(shortest_turn(bearing - figure.facing[during]))
    return frames.start + int(np.argmax(left < left.min() + NEARLY_ROUND))


def _can_be_shown(footage: Footage, row: int, seen: int, frames: range) -> bool:
    figure = footage.figure(seen)
    is_there = bool(frames) and figure.present[as_slice(frames)].all()
    return bool(is_there and figure.build.span < LARGEST_SIGHT * footage.height[row])
