"""Which of a table's actions would do what a program is doing.

An order about a thing is the action of the same name. A program may also send its character to a
point that it has worked out, which a table cannot say. That is matched by any action that would
set off the same way, at the same pace.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...acting import ALONE
from ...minds.behavior.cells import ROUTES, SAID_IN_A_STYLE, UNROUTED
from ...orders.cover import way_to_cover
from ...orders.traits import ESCAPES, HUNTS
from ...orders.verb import Ends
from ...orders.verbs import VERBS
from ...orders.view import View
from ...vocabulary.percepts import Moment, Scope, nearest
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, dot, flat_distance, unit
from ...world.clips import NO_CLIP
from .syllabus import Syllabus

SAME_WAY = np.cos(np.radians(45))
AT_SOMEONE = 0.4  # of the way to them, within which a point is taken to be meant for them
STILL, STROLL, GO_TO, CHASE = "still", "stroll", "go to", "chase"
FLEE, TAKE_COVER = "flee", "take cover"
EXACT, ALIKE, LOOSE = 1.0, 0.9, 0.6
"""An action is the same order, or goes the same way, or merely walks where the program walks."""
_STYLES = {verb.number: name for name, (verb, _) in ROUTES.items()} | SAID_IN_A_STYLE


class Deed(NamedTuple):
    """An action that a table could have."""

    style: str
    target: str = ""
    runs: bool = False
    clip: str = ""


def deeds_like(view: View, moment: Moment, syllabus: Syllabus) -> dict[Deed, float]:
    """Each with how well it matches. It is empty for what no table can do."""
    row, orders = syllabus.row, view.orders
    order, about = orders[row], int(orders.about[row])
    verb, asked = VERBS[order.verb], int(view.clips_asked()[row])
    runs = bool(order.speed > view.bodies.speed[row] or HUNTS[order.verb] or ESCAPES[order.verb])
    if verb.ends == Ends.ON_ARRIVAL and about == NOTHING:
        way = _way(view, row, orders.point[row])
        ways = _ways(view, moment, syllabus, runs, orders.point[row])
        alike = {deed: ALIKE for deed, own in ways if dot(own, way) > SAME_WAY}
        return alike if runs else alike | {Deed(STROLL): LOOSE}

    style = _blend(view, order.blend) if verb is UNROUTED else _STYLES.get(order.verb)
    if style is None:
        return {Deed(STILL, clip=verb.name): EXACT} if verb.name in ALONE else {}
    words = [
        word for word, *_ in syllabus.topics if about != NOTHING and moment.called(word)[about]
    ]
    clip = "" if asked == NO_CLIP else view.log.purposes[asked]
    deeds = {Deed(style, word, runs, clip): EXACT for word in words or [""]}
    if style == STILL and not clip:
        ways = _ways(view, moment, syllabus, runs=True)
        deeds = {deed: ALIKE for deed, own in ways if not own.any()} | {Deed(STILL): ALIKE} | deeds
    if style == GO_TO and runs and about < moment.bodies:
        deeds |= {Deed(CHASE, word, runs): ALIKE for word in words}
    return deeds


def _ways(
    view: View, moment: Moment, syllabus: Syllabus, runs: bool, point: Floats | None = None
) -> Iterator[tuple[Deed, Floats]]:
    """The way that each action would go now, or zero if it would stand.

    To make for a point is not to go for someone who merely lies that way, or who is far beyond it.
    """
    row = syllabus.row
    rows = np.array([row])
    for word, moves, _ in syllabus.topics:
        found, _ = nearest(moment, rows, moment.called(word) & moment.present, Scope())
        if found[0] == NOTHING:
            continue
        toward = _way(view, row, moment.position[found[0]])
        ends = moment.position[[row, found[0]]]
        beside = np.inf if point is None else flat_distance(point, ends[1])
        if not moves or beside < AT_SOMEONE * flat_distance(*ends):
            yield Deed(CHASE if moves and runs else GO_TO, word, runs), toward
        if moves:
            yield Deed(FLEE, word, runs), -toward
            cover = way_to_cover(view, rows, found, np.zeros(1))
            if cover.is_found[0]:
                way = _way(view, row, cover.point[0])
                yield Deed(TAKE_COVER, word, runs), way * ~cover.is_sheltered[0]


def _way(view: View, row: int, point: Floats) -> Floats:
    return unit((point - view.bodies.position[row])[:2])


def _blend(view: View, number: int) -> str:
    parts = view.styles.blends[number]
    return " + ".join(name if weight == 1 else f"{weight:g} {name}" for name, weight in parts)
