"""Why a character does what it does at one step of a Take, whichever mind has it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..minds.cml.thinker import MIND as PROGRAM
from ..orders.order import Status
from ..orders.verbs import VERBS
from ..world.arrays import Floats
from ..world.clock import STEP
from ..world.take import EVERYONE, Giver, OrderLog, Take
from .noting import route_of

MINDS = {
    Giver.NOBODY: "Nothing",
    Giver.TABLE: "Its table",
    Giver.GOALS: "Its goals",
    Giver.PROGRAM: "Its program",
    Giver.STORY: "The story",
    Giver.REACTION: "A reaction",
    Giver.GUIDE: "A guide",
    Giver.CROWD: "Its crowd or group",
}
ABSENT = "None. It is not in the shot on this frame"
ENDINGS = {Status.RUNNING: "", Status.DONE: " (done)", Status.FAILED: " (failed)"}


class Why(NamedTuple):
    mind: str
    order: str
    reasons: list[tuple[str, str]]
    """What it noticed, scored, planned or believed, each under a heading."""
    route: Floats
    """Its way from here, for as long as the order lasts. Empty while it is absent."""


def why(take: Take, name_of: Callable[[int], str], row: int, step: int) -> Why:
    """`name_of` takes an entity."""
    if take.present is not None and not take.present[step, row]:
        return Why(MINDS[Giver.NOBODY], ABSENT, [], take.position[:0, row])
    own = take.orders[take.orders[:, OrderLog.ROW] == row]
    past, coming = own[own[:, OrderLog.STEP] <= step], own[own[:, OrderLog.STEP] > step]
    until = coming[0, OrderLog.STEP] if len(coming) else take.clock.steps
    route, reasons = route_of(take, row)[step : until + 1], _reasons(take, row, step)
    if not len(past):
        return Why(MINDS[Giver.NOBODY], "Stand by", reasons, route)
    _, _, giver, verb, about, status, blend = past[-1].tolist()
    words = take.styles[blend] if blend >= 0 else VERBS[verb].name
    order = f"{words.capitalize()} {name_of(about) if about >= 0 else ''}".rstrip()
    if giver == Giver.REACTION and not any(each.character == row for each in take.decisions):
        reasons = [*_events_so_far(take, step), *reasons]
    return Why(_mind(take, row, giver), order + ENDINGS[status], reasons, route)


def _mind(take: Take, row: int, giver: int) -> str:
    """A take of the first release logs a crowd's own orders as a program's."""
    plans = any(each.character == row and each.mind == PROGRAM for each in take.decisions)
    return MINDS[Giver.CROWD if giver == Giver.PROGRAM and not plans else Giver(giver)]


def _events_so_far(take: Take, step: int) -> list[tuple[str, str]]:
    """For a member, whose own decisions are not recorded."""
    past = [e.kind for e in take.events if e.character == EVERYONE and e.seconds <= step * STEP]
    return [("Latest event", past[-1])] if past else []


def _reasons(take: Take, row: int, step: int) -> list[tuple[str, str]]:
    reasons = [
        (f"Line {span.line}", span.words)
        for span in take.spans
        if span.character == row and span.start <= step <= span.end
    ]
    latest = {d.mind: d for d in take.decisions if d.character == row and d.step <= step}
    for decision in latest.values():
        reasons.append(("Chose", decision.choice))
        reasons += [(name.capitalize(), _words(v)) for name, v in decision.reasons.items() if v]
    if take.clip is not None and take.clip[step, row] >= 0:
        reasons.append(("Clip", take.purposes[take.clip[step, row]]))
    return reasons


def _words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_words(each)}" for name, each in value.items() if each != 0)
    if isinstance(value, list | tuple):
        return ", ".join(map(_words, value))
    return f"{value:.2g}" if isinstance(value, float) else str(value)
