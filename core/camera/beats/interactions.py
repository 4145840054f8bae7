"""What characters do with props, doors and seats."""

from collections.abc import Iterator
from typing import NamedTuple

from ...world.clock import STEP
from ...world.interactions import Manner, Use
from ...world.spans import Span
from ...world.stretches import middle
from ...world.take import Event, Happened
from ..footage import Footage
from ..idioms import Occasion
from ..vocabulary import Rule
from .beat import Beat, Duty

HANDLING, INSERT, POSTURE, PREPARING = 2.1, 4.0, 1.4, 1.1
GIVING, THROWING = 0.25, 0.5  # tensions
INSTANT = 0.2  # seconds either side of a deed
# Seconds before a deed and after it. A hand is already reaching, so the cut falls on the action.
ROUND_A_DEED, ROUND_A_GIFT, ROUND_A_POSTURE = (0.65, 1.0), (1.0, 1.0), (-0.3, 2.0)
ROUND_A_GRASP, ROUND_A_PUT, BETWEEN_INSERTS = (1.05, 0.35), (0.3, 1.1), 4.0
LARGEST_INSERT = 0.5  # of the height of whoever handles it
DOORS = {Happened.OPENED, Happened.CLOSED}
LASTING = {Manner.POUR, Manner.EAT, Manner.DRINK}


class _Deed(NamedTuple):
    verb: str
    occasion: Occasion
    weight: float = HANDLING
    tension: float = 0.0
    around: tuple[float, float] = ROUND_A_DEED
    insert: tuple[float, float] | None = None
    is_a_posture: bool = False
    verbs: tuple[str, ...] = ()
    """A story's, of which it is the point. In any other line it is only a step on the way."""


_POSTURE = _Deed("", Occasion.ACTING, POSTURE, around=ROUND_A_POSTURE, is_a_posture=True)
DEEDS: dict[str, _Deed] = {
    Happened.PICKED_UP: _Deed(
        "picks up", Occasion.PICKING_UP, insert=ROUND_A_GRASP, verbs=("pick up",)
    ),
    Happened.PUT_DOWN: _Deed(
        "puts down",
        Occasion.PICKING_UP,
        insert=ROUND_A_PUT,
        verbs=("put", "carry", "deliver", "drop", "pin"),
    ),
    Happened.OPENED: _Deed("opens", Occasion.PICKING_UP, POSTURE, verbs=("open",)),
    Happened.CLOSED: _Deed("closes", Occasion.PICKING_UP, POSTURE, verbs=("close",)),
    Happened.POURED: _Deed("pours into", Occasion.PICKING_UP, insert=ROUND_A_GRASP),
    Happened.GAVE: _Deed("hands over", Occasion.HANDING_OVER, HANDLING, GIVING, ROUND_A_GIFT),
    Happened.THREW: _Deed("throws", Occasion.PICKING_UP, tension=THROWING),
    Happened.CAUGHT: _Deed("catches", Occasion.ACTING, tension=THROWING),
    Happened.ATE: _Deed("eats", Occasion.ACTING),
    Happened.BIT: _Deed("bites", Occasion.ACTING),
    Happened.DRANK: _Deed("drinks from", Occasion.ACTING),
    Happened.SAT_DOWN: _POSTURE._replace(verb="sits on"),
    Happened.STOOD_UP: _POSTURE._replace(verb="stands up"),
}


def interaction_beats(footage: Footage) -> Iterator[Beat | Duty]:
    next_insert = 0
    for event in sorted(footage.take.events):
        deed, row = DEEDS.get(event.kind), event.character
        if not deed or footage.frame_at(event.seconds) not in footage.whole:
            continue
        if footage.importance(row) == 0 or (deed.is_a_posture and row >= footage.singles):
            continue
        use, thing = _use_of(footage, event), footage.row_named(event.target)
        frame = footage.frame_at(event.seconds)
        lasts = footage.during(use.start, use.end) if use else range(frame, frame + 1)
        moment = middle(lasts) if lasts else frame
        at = range(moment, moment + 1)
        instant = footage.around(at, INSTANT, INSTANT)
        line = _line_of(footage, event)
        is_the_point = not (deed.verbs and line) or (line is not None and line.verb in deed.verbs)
        other = {
            Occasion.PICKING_UP: _aim(footage, line) if event.kind == Happened.THREW else thing,
            Occasion.HANDING_OVER: _taker(footage, event),
        }.get(deed.occasion)
        beat = Beat(
            deed.occasion,
            footage.around(lasts, *deed.around),
            deed.weight if is_the_point else PREPARING,
            f"{footage.name(row)} {deed.verb} {event.target}".strip(),
            row,
            other,
            tension=deed.tension,
            moment=None if deed.is_a_posture else moment,
        )
        yield beat
        if is_the_point or event.kind not in DOORS:
            yield Duty(row, instant, Rule.ACTION_SEEN, thing)
        if thing is None or not footage.is_thing(thing) or deed.is_a_posture:
            continue
        yield Duty(thing, instant, Rule.THING_SEEN if is_the_point else None, row)
        is_small = footage.figure(thing).build.span < LARGEST_INSERT * footage.height[row]
        has_room = moment >= next_insert and (use or _has_the_floor(footage, event))
        if deed.insert and is_the_point and is_small and has_room:
            next_insert = moment + footage.frames(BETWEEN_INSERTS)
            frames = footage.around(at, *deed.insert)
            frames = range(frames.start, max(frames.stop, lasts.stop))
            yield _insert(footage, beat, thing, use, frames)


def _insert(footage: Footage, beat: Beat, thing: int, use: Use | None, frames: range) -> Beat:
    """It holds what is poured from, too."""
    tool = footage.row_named(footage.take.targets[use.prop]) if use else None
    return beat._replace(
        occasion=Occasion.INSERT,
        frames=frames,
        weight=INSERT,
        subject=thing,
        other=beat.subject,
        group=() if tool is None else (tool,),
    )


def _use_of(footage: Footage, event: Event) -> Use | None:
    """What takes a while is logged as it ends."""
    step = round(event.seconds / STEP)
    own = (use for use in footage.take.uses if use.character == event.character)
    return next((use for use in own if use.manner in LASTING and abs(use.end - step) <= 1), None)


def _line_of(footage: Footage, event: Event) -> Span | None:
    step = round(event.seconds / STEP)
    own = (s for s in footage.take.spans if s.character == event.character and s.verb != "say")
    return next((span for span in own if span.start <= step <= span.end), None)


def _has_the_floor(footage: Footage, event: Event) -> bool:
    """Whether a story has nobody else doing anything just then."""
    step = round(event.seconds / STEP)
    going_on = (span for span in footage.take.spans if span.start <= step < span.end)
    return all(span.character == event.character or span.verb == "wait" for span in going_on)


def _aim(footage: Footage, line: Span | None) -> int | None:
    """What a story has something thrown at."""
    return footage.row_named(line.target) if line else None


def _taker(footage: Footage, event: Event) -> int | None:
    step = round(event.seconds / STEP)
    gifts = (each for each in footage.take.handovers if each.giver == event.character)
    return next((each.taker for each in gifts if abs(each.step - step) <= 1), None)
